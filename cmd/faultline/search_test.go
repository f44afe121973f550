package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestSearch(t *testing.T) {
	s := stacktest.Start(t)
	s.Send(ingest.Events, `{"time":"2026-03-10T12:00:00Z","server":"crm","user":"ann","error":"Request timed out","headers":{"X-Request-Id":"req_1"}}
		{"time":"2026-03-10T12:01:00Z","server":"mail","user":"bob","error":"Request timed out"}`)
	s.Settle()
	search := func(args ...string) (string, string) {
		t.Helper()
		var c cli
		_, err := newParser(t.Context(), &c).Parse(append([]string{"search", "--url", s.UIURL}, args...))
		stacktest.Must(t, err)
		var out, remarks strings.Builder
		stacktest.Must(t, c.Search.run(t.Context(), &out, &remarks))
		return out.String(), remarks.String()
	}
	if out, _ := search("req_1"); !strings.HasPrefix(out, "2026-03-10 12:00:00 UTC  timeout") || !strings.Contains(out, s.UIURL+"/failures/") || strings.Contains(out, "mail") {
		t.Errorf("got\n%s", out)
	}
	out, remarks := search("timed", "out", "--limit", "1", "--format", "json")
	_, after, _ := strings.Cut(strings.TrimSpace(remarks), "--after ")
	rest, remarks := search("timed out", "--format", "json", "--after", after)
	if gjson.Get(out, "server").Str != "mail" || gjson.Get(rest, "server").Str != "crm" || remarks != "" {
		t.Errorf("got %s and then %s%s", out, rest, remarks)
	}
	if out, remarks := search("--user", "ann", "--server", "mail"); out != "" || !strings.Contains(remarks, "No failure") {
		t.Errorf("got %s%s", out, remarks)
	}
}
