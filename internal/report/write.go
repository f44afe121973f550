package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Write prints the report as text, json, csv, markdown or html.
func (r *Report) Write(out io.Writer, format string) error {
	zone, err := time.LoadLocation(r.Timezone)
	if err != nil {
		return err
	}
	if !slices.Contains(Dimensions, r.By) {
		return fmt.Errorf("a report cannot be by %.40q", r.By)
	}
	var b bytes.Buffer
	grouped := *r
	grouped.By = groupedBy(r.By)
	switch w := (writer{&grouped, zone}); format {
	case "text":
		w.document().text(&b)
	case "markdown":
		w.document().markdown(&b)
	case "html":
		err = w.html(&b)
	case "json":
		err = r.json(&b)
	case "csv":
		err = r.csv(&b)
	default:
		err = fmt.Errorf("there is no format %.40q", format)
	}
	if err == nil {
		_, err = b.WriteTo(out)
	}
	return err
}

// json also escapes what encoding/json leaves to steer a terminal, such as U+009B.
func (r *Report) json(b *bytes.Buffer) error {
	encoded, err := json.MarshalIndent(r, "", "  ")
	for _, c := range string(encoded) + "\n" {
		if c != '\n' && steers(c) {
			fmt.Fprintf(b, `\u%04x`, c)
		} else {
			b.WriteRune(c)
		}
	}
	return err
}

// csv is the breakdown alone, since a spreadsheet wants one table.
func (r *Report) csv(b *bytes.Buffer) error {
	if r.By == byArgument {
		return r.argumentsCSV(b)
	}
	names := func(k Key) []string {
		if withinServer(r.By) {
			return []string{inert(k.Server), inert(k.Name)}
		}
		return []string{inert(k.Name)}
	}
	rows := [][]string{append(names(Key{"server", r.By}),
		"calls", "failures", "retryable", "fatal", "unknown", "benign", "failure_rate", "retryable_rate", "fatal_rate",
		"callers", "tenants", "anonymous_failures", "previous_calls", "previous_failures", "previous_failure_rate", "worse",
		"main_cause", "main_owner", "hint", "example", "note")}
	groups := slices.Clone(r.Groups)
	if r.Rest != nil {
		groups = append(groups, Group{Key: Key{Name: fmt.Sprintf("(%d more)", r.Rest.Groups)}, Summary: r.Rest.Summary, Visibility: r.Rest.Visibility})
	}
	for i, g := range groups {
		people, before := make([]string, 3), make([]string, 4)
		if i < len(r.Groups) {
			people = []string{whole(g.People.Callers), whole(g.People.Tenants), whole(g.People.AnonymousFailures)}
		}
		if p := g.Previous; p != nil {
			before = []string{whole(p.Calls), whole(p.Failures), fraction(p.FailureRate, p.Visibility), strconv.FormatBool(g.Worse)}
		}
		rows = append(rows, slices.Concat(names(g.Key),
			[]string{whole(g.Calls), whole(g.Failures), whole(g.Retryable), whole(g.Fatal), whole(g.Unknown), whole(g.Benign)},
			[]string{fraction(g.FailureRate, g.Visibility), fraction(g.RetryableRate, g.Visibility), fraction(g.FatalRate, g.Visibility)},
			people, before, []string{inert(string(g.Cause)), inert(string(g.Owner)), inert(g.Hint), inert(g.Example), g.note()}))
	}
	return csv.NewWriter(b).WriteAll(rows)
}

func whole(n int64) string { return strconv.FormatInt(n, 10) }

// fraction is empty where there is no rate, or only a zero that nobody could have seen.
func fraction(share *float64, v Visibility) string {
	if share == nil || *share == 0 && v.BlindCalls > 0 {
		return ""
	}
	return strconv.FormatFloat(*share, 'f', 6, 64)
}

// formula finds what a spreadsheet would run: at a cell's start, or after the
// semicolon at which many locales split a line, quoted or not.
var formula = regexp.MustCompile(`(^|;)([\s\p{Z}"]*[-=+@－＝＋＠])`)

func inert(text string) string {
	return formula.ReplaceAllString(strings.TrimSpace(visible(text)), "$1'$2")
}
