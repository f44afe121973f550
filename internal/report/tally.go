package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A tally is the calls with one outcome in one group, or in one slot of the timeline.
type tally struct {
	Slot        uint32 `ch:"slot"`
	Server      string `ch:"group_server"`
	Name        string `ch:"group_name"`
	Category    string `ch:"category"`
	Disposition string `ch:"disposition"`
	Owner       string `ch:"owner"`

	First      time.Time `ch:"first"`
	Calls      float64   `ch:"weighted"`
	Seen       uint64    `ch:"observed"`
	Blind      float64   `ch:"blind_calls"`
	Known      float64   `ch:"known"`
	NoEvidence float64   `ch:"no_evidence"`
	// The weights of the calls in and out of the rates, and their squares, which say how far sampling blurs them.
	Rated          float64 `ch:"rated_calls"`
	RatedSquares   float64 `ch:"rated_squares"`
	Unrated        float64 `ch:"unrated_calls"`
	UnratedSquares float64 `ch:"unrated_squares"`
	// Whole is Calls, rounded so that the parts add up to the totals.
	Whole float64 `ch:"-"`
}

func (t tally) failed() bool {
	return t.Disposition != string(classify.DispositionOK) && t.Disposition != string(classify.Benign)
}

// groupColumns name a group in both views. A tool or a version is one server's.
func groupColumns(by string) (server, name string) {
	if by == "cause" {
		return "''", "category"
	}
	if withinServer(by) {
		return "server", by
	}
	return "''", by
}

func withinServer(by string) bool {
	d := observation.DimensionNamed(by)
	return d != nil && d.OfServer
}

// queryTallies counts the same calls twice: by group, and by slot.
func queryTallies(ctx context.Context, conn driver.Conn, scope query.Scope, by string, starts []time.Time) (groups, slots []tally, err error) {
	seconds := make([]string, len(starts))
	for i, start := range starts {
		seconds[i] = fmt.Sprint(max(1, start.Unix()))
	}
	server, name := groupColumns(by)
	var rows []tally
	err = conn.Select(ctx, &rows, fmt.Sprintf(`
		SELECT slot, group_server, group_name, category, disposition, owner,
			min(time) AS first, sum(calls) AS weighted, sum(seen) AS observed,
			sumIf(calls, `+query.Blind+`) AS blind_calls, sumIf(calls, `+query.Known+`) AS known,
			sumIf(calls, `+query.NoEvidence+`) AS no_evidence,
			sum(rated) AS rated_calls, sum(rated * rated / seen) AS rated_squares,
			sumIf(calls, rated = 0) AS unrated_calls, sumIf(calls * calls / seen, rated = 0) AS unrated_squares
		FROM (
			SELECT *, toUInt32(roundDown(toUInt32(time), [%s])) AS slot, materialize(%s) AS group_server, materialize(%s) AS group_name
			FROM %s)
		GROUP BY GROUPING SETS ((group_server, group_name, category, disposition, owner), (slot, category, disposition, owner))
		ORDER BY slot, group_server, group_name, category, disposition, owner`,
		strings.Join(seconds, ", "), server, name, scope.Calls(step(starts))))
	for _, row := range rows {
		if row.Slot == 0 {
			groups = append(groups, row)
		} else {
			slots = append(slots, row)
		}
	}
	totals := sumByOutcome(groups, func(t tally) float64 { return t.Calls })
	apportion(groups, totals)
	apportion(slots, totals)
	return groups, slots, err
}

// extent returns the time that the store's calls span. Both ends are zero if it has none.
func extent(ctx context.Context, conn driver.Conn) (since, until time.Time, err error) {
	var rows uint64
	// Each call is under its source, and so is each record that was not understood.
	err = conn.QueryRow(ctx, "SELECT count(), min(time), max(time) + 5 FROM sources("+query.Scope{}.Range()+", step = 5) WHERE seen > uncounted OR unread > 0").Scan(&rows, &since, &until)
	if rows == 0 {
		return time.Time{}, time.Time{}, err
	}
	return since, until, err
}

type outcome struct{ category, disposition string }

func (t tally) outcome() outcome { return outcome{t.Category, t.Disposition} }

func sumByOutcome(tallies []tally, measure func(tally) float64) map[outcome]float64 {
	sums := map[outcome]float64{}
	for _, t := range tallies {
		sums[t.outcome()] += measure(t)
	}
	return sums
}

// apportion shares out each outcome's rounded total by largest remainder. Sampling
// weights are fractions, and parts that are rounded alone do not add up.
func apportion(tallies []tally, totals map[outcome]float64) {
	left := map[outcome]float64{}
	for o, total := range totals {
		left[o] = math.Round(total)
	}
	byRemainder := make([]*tally, len(tallies))
	for i := range tallies {
		t := &tallies[i]
		t.Whole, byRemainder[i] = math.Floor(t.Calls), t
		left[t.outcome()] -= t.Whole
	}
	slices.SortStableFunc(byRemainder, func(a, b *tally) int { return cmp.Compare(b.Calls-b.Whole, a.Calls-a.Whole) })
	for _, t := range byRemainder {
		if left[t.outcome()] >= 1 {
			t.Whole++
			left[t.outcome()]--
		}
	}
}

func summarize(tallies []tally) query.Summary {
	calls := sumByOutcome(tallies, func(t tally) float64 { return t.Whole })
	rated := sumByOutcome(tallies, func(t tally) float64 { return t.Rated })
	known := sumByOutcome(tallies, func(t tally) float64 { return t.Known })
	unsure := sumByOutcome(tallies, func(t tally) float64 { return t.Calls - t.Known })
	var counts []query.Count
	for _, o := range slices.SortedFunc(maps.Keys(calls), func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.category, b.category), cmp.Compare(a.disposition, b.disposition))
	}) {
		if unsure[o] < 1e-6 {
			known[o] = calls[o] // Rounding must not make a doubt.
		}
		counts = append(counts, query.Count{Category: o.category, Disposition: o.disposition, Calls: calls[o], Rated: rated[o], Known: known[o]})
	}
	return query.Of(counts)
}

func visibility(tallies []tally) Visibility {
	var blind, unrated float64
	sampled := false
	for _, t := range tallies {
		blind, sampled = blind+t.Blind, sampled || t.Calls > float64(t.Seen)
		if t.failed() {
			unrated += t.Unrated
		}
	}
	return Visibility{BlindCalls: round(blind), UnratedFailures: round(unrated), Sampled: sampled}
}

func failedWeight(tallies []tally) (sum float64) {
	for _, t := range tallies {
		if t.failed() {
			sum += t.Calls
		}
	}
	return sum
}

func firstCall(tallies []tally) time.Time {
	return slices.MinFunc(tallies, func(a, b tally) int { return a.First.Compare(b.First) }).First
}

func timeline(starts []time.Time, tallies []tally) []Slot {
	bySlot := split(tallies, func(t tally) int64 { return int64(t.Slot) })
	slots := make([]Slot, len(starts))
	for i, start := range starts {
		slots[i] = Slot{start, summarize(bySlot[start.Unix()])}
	}
	return slots
}

func split[K comparable](tallies []tally, key func(tally) K) map[K][]tally {
	parts := map[K][]tally{}
	for _, t := range tallies {
		parts[key(t)] = append(parts[key(t)], t)
	}
	return parts
}
