package query

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

// A Window is a period and the calls meant in it, each as an SQL expression.
type Window struct {
	// Since and Until are DateTimes.
	Since, Until string
	// Before is where the period before starts. If it is empty, that is as long as this one.
	Before string
	// Where is a condition on the views calls and failures.
	Where string
}

// start is that of the window's first bucket, which the views take whole.
func (w Window) start() string { return "toDateTime(intDiv(toUInt32(" + w.Since + "), 5) * 5)" }

func (w Window) lengthBefore() string {
	return fmt.Sprintf("toDateTime(greatest(2 * toInt64(%s) - toInt64(%s), 86400))", w.start(), w.Until)
}

// CanTellNew is the condition that enough is known of the time before the window to call a
// problem new. As long a period before it must have its detail, and calls for half its
// length or a tenth as many. Otherwise every problem would be new on the first day.
func (w Window) CanTellNew() string {
	return fmt.Sprintf(`ifNull((
		SELECT count() > 0 AND (SELECT max(sealed_before) FROM seals) <= %[1]s AND (2 * (%[2]s - min(time)) >= %[3]s - %[2]s
			OR 10 * sum(calls) >= (SELECT sum(calls) FROM calls(since = %[2]s, until = %[3]s, step = 0) WHERE %[4]s))
		FROM calls(since = %[1]s, until = %[2]s, step = 0) WHERE %[4]s), 0)`, w.lengthBefore(), w.start(), w.Until, w.Where)
}

//go:embed problems.sql
var problemsSQL string

// Grafana looks for macros in comments too, and may join lines.
var comments = regexp.MustCompile(`(?m)^\s*--.*\n`)

// Problems is a subquery with a row for each problem among the window's failures that meet
// a condition. A problem is new if none of its failures that are still kept is older than the window.
func (w Window) Problems(condition string) string {
	failures := func(since, until string) string {
		return fmt.Sprintf("failures(since = %s, until = %s) WHERE %s AND %s", since, until, w.Where, Failed)
	}
	before := w.Before
	if before == "" {
		before = w.lengthBefore()
	}
	return "(" + strings.NewReplacer(
		"{failures}", failures(w.Since, w.Until)+" AND "+condition,
		"{earlier failures}", failures("toDateTime(86400)", w.start()),
		"{can tell new}", w.CanTellNew(), "{before}", before, "{people}", PeopleColumns,
	).Replace(comments.ReplaceAllString(problemsSQL, "")) + ")"
}

// Listed is the condition for a row of Problems to be in a list of the top ones.
func Listed(top int) string { return fmt.Sprintf("(place <= %d OR unranked)", top) }
