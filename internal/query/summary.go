// Package query answers the first question: how many calls were there, and why did they fail?
package query

import (
	"context"
	"math"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
)

// Summary is the object of /api/v1/summary. Counts of sampled calls are weighted and rounded.
type Summary struct {
	Calls     int64 `json:"calls"`
	Failures  int64 `json:"failures"`
	Retryable int64 `json:"retryable"`
	Fatal     int64 `json:"fatal"`
	Unknown   int64 `json:"unknown"`
	Benign    int64 `json:"benign"`
	// The rates leave out benign calls and failures-only sources, and are nil where nothing is left.
	FailureRate   *float64                    `json:"failure_rate"`
	RetryableRate *float64                    `json:"retryable_rate"`
	FatalRate     *float64                    `json:"fatal_rate"`
	Categories    map[classify.Category]int64 `json:"categories"`
}

// A Count is the calls with one outcome, as the view calls sums them.
type Count struct {
	Category    string  `ch:"category"`
	Disposition string  `ch:"disposition"`
	Calls       float64 `ch:"calls"`
	Rated       float64 `ch:"rated"`
}

// Query sums the calls in a scope.
func Query(ctx context.Context, conn driver.Conn, scope Scope) (Summary, error) {
	var counts []Count
	err := conn.Select(ctx, &counts, `
		SELECT category, disposition, sum(calls) AS calls, sum(rated) AS rated
		FROM `+scope.Calls(0)+` GROUP BY category, disposition`)
	return Of(counts), err
}

// Of sums counts that each have an outcome of their own. It rounds each first, so
// that the totals are the sums of what is shown.
func Of(counts []Count) Summary {
	s := Summary{Categories: map[classify.Category]int64{}}
	rated := map[classify.Disposition]float64{}
	for _, c := range counts {
		n, disposition := int64(math.Round(c.Calls)), classify.Disposition(c.Disposition)
		s.Calls += n
		rated[disposition] += c.Rated
		switch disposition {
		case classify.DispositionOK:
			continue
		case classify.Retryable:
			s.Retryable += n
		case classify.Fatal:
			s.Fatal += n
		case classify.Benign:
			s.Benign += n
		default:
			s.Unknown += n
		}
		s.Categories[classify.Category(c.Category)] += n
	}
	s.Failures = s.Retryable + s.Fatal + s.Unknown
	failed := rated[classify.Retryable] + rated[classify.Fatal] + rated[classify.DispositionUnknown]
	if all := failed + rated[classify.DispositionOK]; all > 0 {
		s.FailureRate, s.RetryableRate, s.FatalRate = new(failed/all), new(rated[classify.Retryable]/all), new(rated[classify.Fatal]/all)
	}
	return s
}
