package query

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// Conditions on a row of the view outcomes.
const (
	// FailedForGood is true of the failures that somebody felt.
	FailedForGood = `outcome IN ('gave_up', 'not_retried')`
	// Missed failures were retryable, and nobody tried. After a wait of over an hour, a retry would not have been seen.
	Missed = `outcome = 'not_retried' AND disposition = 'retryable' AND ifNull(retry_after_seconds, 0) < 3600`
	// FirstOfRecovery counts each recovery once, from its first failure.
	FirstOfRecovery = `outcome = 'recovered' AND NOT is_retry`
)

// WastedCalls counts both kinds among rows of the view outcomes.
const WastedCalls = `sumIf(weight, wasted != '')`

// WastesIn is a subquery with a row for each client, tool and problem that has wasted calls in a selection of the view outcomes.
func WastesIn(outcomes string) string {
	return `(
		SELECT toString(f.client) AS client, toString(f.server) AS server, toString(f.tool) AS tool, toString(f.problem) AS problem,
			argMax(message, time) AS example, argMax(toString(category), time) AS cause, sum(weight) AS failed, ` + wastedColumns + `,
			row_number() OVER (ORDER BY repeated + early DESC, client, server, tool, problem) AS place
		FROM (SELECT * FROM ` + outcomes + `) AS f
		GROUP BY f.client, f.server, f.tool, f.problem HAVING repeated + early > 0)`
}

// Figures on rows of the view outcomes. They are NULL where nothing recovered.
const (
	RecoveryMedian   = `quantileExactIf(0.5)(recovery_seconds, ` + FirstOfRecovery + `)`
	RecoveryP95      = `quantileExactIf(0.95)(recovery_seconds, ` + FirstOfRecovery + `)`
	RecoveryAttempts = `quantileExactIf(0.5)(toFloat64(retries + 1), ` + FirstOfRecovery + `)`
)

// RatedWithDetail is RatedCalls, for the time that still has its single failures.
const RatedWithDetail = `sumIf(rated, ` + InRates + ` AND time >= assumeNotNull((SELECT max(sealed_before) FROM seals)))`

// FailedForGoodRate is the share of calls that FailedForGood, over rows of the view outcomes. ratedWithDetail
// is that figure for the same selection of the view calls. It is NULL if there are failures and none is judged.
func FailedForGoodRate(ratedWithDetail string) string {
	return `if(count() > 0 AND countIf(outcome != 'unjudged') = 0, NULL, sumIf(weight, ` + FailedForGood + `) / nullIf(` + ratedWithDetail + `, 0))`
}

// byVerdict sums the failures by their outcome or, if that is unjudged, by the reason.
const byVerdict = `sumMap(map(if(outcome = 'unjudged', reason, outcome), weight))`

// Reasons says, for each reason that a failure can be unjudged for, what it means.
var Reasons = map[string]string{
	"waiting":         "a retry may still come",
	"no_caller":       "no user, session or shared trace tells who called",
	"no_tool":         "the tool is not named",
	"sampled":         "the source samples its calls",
	"blind":           "the source cannot see tool errors",
	"failures_only":   "the source reports no successes",
	"long_call":       "the call took over an hour",
	"earlier_release": "an earlier release stored it",
	NoDetail:          "only its count is kept",
}

// NoDetail is the reason for the failures that the view outcomes lacks: those past
// the detail's retention, and those that a filter finds under the name (other).
const NoDetail = "no_detail"

// Outcomes add up to the failures.
type Outcomes struct {
	Recovered  int64 `json:"recovered"`
	GaveUp     int64 `json:"gave_up"`
	NotRetried int64 `json:"not_retried"`
	Unjudged   int64 `json:"unjudged"`
}

// Fate is what became of some failures.
type Fate struct {
	Outcomes Outcomes `json:"outcomes"`
	// UnjudgedReasons has keys of Reasons, and adds up to Outcomes.Unjudged.
	UnjudgedReasons map[string]int64 `json:"unjudged_reasons"`
	Wasted          Wasted           `json:"wasted_calls"`
	// Missed counts the retryable failures that nobody retried.
	Missed int64 `json:"missed_retries"`
}

// Wasted counts the retries that failed as the failure before had said they would: those
// that Repeated a fatal one unchanged, and those that came too Early for its stated wait.
type Wasted struct {
	Repeated int64 `json:"repeated"`
	Early    int64 `json:"early"`
}

