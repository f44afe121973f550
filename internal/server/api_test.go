package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestQuestionsGetTheAnswerThatWasAskedFor(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) {
		o.ReadToken, o.IngestTokens = "reading", map[string]string{"edge": "sending"}
	})
	f := func(address, token, target, want string) {
		t.Helper()
		path, query, _ := strings.Cut(target, "?")
		params, _ := url.ParseQuery(query)
		body, err := (&client.Client{HTTP: http.DefaultClient, URL: address, Token: token}).Do(t.Context(), client.Request{Path: path, Params: params})
		if err == nil {
			body.Close()
		}
		if !strings.Contains(strings.ReplaceAll(fmt.Sprint(err), `\"`, "'"), want) {
			t.Errorf("%s%s: got %v, want %q", address, target, err, want)
		}
	}
	f(s.UIURL, "reading", "/api/v1/summary?server=x&server=y&version=1", "<nil>")
	f(s.UIURL, "reading", "/api/v1/summary?sever=x", `400 Bad Request: "there is no parameter 'sever'; did you mean 'server'?`)
	f(s.UIURL, "reading", "/api/v1/summary?by=tool", "there is no parameter 'by'")
	f(s.UIURL, "reading", "/api/v1/summary?since=1h&since=2h", "since is given 2 times")
	f(s.UIURL, "reading", "/api/v1/report?Tenant=acme", "did you mean 'tenant'?")
	f(s.UIURL, "reading", "/api/v1/report?by=colour", "by: 'colour' is not one of")
	f(s.UIURL, "reading", "/api/v1/dead-letters?tenant=acme", "takes none")
	f(s.UIURL, "reading", "/d/faultline-causes?couse=timeout", "400 Bad Request")
	f(s.UIURL, "", "/api/v1/report", "set FAULTLINE_TOKEN")
	f("localhost:4380", "", "/api/v1/report", "that is no URL")

	// Either address serves every command, with the token that the request needs.
	f(s.IngestURL, "reading", "/api/v1/report", "<nil>")
	f(s.IngestURL, "sending", "/api/v1/report", "401")
	for token, accepted := range map[string]int{"sending": 1, "reading": 0} {
		sender := client.Client{HTTP: http.DefaultClient, URL: s.UIURL, Token: token}
		if result, err := sender.Accept(t.Context(), ingest.Request{Format: ingest.Events, Body: []byte(`{"http_status":429}`)}); result.Accepted != accepted {
			t.Errorf("with the token for %s, the UI address gave %+v, %v", token, result, err)
		}
	}
	s.Stop()
	f(s.UIURL, "", "/api/v1/report", "start faultline serve")
}

func TestAReportForOneTenantTellsNothingOfTheOthers(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	s.Send(ingest.Events, `{"gateway":"edge","tenant":"acme","http_status":200} {"gateway":"edge","tenant":"acme","http_status":429}`+
		strings.Repeat(`{"gateway":"edge","tenant":"globex","http_status":500} {"gateway":"theirs","tenant":"globex","http_status":500}`, 20))
	s.Settle()
	r := s.Report(url.Values{"tenant": {"acme"}})
	if len(r.Sources) != 1 || r.Sources[0].Calls != 2 || r.Sources[0].Failures != 1 || r.Sources[0].Signal != "event" {
		t.Errorf("the sources are %+v", r.Sources)
	}
}

func TestCallsAreCountedByTheServersVersion(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) { o.Config.Ingest.Attributes = emitter.Mapping{"version": {"acme.build"}} })
	span := func(trace, id uint64, service, version string) workload.Span {
		span := workload.ToolCall(trace, id, "find", noon)
		span.Service, span.Parent, span.Version = service, id-1, version
		return span
	}
	agent, alone, mapped := span(1, 1, "agent", "9.9"), span(2, 1, "agent", "9.9"), span(3, 1, "crm", "2.0")
	agent.Kind, alone.Kind, mapped.Attrs["acme.build"] = workload.Client, workload.Client, "nightly"
	s.SendSpans(agent, span(1, 2, "crm", "2.0"), alone, mapped)
	s.Send(ingest.Events, `{"time":"2026-03-10T12:00:00Z","server":"crm","version":2.10,"http_status":500}`)
	s.Settle()
	params := url.Values{"since": {"2026-03-10"}, "until": {"2026-03-11"}, "by": {"version"}}
	var got []string
	for _, g := range s.Report(params).Groups {
		got = append(got, fmt.Sprint(g.Server, "@", g.Name, ":", g.Calls, "/", g.Failures))
	}
	if want := "crm@2.10:1/1 @:1/0 crm@2.0:1/0 crm@nightly:1/0"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if params.Set("version", "2.10"); s.Report(params).People.AnonymousFailures != 1 {
		t.Error("the filter does not find the failure")
	}
}

func TestANarrowReportSaysThatSomeRecordsWereNotUnderstood(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	s.Send(ingest.Events, `{"gateway":"edge","server":"crm","http_status":200} {"service":"theirs","level":"info","msg":"mcp tool","tool":"find"}`)
	s.Settle()
	for filter, want := range map[string]bool{"server=crm": true, "server=none": true, "server=crm&source=edge": false} {
		params, _ := url.ParseQuery(filter)
		r := s.Report(params)
		var text strings.Builder
		stacktest.Must(t, r.Write(&text, "text"))
		if told := strings.Contains(text.String(), "understood"); r.SomeUnread != want || told != want || strings.Contains(text.String(), "theirs") {
			t.Errorf("%s: got %t and\n%s", filter, r.SomeUnread, &text)
		}
	}
}
