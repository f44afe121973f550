package server_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// awkwardTraffic is three hours around noon of all that has made two figures differ: sampling
// at a rate that gives fractions, blind and failures-only sources, failures without a caller,
// one user id in several tenants, one error on several servers, and problems that come and go.
func awkwardTraffic(s *stacktest.Stack) {
	random := rand.New(rand.NewPCG(13, 13))
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	var spans []workload.Span
	for i := range 3000 {
		at := noon.Add(time.Duration(random.IntN(3*3600)-2*3600) * time.Second)
		span := workload.ToolCall(uint64(i+1), 1, pick("find", "save"), at)
		span.Service = pick("crm", "mail", "sampled")
		span.Attrs["tenant.id"], span.Attrs["user.id"], span.Attrs["mcp.session.id"] = pick("acme", "globex", ""), pick("admin", "ann", "", ""), pick("s1", "")
		span.Attrs["mcp.server.version"] = pick("1.0", "1.1")
		if random.IntN(5) == 0 {
			span.Failed, span.Message = true, pick("HTTP 429", "no such record", "zorp flib", "Request was cancelled by the user", "could not finish, the thing is not ready", "")
			if hour := at.Hour(); hour == 12 && i%3 == 0 || hour == 10 && i%9 == 0 {
				span.Message = map[bool]string{true: "Insufficient credits", false: "invalid token"}[hour == 12 && i%2 == 0]
			}
		}
		if i%10 == 0 {
			span.Scope, span.Service, span.Attrs["faultline.unread"] = "faultline/tap", "blinkered", true
		}
		spans = append(spans, span)
	}
	s.SendSpans(spans...)
	for i := range 300 {
		s.Send(ingest.Events, fmt.Sprintf(`{"gateway":"hook","server":"pay","time":%d,"http_status":402}`, noon.Unix()+int64(i)))
	}
	s.Settle()
}

// panel returns the rows of a page's panel, each by column.
func panel(t *testing.T, s *stacktest.Stack, scope query.Scope, uid, id string) (rows []map[string]any) {
	t.Helper()
	queries := dashboards.Queries(new(config.Config).Dashboards(), scope)
	result, err := dashboards.Read(t.Context(), s.Store.Conn, queries[slices.IndexFunc(queries, func(q dashboards.Query) bool { return q.Dashboard == uid && q.Panel == id })].SQL)
	stacktest.Must(t, err)
	for _, values := range result.Rows {
		row := map[string]any{}
		for i, value := range values {
			row[result.Columns[i]] = value
		}
		rows = append(rows, row)
	}
	return rows
}

// agree compares a row's columns with the report's figures. slack is for a part of a total:
// the report shares out the fractions of sampling so that its rows add up, and a page rounds each row.
func agree(t *testing.T, row map[string]any, slack float64, figures map[string]any) {
	t.Helper()
	for column, figure := range figures {
		onPage, shown := row[column]
		n, _ := onPage.(float64)
		same := onPage == figure
		switch figure := figure.(type) {
		case int64:
			same = math.Abs(math.Round(n)-float64(figure)) <= slack
		case float64:
			same = math.Abs(n-figure) < 1e-9
		case *float64:
			same = (onPage == nil) == (figure == nil) && (figure == nil || math.Abs(n-*figure) < 1e-9)
		case time.Time:
			same = figure.Truncate(time.Second).Equal(onPage.(time.Time))
		}
		if !same || !shown {
			t.Errorf("%s is %v in the report, and the page has %v", column, figure, row)
		}
	}
}