const wastedColumns = `sumIf(weight, wasted = 'repeated') AS repeated, sumIf(weight, wasted = 'early') AS early`

// fateColumns are those of a fateRow.
const fateColumns = byVerdict + ` AS verdicts, ` + wastedColumns + `, sumIf(weight, ` + Missed + `) AS missed`

type fateRow struct {
	Verdicts map[string]float64 `ch:"verdicts"`
	Repeated float64            `ch:"repeated"`
	Early    float64            `ch:"early"`
	Missed   float64            `ch:"missed"`
}

func whole(weight float64) int64 { return int64(math.Round(weight)) }

// fate makes the verdicts add up to failures, which were counted apart. The two differ
// where detail is missing, where sampling made fractions, and while calls are coming in.
func (row fateRow) fate(failures int64, expired bool) Fate {
	counts, left := map[string]int64{}, failures
	// What is in doubt comes last, and so gives way first.
	for _, verdict := range slices.Concat([]string{"recovered", "gave_up", "not_retried"}, slices.Sorted(maps.Keys(Reasons))) {
		if n := min(whole(row.Verdicts[verdict]), left); n > 0 {
			counts[verdict], left = n, left-n
		}
	}
	if left > 0 && !expired && counts["sampled"] > 0 {
		counts["sampled"] += left
	} else if left > 0 {
		counts[NoDetail] = left
	}
	o := Outcomes{Recovered: counts["recovered"], GaveUp: counts["gave_up"], NotRetried: counts["not_retried"]}
	o.Unjudged = failures - o.Recovered - o.GaveUp - o.NotRetried
	maps.DeleteFunc(counts, func(verdict string, _ int64) bool { return Reasons[verdict] == "" })
	return Fate{o, counts, Wasted{whole(row.Repeated), whole(row.Early)}, whole(row.Missed)}
}

// Retries is what became of the failures in a scope.
type Retries struct {
	Fate
	// FailedForGoodRate is a lower bound while any failure is unjudged, and nil if all are.
	FailedForGoodRate *float64 `json:"failed_for_good_rate"`
	// Recovery is nil if nothing recovered.
	Recovery *Recovery `json:"recovery"`
}

// Recovery is what it took to get from the end of a first failure to the start of the call that succeeded.
type Recovery struct {
	MedianSeconds  float64 `json:"median_seconds"`
	P95Seconds     float64 `json:"p95_seconds"`
	MedianAttempts float64 `json:"median_attempts"`
}

// SummarizeRetries says what became of the failures of a scope's summary.
func SummarizeRetries(ctx context.Context, conn driver.Conn, scope Scope, summary Summary) (Retries, error) {
	var r Retries
	var row fateRow
	var median, p95, attempts *float64
	var expired bool
	err := conn.QueryRow(ctx, "SELECT "+fateColumns+", "+FailedForGoodRate("(SELECT "+RatedWithDetail+" FROM "+scope.Calls(0)+")")+", "+RecoveryMedian+", "+RecoveryP95+", "+RecoveryAttempts+
		", toBool(assumeNotNull((SELECT max(sealed_before) FROM seals)) > "+scope.Window().Since+") FROM "+scope.Outcomes(),
	).Scan(&row.Verdicts, &row.Repeated, &row.Early, &row.Missed, &r.FailedForGoodRate, &median, &p95, &attempts, &expired)
	if r.Fate = row.fate(summary.Failures, expired); r.Outcomes.Recovered > 0 && median != nil {
		r.Recovery = &Recovery{*median, *p95, *attempts}
	}
	if summary.Failures > 0 && r.Outcomes.Unjudged == summary.Failures {
		r.FailedForGoodRate = nil
	}
	return r, err
}

// FullSummary is the object of /api/v1/summary.
type FullSummary struct {
	Summary
	Retries
}

// SummarizeAll is Summarize and SummarizeRetries.
func SummarizeAll(ctx context.Context, conn driver.Conn, scope Scope) (all FullSummary, err error) {
	if all.Summary, err = Summarize(ctx, conn, scope); err == nil {
		all.Retries, err = SummarizeRetries(ctx, conn, scope, all.Summary)
	}
	return all, err
}
