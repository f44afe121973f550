// Package query is how everything reads the views: which calls are meant, and the one definition of each figure.
package query

import (
	"context"
	"math"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
)

// Summary counts some calls. Counts of sampled calls are weighted and rounded.
type Summary struct {
	Calls     int64 `json:"calls"`
	Failures  int64 `json:"failures"`
	Retryable int64 `json:"retryable"`
	Fatal     int64 `json:"fatal"`
	Unknown   int64 `json:"unknown"`
	Benign    int64 `json:"benign"`
	// Sure failures have a cause that is known, and Likely ones a best guess. The others are of the category unknown.
	Sure   int64 `json:"sure"`
	Likely int64 `json:"likely"`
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
	Calls       float64 `ch:"weighted"`
	Rated       float64 `ch:"rated"`
	// Known is the part of Calls whose cause is sure.
	Known float64 `ch:"known"`
}

// Summarize sums the calls in a scope.
func Summarize(ctx context.Context, conn driver.Conn, scope Scope) (Summary, error) {
	var counts []Count
	err := conn.Select(ctx, &counts, `
		SELECT category, disposition, sum(calls) AS weighted, sum(rated) AS rated, sumIf(calls, `+Known+`) AS known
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
		if disposition != classify.Benign && c.Category != string(classify.Unknown) {
			sure := min(n, int64(math.Round(c.Known)))
			s.Sure, s.Likely = s.Sure+sure, s.Likely+n-sure
		}
	}
	s.Failures = s.Retryable + s.Fatal + s.Unknown
	failed := rated[classify.Retryable] + rated[classify.Fatal] + rated[classify.DispositionUnknown]
	if all := failed + rated[classify.DispositionOK]; all > 0 {
		s.FailureRate, s.RetryableRate, s.FatalRate = new(failed/all), new(rated[classify.Retryable]/all), new(rated[classify.Fatal]/all)
	}
	return s
}

// NoCause counts the failures whose category is unknown. Some may still have said whether to retry.
func (s Summary) NoCause() int64 { return s.Failures - s.Sure - s.Likely }
