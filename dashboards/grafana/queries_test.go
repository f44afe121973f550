package grafana_test

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
)

// want holds each panel's rows for the hour from noon, worked out from knownTraffic.
// H is the hostile name. A chart's empty periods are left out.
var want = map[string][]string{
	"overview/totals":   {"250|64|0.04|0.02|0.015|0.4615|0.2"},
	"overview/outcomes": {"0.045|0|7|2|55|-|-|2"},
	"overview/rates":    {"12:01|0|0|0", "12:10|1|0|0", "12:11|1|0|0", "12:20|0|1|0", "12:21|0|1|0", "12:30|0|0|1", "12:40|0|1|0", "12:50|1|0|0"},
	"overview/owners":   {"12:10|account|4", "12:11|account|1", "12:20|account|1", "12:21|account|2", "12:30|unknown|3", "12:40|account|1", "12:50|server|3", "12:55|account|49"},
	"overview/calls":    {"12:01|ok|185", "12:10|retryable|4", "12:11|retryable|1", "12:20|fatal|1", "12:21|fatal|2", "12:30|benign|1", "12:30|unknown|3", "12:40|fatal|1", "12:50|retryable|3", "12:55|retryable|49"},
	"overview/latency":  {"12:01|98.7|98.7|-|-", "12:10|-|-|939|939", "12:11|-|-|939|939", "12:20|-|-|939|939", "12:21|-|-|939|939", "12:30|-|-|939|939", "12:40|-|-|939|939", "12:50|-|-|939|939", "12:55|-|-|939|939"},
	"overview/budget":   {"12:01|0|1", "12:10|0|1", "12:11|0|1", "12:20|0|1", "12:21|0|1", "12:30|0|1", "12:40|0|1", "12:50|10|1"},
	"overview/unread":   {"edge|1|op, fn|a profile"},
	"overview/blind":    blind,
	"overview/servers":  {"|49|49|-|-|-|-|quota_exhausted|failures only: no rate", "crm|101|12|0.05|0.04|0.03|0|rate_limited|", "H|50|3|0.06|0|0|0.6|timeout|", "files|50|0|0|0|0|0||cannot see tool errors"},
	"overview/tools":    {"pay||49|49|-|-|-|quota_exhausted|failures only: no rate", "search|crm|101|12|0.05|0.04|0.03|rate_limited|", "H|H|50|3|0.06|0|0|timeout|", "read|files|50|0|0|0|0||cannot see tool errors"},

	"limits/totals":      {"4|5|49|0.045|1|9|0.2"},
	"limits/causes":      {"12:10|rate_limited|4", "12:11|rate_limited|1", "12:20|payment_required|1", "12:21|payment_required|2", "12:40|payment_required|1", "12:55|quota_exhausted|49"},
	"limits/statuses":    {"12:10|429|4", "12:11|429|1", "12:20|429|1", "12:21|429|2", "12:30|402|1", "12:40|429|1", "12:55|another status|49"},
	"limits/by-server":   {"12:10|crm|4", "12:11|crm|1", "12:20|crm|1", "12:21|crm|2", "12:40|crm|1", "12:55|(none)|49"},
	"limits/servers":     {"|0|0|49|-|||-|failures only: no rate", "crm|4|5|0|0.09|1 of 1|acme|1|"},
	"limits/tenants":     {"||0|0|49|-", "acme|crm|4|5|0|0.09"},
	"limits/credentials": {"||0|0|49|-", "key-1|crm|4|5|0|0.09"},
	"limits/waits":       {"|quota_exhausted|49|0|-|-|no wait was visible", "crm|rate_limited|5|1|20|20|"},
	"limits/pairs":       {"quota_exhausted|403|retryable|49", "rate_limited|429|retryable|5", "payment_required|429|fatal|4", "handshake|402|benign|1"},
	"limits/wasted": {
		observation.ProblemID("crm", "rate_limited429code") + "|slow down|rate_limited|ide|crm|search|0|1|0.2",
		observation.ProblemID("crm", "payment_required429text") + "|no credit|payment_required|ide|crm|search|1|0|0.25",
	},
	"limits/blind": blind,

	"causes/totals":    {"64|0.075|6|4|0.8906|0.0625|0.04688|0.2"},
	"causes/over-time": {"12:10|rate_limited|4", "12:11|rate_limited|1", "12:20|payment_required|1", "12:21|payment_required|2", "12:30|unknown|3", "12:40|payment_required|1", "12:50|timeout|3", "12:55|quota_exhausted|49"},
	"causes/causes":    {"quota_exhausted|retryable|account|49|0.7656|1", "rate_limited|retryable|account|5|0.07812|1", "payment_required|fatal|account|4|0.0625|0", "timeout|retryable|server|3|0.04688|1", "unknown|unknown|unknown|3|0.04688|-"},
	"causes/problems": {
		"no credit|crm / search|payment_required|likely, or else quota_exhausted|2|4|12:20||account|hint|" + observation.ProblemID("crm", "payment_required429text") + "|6",
		"daily limit|pay|quota_exhausted||-|49|12:55||account|hint|" + observation.ProblemID("", "quota_exhausted403text") + "|6",
		"slow down|crm / search|rate_limited||1|5|Mar 8 12:00||account|hint|" + observation.ProblemID("crm", "rate_limited429code") + "|6",
		"H|H / H|timeout||1|3|12:50||server|hint|" + observation.ProblemID(hostile, "timeout504status") + "|6",
		"E-PLUM|crm / search|unknown||1|2|12:30||unknown|hint|" + observation.ProblemID("crm", "unknown0unmatched") + "|6",
		"|crm / search|unknown||-|1|12:30||unknown|hint|" + observation.ProblemID("crm", "unknown0none") + "|6",
	},
	"causes/tools":   {"pay||quota_exhausted|49|-", "search|crm|rate_limited|5|0.05", "search|crm|payment_required|4|0.04", "H|H|timeout|3|0.06", "search|crm|unknown|3|0.03"},
	"causes/clients": {"|quota_exhausted|49|-", "ide|rate_limited|5|0.05", "ide|payment_required|4|0.04", "H|timeout|3|0.06", "ide|unknown|3|0.03"},
	"causes/failures": slices.Concat(
		[]string{"12:55|daily limit||pay||quota_exhausted|||" + trace, "12:50|H|H|H|H|timeout|||" + trace, "12:40" + noCredit},
		[]string{"12:30||crm|search|acme|unknown|||" + trace, "12:30|E-PLUM|crm|search|acme|unknown|||" + trace},
		[]string{"12:21" + noCredit, "12:21" + noCredit, "12:20" + noCredit, "12:11" + slowDown}, slices.Repeat([]string{"12:10" + slowDown}, 4)),
	"causes/blind": blind,

	// These are for the same hour of the next day.
	"retries/totals":    {"0.9211|1|34|1|1|2|2|1"},
	"retries/over-time": {"Mar 11 12:00|gave_up|32", "Mar 11 12:00|recovered|1", "Mar 11 12:00|unjudged|1", "Mar 11 12:01|gave_up|2", "Mar 11 12:01|not_retried|1"},
	"retries/unjudged":  {"no user, session or shared trace tells who called|edge|1"},
	"retries/evidence":  {observation.ProblemID("crm", "unavailable503status") + "|down|unavailable|crm|retryable|16|0|0|0.1936|-|behaves as fatal"},
	"retries/wasted":    {observation.ProblemID("crm", "payment_required429text") + "|no credit|payment_required|ide|crm|search|1|0|0.3333"},
	"retries/missed":    {observation.ProblemID("crm", "unavailable503status") + "|down|unavailable|ide|crm|search|1|0.0303"},
	"retries/arguments": {"search|crm|pages.*.limit|bad limit|1|1|1|1"},
	"retries/blind":     blind,

	"pipeline/totals": {"3|299|0.8906|0.0625|0.01562|0.03125|0.2"},
	"pipeline/sources": {
		"gone|envoy|span|2.16e+04|0|-|0|-|nothing in this range", "dock|agentgateway|span|3540|1|0.02|0|-|cannot see tool errors",
		"edge|litellm|span|599|16|0.0139|12|0.9167|sends tool calls that are not understood", "bridge|events|span|299|1|0.02041|1|1|failures only: no rate",
	},
	"pipeline/blind":     blind,
	"pipeline/volume":    {"12:01|dock|1", "12:01|edge|2", "12:02|edge|1", "12:10|edge|4", "12:11|edge|1", "12:20|edge|1", "12:21|edge|2", "12:30|edge|3", "12:40|edge|1", "12:50|edge|1", "12:55|bridge|1"},
	"pipeline/evidence":  {"12:10|code|4", "12:11|code|1", "12:20|text|1", "12:21|text|2", "12:30|no evidence|1", "12:30|unmatched|2", "12:40|text|1", "12:50|status|3", "12:55|text|49"},
	"pipeline/fields":    {"edge|16|0|0|0|0|0.0625", "bridge|1|1|0|1|1|1", "dock|1|0|0|1|1|1"},
	"pipeline/unread":    {"edge|1|op, fn|a profile"},
	"pipeline/reviewer":  {"H|1|2|12:45|it is down"},
	"pipeline/unmatched": {observation.ProblemID("crm", "unknown0unmatched") + "|E-PLUM|crm / search|1|2|12:30"},
}

