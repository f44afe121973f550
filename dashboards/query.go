package dashboards

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A Selection is what a viewer has chosen, each part as an SQL expression.
type Selection struct {
	// Since and Until are DateTimes, and Step is in seconds.
	Since, Until, Step string
	// Calls is a condition on the views calls and failures, and Sources one on the view sources.
	Calls, Sources string
	// Cause and Problem are the conditions of CauseFilter and ProblemFilter.
	Cause, Problem string
}

// Expand replaces the placeholders in a panel's SQL. Those that name a view end in
// a WHERE clause, so AND may follow them.
func (s Selection) Expand(sql string) string {
	view := func(name, since, step, where string) string {
		return fmt.Sprintf("%s(since = %s, until = %s%s) WHERE %s", name, since, s.Until, step, where)
	}
	totals, stepped := ", step = 0", ", step = "+s.Step
	return strings.NewReplacer(
		"{calls}", view("calls", s.Since, totals, s.Calls),
		"{calls by period}", view("calls", s.Since, stepped, s.Calls),
		"{failures}", view("failures", s.Since, "", s.Calls),
		"{outcomes}", view("outcomes", s.Since, "", s.Calls),
		"{problems}", query.Window{Since: s.Since, Until: s.Until, Where: s.Calls}.Problems(s.Cause),
		"{sources}", view("sources", s.Since, totals, s.Sources),
		"{sources by period}", view("sources", s.Since, stepped, s.Sources),
		"{sources of the week}", view("sources", "least("+s.Since+", "+s.Until+" - 604800)", totals, s.Sources),
		"{period}", "toDateTime(intDiv(toUInt32(time), "+s.Step+") * "+s.Step+", 'UTC')",
		"{step}", s.Step,
		"{now}", "least("+s.Until+", now())",
		"{cause}", s.Cause,
		"{problem}", s.Problem,
		"\n\t\t\t\t", "\n", // The indentation that SQL has in these files.
	).Replace(strings.TrimSpace(sql))
}

// Select returns the selection of a scope with both ends set. Its names may include
// those of CauseFilter and ProblemFilter.
func Select(scope query.Scope) Selection {
	w, problems := scope.Window(), scope.Names[ProblemFilter]
	return Selection{
		Since: w.Since, Until: w.Until, Step: strconv.Itoa(int(Step(scope.Until.Sub(scope.Since)).Seconds())),
		Calls: w.Where, Sources: query.Among("environment", scope.Names["environment"]) + " AND " + query.Among("source", scope.Names["source"]),
		Cause:   query.Among("category", scope.Names[CauseFilter]),
		Problem: query.OfProblems(problems),
	}
}

// A Query is a panel's SQL, ready to run.
type Query struct{ Dashboard, Panel, SQL string }

// Queries lists every panel's SQL, as the pages run it for a scope with both ends set.
func Queries(all []Dashboard, scope query.Scope) []Query {
	var queries []Query
	for _, dashboard := range all {
		for _, panel := range dashboard.Panels {
			queries = append(queries, Query{dashboard.UID, panel.ID, Select(scope).Expand(panel.SQL)})
		}
	}
	return queries
}

// A chart has at least minPeriods periods, which makes a step whole hours from two
// days on: only then do the views read hourly rollups.
const minPeriods = 48

// steps, in seconds, are whole buckets, and divide an hour or are whole hours.
var steps = []int{5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 2 * 3600, 6 * 3600, 12 * 3600, 86400, 7 * 86400}

// Step returns the length of a chart's periods for a range of the given length.
func Step(length time.Duration) time.Duration {
	longer, _ := slices.BinarySearch(steps, int(length.Seconds())/minPeriods+1)
	return time.Duration(steps[max(longer-1, 0)]) * time.Second
}

// StepSQL is Step, for a range that is known only as two SQL expressions.
func StepSQL(since, until string) string {
	return fmt.Sprintf("toUInt32(roundDown(intDiv(%s - %s, %d), %s))", until, since, minPeriods, strings.ReplaceAll(fmt.Sprint(steps), " ", ", "))
}

// Label is a filter's name as people read it, and that of its column in a result.
func Label(filter string) string {
	if d := observation.DimensionNamed(filter); d != nil {
		return d.Title
	}
	return strings.ToUpper(filter[:1]) + filter[1:]
}

const (
	// caveat qualifies a row's failure rate.
	caveat = `arrayStringConcat(arrayFilter(text -> text != '', [
					if(countIf(` + query.Blind + `) > 0, 'cannot see tool errors', ''),
					multiIf(sum(rated) = 0, 'failures only: no rate', countIf(rated = 0) > 0, 'rate omits failures-only sources', '')]), '; ')`
	// callers is NULL, not 0, where no failure named one.
	callers = `nullIf(` + query.Callers + `, 0)`
)

// stacked is the SQL of Bars of calls. Empty periods are filled in, because Grafana makes
// bars as wide as the least distance between two.
func stacked(series, from string) string {
	return `
				SELECT {period} AS period, toString(` + series + `) AS series, sum(calls) AS value
				FROM ` + from + `
				GROUP BY period, series` + filled
}

const filled = `
				ORDER BY period WITH FILL STEP {step} INTERPOLATE (series)`

// stackedLargest is like stacked, for any count and any number of series. It sums all but the largest into one.
func stackedLargest(series, count, from string) string {
	return `
				SELECT period, if(place <= ` + strconv.Itoa(len(Palette)-1) + `, if(name = '', '(none)', name), '` + others.Name + `') AS series, sum(part) AS value
				FROM (
					SELECT *, dense_rank() OVER (ORDER BY total DESC, name) AS place
					FROM (
						SELECT {period} AS period, toString(` + series + `) AS name, toFloat64(` + count + `) AS part, sum(part) OVER (PARTITION BY name) AS total
						FROM ` + from + `
						GROUP BY period, name))
				GROUP BY period, series` + filled
}

// lookUp is the SQL for what a table says about a column's value.
func lookUp(column string, table map[string]string, otherwise string) string {
	keys := slices.Sorted(maps.Keys(table))
	var values []string
	for _, key := range keys {
		values = append(values, table[key])
	}
	return fmt.Sprintf("transform(%s, CAST([%s], 'Array(String)'), CAST([%s], 'Array(String)'), %s)", column, query.QuoteAll(keys), query.QuoteAll(values), query.Quote(otherwise))
}
