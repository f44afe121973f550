package outcomes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// The times of a row of failure_versions, in Unix microseconds.
var (
	startSQL    = "toInt64(toUInt32(bucket)) * 1000000 + offset"
	endSQL      = startSQL + " + toInt64(greatest(duration, 1) - 1)"
	waitSQL     = fmt.Sprintf("toInt64(round(least(ifNull(retry_after_seconds, 0) * 1e6, %d)))", longestWindow.Microseconds()+1)
	deadlineSQL = fmt.Sprintf("%s + least(%s + %d, %d)", endSQL, waitSQL, patience.Microseconds(), longestWindow.Microseconds())
)

const routeSQL = "toUInt64(cityHash64(toString(source), toString(server)))"

// shareSQL is the same for the rows of a chain, and quicker to work out than its key. Each share reads it of every row.
const shareSQL = "intHash64(if(caller = '', retry_key, cityHash64(caller)) + toUInt64(cityHash64(server)) + toUInt64(cityHash64(tool)))"

// atVersions is the condition for the rows of the buckets that are read, each at one version.
func (r *round) atVersions(version func(*entry) uint64) string {
	var pairs strings.Builder
	for _, b := range r.read {
		if v := version(r.entries[b]); v != 0 {
			fmt.Fprintf(&pairs, ",(%d,%d)", b, v)
		}
	}
	return fmt.Sprintf("bucket BETWEEN %d AND %d AND (toUInt32(bucket), version) IN ((0,0),(0,1)%s)", r.read[0], r.read[len(r.read)-1], &pairs)
}

// loadSampling finds the sources that keep every failure but only some successes, as tail sampling does.
func (r *round) loadSampling(ctx context.Context) error {
	r.sampledIn = map[uint64]set{}
	var route uint64
	var b bucket
	return r.Store.Each(ctx, fmt.Sprintf("SELECT DISTINCT %s, toUInt32(bucket) AS start FROM call_versions WHERE grain = %d AND category = 'ok' AND calls > seen AND %s ORDER BY start",
		routeSQL, sink.GrainBucket, r.atVersions(func(e *entry) uint64 { return e.settled })),
		[]any{&route, (*uint32)(&b)}, func() error {
			r.sampledIn[route] = append(r.sampledIn[route], b)
			return nil
		})
}

// loadFailures returns one part of the failures that are read, in order of time, each with what is stored of it.
// Failures that cannot be told apart come once, and share their result.
func (r *round) loadFailures(ctx context.Context, part, parts int) ([]*failure, error) {
	ours := fmt.Sprintf("FROM failure_versions WHERE retry_key != 0 AND %s", r.atVersions(func(e *entry) uint64 { return e.settled }))
	stored := r.atVersions(func(e *entry) uint64 { return e.judged })
	if parts > 1 {
		ours += fmt.Sprintf(" AND %s %% %d = %d", shareSQL, parts, part)
	}
	if parts > 1 && slices.ContainsFunc(r.read, func(b bucket) bool { return r.entries[b].judged != 0 }) {
		stored += fmt.Sprintf(" AND attempt %s (SELECT attempt %s)", r.Store.In(), ours)
	}
	var (
		failures []*failure
		f        failure
		gap      uint32
	)
	err := r.Store.Each(ctx, fmt.Sprintf(`
		SELECT toUInt32(bucket), attempt, chain, route, cause, started, ended, ended + wait, deadline, arguments, fatal, benign, caller_owns, doubt,
			state, retries, toInt64(recovery), is_retry, wasted, success_gap, success_arguments, success_blind
		FROM (
			SELECT bucket, attempt, chain, %s AS route, cityHash64(toString(category)) AS cause, %s AS started, %s AS ended, %s AS wait, %s AS deadline, arguments,
				toBool(toString(disposition) = 'fatal') AS fatal, toBool(toString(disposition) = 'benign') AS benign, toBool(toString(owner) = 'caller') AS caller_owns, doubt
			%s) AS f
		LEFT ANY JOIN (SELECT * FROM outcome_versions WHERE %s) AS o USING (bucket, attempt)
		SETTINGS join_use_nulls = 0`, routeSQL, startSQL, endSQL, waitSQL, deadlineSQL, ours, stored),
		[]any{
			(*uint32)(&f.bucket), &f.attempt, &f.key, &f.route, &f.category, &f.start, &f.end, &f.waitEnd, &f.deadline, &f.arguments, &f.fatal, &f.benign, &f.callerOwns, (*string)(&f.doubt),
			(*string)(&f.state), &f.retries, &f.recovery, &f.isRetry, &f.wasted, &gap, &f.success.arguments, &f.success.blind,
		}, func() error {
			if f.success.start = 0; gap != 0 {
				f.success.start = f.end + int64(gap) - 1
			}
			failures = append(failures, new(f))
			return nil
		})
	order := func(a, b *failure) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.attempt, b.attempt))
	}
	slices.SortFunc(failures, order)
	return slices.CompactFunc(failures, func(a, b *failure) bool { return order(a, b) == 0 }), err
}

func (r *round) insertOutcomes(ctx context.Context, rows []*failure) error {
	return r.Store.Insert(ctx, "outcome_versions", len(rows),
		columnar.Constant("version", r.version),
		column("bucket", rows, func(f *failure) int64 { return int64(f.bucket) }),
		column("attempt", rows, func(f *failure) uint64 { return f.attempt }),
		column("state", rows, func(f *failure) string { return string(f.state) }),
		column("retries", rows, func(f *failure) uint32 { return f.retries }),
		column("recovery", rows, func(f *failure) uint64 { return uint64(f.recovery) }),
		column("retry", rows, func(f *failure) string { return f.trial().result }),
		column("retry_arguments", rows, func(f *failure) string { return f.trial().arguments }),
		column("retry_gap", rows, func(f *failure) uint32 { return uint32(f.trial().gap) }),
		column("is_retry", rows, func(f *failure) bool { return f.isRetry }),
		column("wasted", rows, func(f *failure) string { return f.wasted }),
		column("success_gap", rows, func(f *failure) uint32 { return uint32(max(f.success.start-f.end+1, 0)) }),
		column("success_arguments", rows, func(f *failure) uint32 { return f.success.arguments }),
		column("success_blind", rows, func(f *failure) bool { return f.success.blind }))
}

func column[Value columnar.Value](name string, rows []*failure, value func(*failure) Value) columnar.Column {
	return columnar.Of(name, rows, func(f **failure) Value { return value(*f) })
}
