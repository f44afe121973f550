package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func parseReport(t *testing.T, args ...string) (*reportCmd, report.Request) {
	t.Helper()
	var c cli
	_, err := newParser(t.Context(), &c).Parse(append([]string{"report"}, args...))
	stacktest.Must(t, err)
	request, err := report.ParseRequest(c.Report.params(), time.Now())
	stacktest.Must(t, err)
	return &c.Report, request
}

func TestReportHasAFlagForEveryFilter(t *testing.T) {
	for _, filter := range query.Filters {
		_, request := parseReport(t, "--"+filter, "a,b", "--"+filter, "")
		if names := request.Scope.Names; len(names) != 1 || strings.Join(names[filter], "|") != "a,b|" {
			t.Errorf("--%s gave %q", filter, names)
		}
	}
}

func TestReportOfFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	events, scratch := filepath.Join(t.TempDir(), "events.jsonl"), t.TempDir()
	stacktest.Must(t, os.WriteFile(events, []byte(`{"time":"2019-05-01T10:00:00Z","tenant":"ana@example.com","http_status":429}
{"time":"last week","http_status":429}
`), 0o600))
	t.Setenv("TMPDIR", scratch)
	tenant := func(flags ...string) string {
		t.Helper()
		c, request := parseReport(t, append(flags, "--by", "tenant", events, "../../ingest/testdata/captures/fastmcp/traces.jsonl")...)
		r, sent, err := c.fromFiles(t.Context(), request)
		stacktest.Must(t, err)
		if r.Calls != 11 || r.Failures != 7 || len(r.Groups) != 2 || sent.Rejected != 1 {
			t.Fatalf("got %d calls, %d failures, %d tenants and %d rejected; want 11, 7, 2 and 1", r.Calls, r.Failures, len(r.Groups), sent.Rejected)
		}
		return r.Groups[1].Name
	}
	if first, second := tenant("--pseudonym-key=k"), tenant("--pseudonym-key=k"); first != second {
		t.Errorf("one key gave the pseudonyms %q and %q", first, second)
	}
	if first, second := tenant(), tenant(); first == second {
		t.Errorf("two runs without a key both gave %q", first)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestARecordingWaitsForNoRetry(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	var lines string
	for i, status := range []int{503, 200, 503} {
		lines += fmt.Sprintf(`{"time":%d,"tool":"search","user":"ann","http_status":%d}`+"\n", time.Now().Unix()-10+int64(2*i), status)
	}
	events := filepath.Join(t.TempDir(), "events.jsonl")
	stacktest.Must(t, os.WriteFile(events, []byte(lines), 0o600))
	c, request := parseReport(t, events)
	r, _, err := c.fromFiles(t.Context(), request)
	stacktest.Must(t, err)
	if r.Outcomes != (query.Outcomes{Recovered: 1, NotRetried: 1}) {
		t.Errorf("got %+v", r.Fate)
	}
}
