package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/web"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/trail"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

const hostile = `"'></svg></select><marquee>\ & {{.}} $1 #?`

var now = time.Date(2026, 3, 10, 13, 0, 30, 0, time.UTC)

// site serves the pages over 4 calls to crm, 2 to a server with a hostile name, and 1 to a server with none.
func site(t *testing.T, change func(*web.Options)) string {
	t.Helper()
	stack := stacktest.Start(t)
	for i, e := range []map[string]any{
		{"server": "crm", "http_status": 200}, {"server": "crm", "http_status": 200}, {"server": "crm", "http_status": 402},
		{"server": "crm", "http_status": 429, "headers": map[string]string{"Retry-After": "17"}},
		{"server": hostile, "tool": hostile, "tenant": hostile, "client": hostile, "gateway": hostile, "http_status": 429},
		{"server": hostile, "tool": hostile, "error": hostile},
		{"http_status": 200},
	} {
		e["time"], e["duration_ms"] = now.Add(-time.Duration(i+1)*time.Minute), 10*i
		body, err := json.Marshal(e)
		stacktest.Must(t, err)
		stack.Send(ingest.Events, string(body))
	}
	stack.Settle()
	o := web.Options{
		Conn: stack.Store.Conn, Dashboards: new(config.Config).Dashboards(), Now: func() time.Time { return now }, QueryTimeout: time.Minute,
		Firing: func() []alerts.Alert { return slices.Repeat([]alerts.Alert{hostileAlert}, 6) },
	}
	o.Searcher, o.Book = query.Searcher{Conn: o.Conn}, stack.Book
	o.Trail = func(ctx context.Context, f query.Failure) (query.Trail, error) {
		return trail.Follow(ctx, stack.Store, stack.Classifier, f)
	}
	change(&o)
	mux := http.NewServeMux()
	web.Register(mux, o)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

var hostileAlert = alerts.Alert{
	Labels:      map[string]string{"alertname": "RateLimitSpike", "severity": "critical", "server": hostile},
	Annotations: map[string]string{"summary": hostile, "description": hostile, "dashboard_url": "javascript:alert(1)", "runbook_url": "http://127.0.0.1:4380/runbooks/RateLimitSpike"},
}

func TestPages(t *testing.T) {
	t.Parallel()
	base := site(t, func(*web.Options) {})
	open := func(path string) node {
		t.Helper()
		page := get(t, base+path, http.StatusOK)
		checkWhole(t, page)
		return page
	}

	t.Run("every panel shows, and names stay text", func(t *testing.T) {
		for _, d := range new(config.Config).Dashboards() {
			page := open("/d/" + d.UID + "?since=&until=&server=&tool=&method=")
			for _, panel := range d.Panels {
				if found := len(page.all("#" + panel.ID)); (found == 1) == (panel.Kind == dashboards.Notice) {
					t.Errorf("%s has %d of %s", d.UID, found, panel.ID)
				}
			}
			page.shows(t, "option", hostile)
			page.shows(t, ".alert", "RateLimitSpike "+hostile)
			page.shows(t, "#more-alerts", "All 6 firing alerts")
			if runbook := page.link(t, "#firing", "Runbook"); runbook != "/runbooks/RateLimitSpike" {
				t.Errorf("an alert links to %s", runbook)
			}
		}
	})

	t.Run("drilling down", func(t *testing.T) {
		overview := open("/?since=2h")
		overview.shows(t, "#tools", hostile)
		overview.shows(t, "#servers", "crm 4 2 25.0% 25.0% 0%")
		open(overview.link(t, "#servers", "(none)")).shows(t, "#totals", "Failures 0 benign ones aside Share of calls 0%")
		causes := open(overview.link(t, "#servers", hostile))
		causes.shows(t, "#totals", "Failures 2 benign ones aside Share of calls 100%")
		causes.shows(t, ".range", "Mar 10 11:00:30 to Mar 10 13:00:30")
		open(causes.link(t, "#causes", "unknown")).shows(t, "#totals", "Failures 1 ")
		problem := open(causes.link(t, "#problems", ""))
		problem.shows(t, "#totals", "Failures 1 in this range")
		problem.shows(t, ".range", "Mar 10 11:00:30 to Mar 10 13:00:30")
		open(causes.link(t, "#failures", "(no message)")).shows(t, "#call", "Server "+hostile)
		open(causes.link(t, "header", "Overview")).shows(t, "#totals", "Calls 2 ")
		open("/?"+url.Values{"server": {"crm", hostile}}.Encode()).shows(t, "#totals", "Calls 6 ")
	})

	t.Run("periods", func(t *testing.T) {
		calls := open("/").all("#calls")[0]
		calls.shows(t, ".legend", "ok 3 retryable 2 fatal 1 unknown 1")
		calls.shows(t, ".tip", "Mar 10 12:57:00 + 1 min fatal 1 |")
		calls.shows(t, ".partial", "Mar 10 12:00:00 + 1 min (in part) | 13:00 Mar 10 13:00:00 + 1 min (in part)")
		for _, since := range []string{"1s", "30d", "1971-01-01"} {
			open("/?since=" + since)
		}
	})

	t.Run("an empty range leads to the newest calls", func(t *testing.T) {
		page := open("/?since=2026-01-01&until=2026-01-02")
		page.shows(t, "#rates", "No call here counts towards rates.")
		open(page.link(t, "main", "2026-03-10 12:59:30")).shows(t, "#totals", "Calls 7 ")
	})

	t.Run("bad requests", func(t *testing.T) {
		get(t, base+"/d/nothing", http.StatusNotFound).shows(t, "main", "there is no such dashboard.")
		for query, want := range map[string]string{"since=" + url.QueryEscape("<marquee>"): "<marquee>", "since=2030-01-01": "must start before it ends", "since=1900-01-01": "between 1971 and 2100"} {
			page := get(t, base+"/?"+query, http.StatusBadRequest)
			checkWhole(t, page)
			page.shows(t, "#since-mistake", want)
			page.shows(t, "#totals", "Calls 7 ")
		}
	})
}

func TestABadPanelLeavesThePage(t *testing.T) {
	t.Parallel()
	base := site(t, func(o *web.Options) {
		panel := func(id, sql string) dashboards.Panel {
			return dashboards.Panel{ID: id, Kind: dashboards.Table, SQL: sql, Columns: []dashboards.Column{{Unit: dashboards.Count}}}
		}
		o.QueryTimeout = 3 * time.Second
		o.Dashboards = []dashboards.Dashboard{{UID: "d", Panels: []dashboards.Panel{
			panel("slow", "SELECT sum(sleepEachRow(0.1)) FROM numbers(600) SETTINGS max_block_size = 1"), panel("broken", "SELECT nothing"), panel("fine", "SELECT 1234"),
		}}}
	})
	page := get(t, base, http.StatusOK)
	page.shows(t, "#slow", "it took too long")
	page.shows(t, "#broken", "could not be loaded")
	page.shows(t, "#fine", "1,234")
}

func TestTheEmptyStateGivesWayToTheFirstCall(t *testing.T) {
	t.Parallel()
	stack := stacktest.Start(t)
	page := get(t, stack.UIURL, http.StatusOK)
	page.shows(t, "pre", fmt.Sprintf("OTEL_EXPORTER_OTLP_ENDPOINT=%s ", stack.IngestURL))
	_, example, _ := strings.Cut(page.all("pre")[1].text(), "-d '")
	stack.Send(ingest.Events, strings.TrimSuffix(example, "'"))
	stack.Settle()
	get(t, stack.UIURL+"/d/"+dashboards.Limits+"?until=2099-01-01", http.StatusOK).shows(t, "#waits", "crm rate_limited 1 100% 17 s")
}
