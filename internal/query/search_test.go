package query_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

const trace = "4bf92f3577b34da6a3ce929d0e0e4736"

// Each failure but the twins has a tool of its own, by which the tests know it.
func searchable(t *testing.T) *stacktest.Stack {
	t.Helper()
	s := stacktest.Start(t)
	events := []string{
		`"tool":"limited","server":"crm","user":"ann@example.com","tenant":"acme","http_status":429,"headers":{"X-Request-Id":"req_8f3a2c91d07e"},"error":"Rate limit exceeded"`,
		`"tool":"slow","server":"crm","user":"bob","trace_id":"` + trace + `","span_id":"00f067aa0ba902b7","version":"1.0","error":"Request timed out after 30 seconds"`,
		`"tool":"slower","server":"crm","user":"user-77","version":"1.1","error":"Request timed out after 60 seconds"`,
		`"tool":"odd","server":"files","headers":{"X-Request-Id":"r1"},"error":"ПЕРЕВОД не удался: 100%_done it's \\ out, timed for bob"`,
		`"tool":"cancelled","server":"files","error":"Request was cancelled by the user"`,
		`"tool":"listing","server":"files","method":"tools/list","error":"connection refused"`,
		`"tool":"fine","server":"crm","user":"bob","http_status":200`,
	}
	for i, e := range events {
		events[i] = fmt.Sprintf(`{"time":"2026-03-%02dT12:00:00Z",%s}`, i+1, e)
	}
	for i := range 7 {
		events = append(events, fmt.Sprintf(`{"id":"%d","time":"2026-02-01T12:00:0%dZ","tool":"twin","server":"twins","http_status":503}`, i, i/6))
	}
	s.Send(ingest.Events, strings.Join(events, "\n"))
	s.Settle()
	return s
}

func TestSearch(t *testing.T) {
	t.Parallel()
	s := searchable(t)
	get := func(path, parameters string, answer any) error {
		params, err := url.ParseQuery(parameters)
		stacktest.Must(t, err)
		return s.Client().JSON(t.Context(), client.Request{Path: path, Params: params}, answer)
	}
	find := func(parameters string) (found query.Found) {
		t.Helper()
		stacktest.Must(t, get(query.SearchPath, parameters, &found))
		return found
	}
	slow := find("tool=slow").Failures[0]

	t.Run("what matches", func(t *testing.T) {
		f := func(parameters, want string) {
			t.Helper()
			var tools []string
			for _, failure := range find(parameters).Failures {
				tools = append(tools, failure.Tool)
			}
			if got := strings.Join(tools, " "); got != want {
				t.Errorf("%s: got %q, want %q", parameters, got, want)
			}
		}
		f("since=2026-03-01", "odd slower slow limited")
		f("since=2026-03-02&until=2026-03-03T12:00:00Z", "slow")
		f("q=TIMED+out", "odd slower slow")
		f(`q="timed out"`, "slower slow")
		f("q=timed&server=crm&version=1.1", "slower")
		f("q=перевод", "odd")
		f(`q=100%25_done+it's+\`, "odd")
		f("q=%25", "odd")
		f("q=') OR true --", "")
		f("q=429", "limited")
		f("q=acme+rate_limited", "limited")
		f("q=req_8f3a2c91d07e", "limited")
		f("q=req_8f3a2c91d07e&until=2026-02-15", "")
		f("q=req_8f3a2c91d07e+timed", "")
		f("q=r1", "odd")
		f("request_id=r1", "odd")
		f("request_id=r2", "")
		f("q="+strings.ToUpper(trace), "slow")
		f("q=00-"+trace+"-00f067aa0ba902b7-01", "slow")
		f("q=00f067aa0ba902b7", "slow")
		f("trace_id="+trace, "slow")
		f("q=ann@example.com", "limited")
		f("user=ann@example.com&user=bob", "slow limited")
		f("q=user-77", "slower")
		f("q=bob", "odd slow")
		f("q="+slow.Problem, "slower slow")
		f("problem="+slow.Fingerprint, "slower slow")
		f("cause=cancelled", "cancelled")
		f("q=cancelled", "cancelled")
		f("q=refused", "listing")
		f("q=refused&method=tools/call", "")
	})

	t.Run("pages hold each failure once, even those alike in everything", func(t *testing.T) {
		whole := find("")
		for _, limit := range []int{1, 4, len(whole.Failures)} {
			var paged []query.Failure
			for page := (query.Found{}); paged == nil || page.Next != ""; paged = append(paged, page.Failures...) {
				page = find(fmt.Sprintf("limit=%d&after=%s", limit, page.Next))
			}
			if len(paged) != 11 || !slices.EqualFunc(paged, whole.Failures, func(a, b query.Failure) bool { return a.ID == b.ID }) {
				t.Errorf("pages of %d hold %d failures, and one page %d", limit, len(paged), len(whole.Failures))
			}
		}
	})

	t.Run("one failure and its problem", func(t *testing.T) {
		var one query.Failure
		if stacktest.Must(t, get(query.SearchPath+"/"+slow.ID, "", &one)); one.TraceID != trace || one.Server != "crm" {
			t.Errorf("got %+v", one)
		}
		var p query.Problem
		stacktest.Must(t, get("/api/v1/problems/"+slow.Problem, "version=1.0", &p))
		if got := fmt.Sprint(p.Failures, p.People.Callers, p.Latest.Tool, p.By["version"].Count, p.FirstSeen.Day(), p.LastSeen.Day()); got != "1 1slow1 2 3" {
			t.Errorf("got %s from %+v", got, p)
		}
		for _, tool := range []string{"listing", "cancelled"} {
			if stacktest.Must(t, get("/api/v1/problems/"+find("q=" + tool).Failures[0].Problem, "", &p)); p.Failures != 1 {
				t.Errorf("the problem of %s counts %v", tool, p.Failures)
			}
		}
		for _, path := range []string{query.SearchPath + "/" + slow.ID[:14] + "00000000", query.SearchPath + "/ffffffffffffffffffffff", query.SearchPath + "/x", "/api/v1/problems/x"} {
			if err := get(path, "", &one); err == nil || !strings.Contains(err.Error(), "404") {
				t.Errorf("%s: %v", path, err)
			}
		}
	})
}

func TestBadSearchesAreRefused(t *testing.T) {
	for want, params := range map[string]url.Values{
		"from 1 to 1000": {"limit": {"1001"}}, "an earlier page": {"after": {"2"}}, "the limits are": {"q": {strings.Repeat("a ", 101)}}, "2 times": {"since": {"", "1h"}},
	} {
		if _, err := query.ParseSearch(params, time.Now()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", params, err, want)
		}
	}
}
