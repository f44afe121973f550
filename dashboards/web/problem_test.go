package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/web"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestFromASearchToAProblem(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	open := func(path string) node {
		t.Helper()
		page := get(t, w.UIURL+path, http.StatusOK)
		checkWhole(t, page)
		return page
	}

	t.Run("a failure and its problem", func(t *testing.T) {
		failure := open(open("/failures?q="+requestID).link(t, "#failures", "Request timed out after 33"))
		failure.shows(t, "#call", "Request id "+requestID+" Copy Trace id "+traceID)
		failure.shows(t, "#hops", "timeout gave the cause 30 s")
		if got := failure.link(t, "#call", "Open the trace"); got != viewer+traceID+"?span=00f067aa0ba902b7" {
			t.Errorf("the trace is at %s", got)
		}
		problem := open(failure.link(t, "#title", "Problem"))
		problem.shows(t, "#totals", "Failures 4 in this range Callers affected 2 users or sessions seen Tenants 1")
		problem.shows(t, "#cause", "This cause is sure.")
		problem.shows(t, "#why", "timed out")
		problem.shows(t, ".legend", "1.1 3 1.0 1")
		problem.shows(t, "#wordings", "after 30 seconds")
		older := open(problem.link(t, "#by-version", "1.0"))
		older.shows(t, "#totals", "Failures 1 ")
		older.shows(t, ".chip", "Version: 1.0")
		open(problem.link(t, "#by-caller", "bob")).shows(t, "#choices", "User: bob")
	})

	t.Run("an unknown cause is not dressed up", func(t *testing.T) {
		review := open("/review")
		review.shows(t, "li", "E-PLUM files · 60 failures, 98.4% of those to review")
		problem := open(review.link(t, "#review", "zorp"))
		problem.shows(t, "#cause", "cannot tell the cause")
		problem.shows(t, "#totals", "– no failure names its caller")
		problem.shows(t, "pre", hostile+strings.Repeat("x", 150))
	})

	t.Run("lists say when they are cut", func(t *testing.T) {
		first := open("/failures?server=files")
		second := open(first.link(t, ".cut", "Older"))
		if a, b := len(first.all(".what")), len(second.all(".what")); a != 50 || b != 11 {
			t.Errorf("the pages have %d and %d failures", a, b)
		}
		causes := open("/d/faultline-causes")
		causes.shows(t, ".cut", "Only the first 30 are shown.")
		if whole := open(causes.link(t, "#failures", "Show more")); len(whole.all("#failures")[0].all("tr")) != 1+66 || len(whole.all(".cut")) > 0 {
			t.Errorf("the whole list is %s", whole.all("#failures")[0].text())
		}
		limits := open("/d/faultline-limits")
		if got := limits.link(t, "#credentials", "key-1"); !strings.Contains(got, "credential=key-1") {
			t.Errorf("a credential leads to %s", got)
		}
	})

	t.Run("the largest problem without callers is listed", func(t *testing.T) {
		var events []string
		for i := range 40 {
			events = append(events, fmt.Sprintf(`"server":"s%d","user":"u%d","http_status":503`, i/2, i))
		}
		w.send(events...)
		open("/failures?server=s1").shows(t, ".what", "HTTP 503")
		causes := open("/d/faultline-causes")
		causes.shows(t, "#problems", "E-PLUM")
		causes.shows(t, "#problems", "Only 16 of 24 are shown.")
		if rows := open(causes.link(t, "#problems", "Show more")).all("tr"); len(rows) != 1+24 {
			t.Errorf("all problems take %d rows", len(rows))
		}
	})

	t.Run("alerts are listed, and marked on charts", func(t *testing.T) {
		stacktest.Must(t, w.Store.Conn.Exec(t.Context(), `INSERT INTO alert_history (name, summary, server, started, until, firing)
			VALUES ('RateLimitSpike', 'crm is limited', 'crm', now() - 900, now() - 300, false)`))
		open("/alerts").shows(t, "#history", "RateLimitSpike · crm Lasted 10 min")
		open("/problems/"+w.latest("timed").Problem).shows(t, ".marked", "RateLimitSpike: crm is limited")
		if marks := open("/problems/" + w.latest("zorp").Problem).all(".marked"); len(marks) > 0 {
			t.Error("another server's alert is marked")
		}
	})

	t.Run("retries that contradict the cause offer a correction", func(t *testing.T) {
		var events []string
		for i := range 30 {
			at := time.Now().Unix() - 7200 + int64(60*i)
			events = append(events, fmt.Sprintf(`{"time":%d,"gateway":"g","server":"shop","tool":"buy","user":"u%d","arguments":{},"http_status":403}
				{"time":%d,"gateway":"g","server":"shop","tool":"buy","user":"u%[2]d","arguments":{},"http_status":200}`, at, i, at+5))
		}
		w.Send(ingest.Events, strings.Join(events, "\n"))
		w.Settle()
		problem := open("/problems/" + w.latest("shop").Problem)
		problem.shows(t, "#retries", "Correct it to retryable Recovered by a retry 30")
	})

	t.Run("what is not there", func(t *testing.T) {
		open("/failures?q=nothing&server=crm").shows(t, "#failures", "Search without the range and the filters")
		get(t, w.UIURL+"/failures?q="+strings.Repeat("a", 3000), http.StatusBadRequest).shows(t, "#q-mistake", "the limits are")
		for _, path := range []string{"/problems/", "/failures/"} {
			get(t, w.UIURL+path+url.PathEscape(hostile), http.StatusNotFound).shows(t, "main", "that are still kept")
		}
	})
}

func TestAServerThatCannotBeWrittenToOffersNoCorrection(t *testing.T) {
	t.Parallel()
	w := newWorld(t, func(o *server.Options) { o.ReadToken = "reading" })
	page := get(t, strings.Replace(w.UIURL, "//", "//ann:reading@", 1)+"/problems/"+w.latest("zorp").Problem, http.StatusOK)
	if page.shows(t, "#cause", "FAULTLINE_WRITE_TOKEN"); len(page.all("#cause")[0].all("form")) > 0 {
		t.Error("it has a form")
	}
}

func TestATraceURLMustLeadToATrace(t *testing.T) {
	for template, want := range map[string]string{
		"https://t/{trace_id}?from={since_ms}&to={until_ms}": "<nil>", `https://t/explore?left={"query":"{trace_id}"}`: "<nil>",
		"https://t/{traceid}": "no placeholder {traceid}", "https://t/": "with {trace_id}", "javascript:{trace_id}": "not an http",
	} {
		if err := new(web.TraceURL).UnmarshalText([]byte(template)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", template, err, want)
		}
	}
}