func TestThePagesAndTheReportShowTheSameFigures(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) {
		o.Config.Ingest.Sources = map[string]ingest.Source{"sampled": {SampleRate: 0.3}}
	})
	awkwardTraffic(s)
	for _, filters := range []url.Values{{}, {"tenant": {"acme"}}, {"version": {"1.1"}}} {
		scope := query.Scope{Since: noon, Until: noon.Add(time.Hour), Names: filters}
		params := url.Values{"since": {"2026-03-10T12:00:00Z"}, "until": {"2026-03-10T13:00:00Z"}, "top": {"15"}}
		for name, values := range filters {
			params[name] = values
		}
		r := s.Report(params)
		if !r.Sampled || r.BlindCalls == 0 || r.People.AnonymousFailures == 0 || len(r.New) == 0 || r.ProblemCount <= 15 || r.Sure == 0 || r.Likely == 0 {
			t.Fatalf("%v: the traffic is too plain to test anything: %+v", filters, r)
		}
		if summary := s.Summary(scope); fmt.Sprint(summary.Calls, summary.Sure, summary.Likely, summary.Categories) != fmt.Sprint(r.Calls, r.Sure, r.Likely, r.Categories) {
			t.Errorf("the summary is %+v, and the report's %+v", summary, r.Summary)
		}
		agreeOnTotals(t, r, func(uid string) map[string]any { return panel(t, s, scope, uid, "totals")[0] })
		agreeOnRows(t, r, func(uid, id string) []map[string]any { return panel(t, s, scope, uid, id) })
	}
}

func agreeOnTotals(t *testing.T, r *report.Report, totals func(uid string) map[string]any) {
	t.Helper()
	ofFailures := func(n int64) float64 { return float64(n) / float64(r.Failures) }
	overview := totals(dashboards.Overview)
	overview["Blind"] = overview["Cannot see tool errors"].(float64) * float64(r.Calls)
	agree(t, overview, 0, map[string]any{"Calls": r.Calls, "Failures": r.Failures, "Retryable": r.RetryableRate, "Fatal": r.FatalRate, "Blind": r.BlindCalls})
	agree(t, totals(dashboards.Causes), 0, map[string]any{
		"Failures": r.Failures, "Share of calls": r.FailureRate, "Problems": r.ProblemCount, "Callers affected": r.People.Callers,
		"Cause known": ofFailures(r.Sure), "Cause likely": ofFailures(r.Likely), "Cause unknown": r.UnknownShare,
	})
	agree(t, totals(dashboards.Limits), 0, map[string]any{"Payment required": r.Categories["payment_required"], "Rate limited": r.Categories["rate_limited"]})
	agree(t, totals(dashboards.Pipeline), 0, map[string]any{"Cause known": ofFailures(r.Sure), "No evidence": ofFailures(r.NoEvidence)})
}

func agreeOnRows(t *testing.T, r *report.Report, rows func(uid, id string) []map[string]any) {
	t.Helper()
	named := func(groups []report.Group, name any) report.Group {
		return groups[slices.IndexFunc(groups, func(g report.Group) bool { return g.Name == name })]
	}
	for _, row := range rows(dashboards.Overview, "servers") {
		g := named(r.Groups, row["Server"])
		agree(t, row, 2, map[string]any{"Calls": g.Calls, "Failures": g.Failures, "Retryable": g.RetryableRate, "Fatal": g.FatalRate})
	}
	for _, row := range rows(dashboards.Causes, "causes") {
		g := named(r.Causes, row["Cause"])
		agree(t, row, 0, map[string]any{"Failures": g.Failures, "Owner": string(g.Owner)})
	}
	problems := rows(dashboards.Causes, "problems")
	if len(problems) != len(r.Problems) {
		t.Fatalf("the page lists %d problems, and the report %d", len(problems), len(r.Problems))
	}
	for i, p := range r.Problems {
		agree(t, problems[i], 0, map[string]any{
			"Problem": p.ID, "Latest message": p.Example.Message, "Cause": string(p.Category), "Callers": p.People.Callers, "Failures": p.Failures,
			"First seen": p.FirstSeen, "New": map[bool]string{true: "new"}[p.New], "Owner": string(p.Owner), "What to do": p.Hint,
		})
		if p.New != !p.FirstSeen.Before(noon) {
			t.Errorf("%q was first seen at %v, and new is %v", p.Example.Message, p.FirstSeen, p.New)
		}
	}
}