const (
	trace    = "000000000000000000000000000000ab"
	noCredit = "|no credit|crm|search|acme|payment_required|likely, or else quota_exhausted||" + trace
	slowDown = "|slow down|crm|search|acme|rate_limited||req_1|" + trace
)

var blind = []string{"dock|agentgateway|files|50|" + emitter.Fixes()["agentgateway"]}

// lines writes a result as in want, without the columns that only links use.
func lines(p dashboards.Panel, result dashboards.Result) []string {
	var lines []string
	for _, row := range result.Rows {
		var cells []string
		for i, value := range row {
			if strings.HasSuffix(result.Columns[i], "_key") || result.Columns[i] == "Failure" {
				continue
			}
			switch v := value.(type) {
			case nil:
				cells = append(cells, "-")
			case float64:
				cells = append(cells, fmt.Sprintf("%.4g", v))
			case time.Time:
				cells = append(cells, strings.TrimPrefix(v.UTC().Format("Jan 2 15:04"), "Mar 10 "))
			default:
				cells = append(cells, strings.ReplaceAll(v.(string), hostile, "H"))
			}
		}
		gap := p.Kind == dashboards.Bars && cells[2] == "0" || p.Kind == dashboards.Lines && strings.Trim(strings.Join(cells[1:], ""), "-") == ""
		if !gap {
			lines = append(lines, strings.Join(cells, "|"))
		}
	}
	if p.Kind.IsChart() {
		slices.Sort(lines) // The series of one period come in any order.
	}
	return lines
}

// convertible are the types of which the plugin makes times, labels and numbers.
var convertible = regexp.MustCompile(`^(LowCardinality\(String\)|String|DateTime.*|(Nullable\()?(U?Int|Float)(8|16|32|64)\)?)$`)

func read(t *testing.T, conn driver.Conn, sql string) dashboards.Result {
	t.Helper()
	result, err := dashboards.Read(t.Context(), conn, sql)
	if err != nil {
		t.Fatalf("%v\n%s", err, sql)
	}
	return result
}

func checkShape(t *testing.T, conn driver.Conn, p dashboards.Panel, sql string, result dashboards.Result) {
	t.Helper()
	for i, column := range read(t, conn, "DESCRIBE ("+sql+")").Rows {
		name, kind := column[0].(string), column[1].(string)
		if !convertible.MatchString(kind) {
			t.Errorf("Grafana cannot use %s, a %s", name, kind)
		}
		if i < len(p.Columns) && (p.Columns[i].Name != name || p.Columns[i].Unit.IsNumber() == strings.ContainsAny(kind, "SD")) {
			t.Errorf("column %d is %s, a %s, but is described as %+v", i, name, kind, p.Columns[i])
		}
	}
	byTime := func(a, b []any) int { return a[0].(time.Time).Compare(b[0].(time.Time)) }
	if p.Kind.IsChart() && !slices.IsSortedFunc(result.Rows, byTime) {
		t.Error("the rows do not ascend by time")
	}
}

func hex(names ...string) (values []string) {
	for _, name := range names {
		values = append(values, fmt.Sprintf("%X", name))
	}
	return values
}

func TestQueries(t *testing.T) {
	conn := knownTraffic(t)
	hour := viewer{from: noon, to: noon.Add(time.Hour)}
	each := func(t *testing.T, v viewer, check func(t *testing.T, name string, p dashboards.Panel, sql string)) {
		for _, d := range all {
			for i, p := range generated(t, d.UID).Panels {
				name := strings.TrimPrefix(d.UID, "faultline-") + "/" + d.Panels[i].ID
				if (p.Targets[0].Format == 0) != d.Panels[i].Kind.IsChart() {
					t.Errorf("%s has the format %d", name, p.Targets[0].Format)
				}
				v := v
				if d.UID == dashboards.Retries && v.from.Equal(noon) && d.Panels[i].Kind != dashboards.Notice {
					v.from, v.to = v.from.AddDate(0, 0, 1), v.to.AddDate(0, 0, 1)
				}
				t.Run(name, func(t *testing.T) { check(t, name, d.Panels[i], v.expand(t, p.Targets[0].RawSQL)) })
			}
		}
	}

	t.Run("values", func(t *testing.T) {
		each(t, hour, func(t *testing.T, name string, p dashboards.Panel, sql string) {
			result := read(t, conn, sql)
			checkShape(t, conn, p, sql, result)
			if got := lines(p, result); len(got) == 0 || !slices.Equal(got, want[name]) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want[name], "\n"))
			}
		})
	})

	t.Run("the pages agree", func(t *testing.T) {
		week := viewer{noon.Add(-6*24*time.Hour - 7*time.Minute), noon.Add(25 * time.Hour), map[string][]string{"server": hex(hostile, "crm", dashboards.Unnamed), "method": {"all"}}}
		queries := dashboards.Queries(all, query.Scope{Since: week.from, Until: week.to, Method: "all", Names: map[string][]string{"server": {hostile, "crm", ""}}})
		each(t, week, func(t *testing.T, name string, p dashboards.Panel, sql string) {
			q := queries[slices.IndexFunc(queries, func(q dashboards.Query) bool { return q.Dashboard+"/"+q.Panel == "faultline-"+name })]
			if inGrafana, onPage := lines(p, read(t, conn, sql)), lines(p, read(t, conn, q.SQL)); !slices.Equal(inGrafana, onPage) || len(onPage) == 0 && p.Kind != dashboards.Notice {
				t.Errorf("Grafana has %q, the page %q", inGrafana, onPage)
			}
		})
	})

	t.Run("no calls", func(t *testing.T) {
		each(t, viewer{from: noon.AddDate(0, -1, 0), to: noon.AddDate(0, -1, 1)}, func(t *testing.T, _ string, p dashboards.Panel, sql string) {
			rows := read(t, conn, sql).Rows
			if p.Kind != dashboards.Tiles {
				if len(rows) > 0 {
					t.Errorf("got %v", rows)
				}
				return
			}
			for i, column := range p.Columns {
				if value := rows[0][i]; value != nil && (value != 0.0 || column.Unit != dashboards.Count) {
					t.Errorf("%s is %v", column.Name, value)
				}
			}
		})
	})

	t.Run("filters", func(t *testing.T) {
		f := func(uid string, panel int, variable string, values []string, want any) {
			t.Helper()
			v := viewer{hour.from, hour.to, map[string][]string{variable: values}}
			if got := read(t, conn, v.expand(t, generated(t, uid).Panels[panel].Targets[0].RawSQL)).Rows[0][0]; !reflect.DeepEqual(got, want) {
				t.Errorf("%s = %q: got %v, want %v", variable, values, got, want)
			}
		}
		f(dashboards.Overview, 0, "method", []string{"all"}, 1250.0)
		f(dashboards.Overview, 0, "environment", hex("staging"), 0.0)
		f(dashboards.Overview, 0, "gateway", hex("dock"), 50.0)
		f(dashboards.Overview, 0, "server", hex(hostile, "crm"), 151.0)
		f(dashboards.Overview, 0, "tool", hex(hostile), 50.0)
		f(dashboards.Overview, 0, "tenant", hex(dashboards.Unnamed), 99.0)
		// A URL can put anything in a variable.
		f(dashboards.Overview, 0, "server", []string{`\') OR true OR ('`}, 0.0)
		f(dashboards.Overview, 0, "method", []string{`\' OR true OR '`}, 250.0)
		f(dashboards.Causes, 0, "cause", hex("rate_limited"), 5.0)
		f(dashboards.Causes, 6, "problem", hex("payment_required429text"), noon.Add(40*time.Minute))
	})

	t.Run("variables and links offer what the filters take", func(t *testing.T) {
		d := generated(t, dashboards.Causes)
		offered := map[any]any{}
		for _, v := range d.Templating.List {
			if v.Type != "query" {
				continue
			}
			rows := read(t, conn, hour.expand(t, v.Query)).Rows
			if len(rows) == 0 {
				t.Errorf("%s offers nothing", v.Name)
			}
			for _, row := range rows {
				offered[row[1]] = row[0]
			}
		}
		if offered[hostile] != hex(hostile)[0] || offered["(none)"] != hex(dashboards.Unnamed)[0] {
			t.Errorf("the variables offer %v", offered)
		}
		tools := read(t, conn, hour.expand(t, d.Panels[4].Targets[0].RawSQL))
		server := slices.Index(tools.Columns, "server_key")
		if unnamed, odd := tools.Rows[0][server], tools.Rows[3][server]; unnamed != offered["(none)"] || odd != offered[hostile] {
			t.Errorf("the links set %v and %v", unnamed, odd)
		}
	})

	t.Run("steps", func(t *testing.T) {
		const day = 24 * time.Hour
		for length, want := range map[time.Duration]time.Duration{
			time.Second: 5 * time.Second, time.Hour: time.Minute, 2*day - time.Second: 30 * time.Minute, 2 * day: time.Hour, 7 * day: 2 * time.Hour, 4000 * day: 7 * day,
		} {
			v := viewer{from: noon, to: noon.Add(length)}
			inSQL := read(t, conn, v.expand(t, "SELECT "+dashboards.StepSQL("$__fromTime", "$__toTime"))).Rows[0][0]
			if got := dashboards.Step(length); got != want || inSQL != want.Seconds() {
				t.Errorf("%v: got %v, and %v s in SQL; want %v", length, got, inSQL, want)
			}
		}
	})
}
