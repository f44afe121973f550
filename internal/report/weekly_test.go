package report_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestTheWeekAndItsAlerts(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	until := time.Date(2026, 3, 16, 9, 0, 0, 0, time.UTC)
	var events strings.Builder
	send := func(daysAgo, n int, server, version string, status int) {
		for i := range n {
			fmt.Fprintf(&events, `{"time": %d, "server": %q, "version": %q, "tool": "search", "user": "u%d", "http_status": %d}`+"\n",
				until.AddDate(0, 0, -daysAgo).Unix(), server, version, i, status)
		}
	}
	send(13, 100, "crm", "1.0", 200)
	send(13, 12, "crm", "1.0", 429)
	send(13, 12, "retired", "1.0", 401)
	send(3, 100, "crm", "1.1", 200)
	send(3, 40, "crm", "1.1", 402)
	s.Send(ingest.Events, events.String())
	s.Settle()

	summary, text, err := report.Weekly(t.Context(), s.Store, until)
	stacktest.Must(t, err)
	for _, want := range []string{
		"The week to Mar 16: 140 calls, 40 failures", "What got worse:\n- crm, payment_required: from 0 to 40 failures",
		"since Mar 13 and version 1.1", "What was fixed:\n- crm, rate_limited", "which had 12 failures\n\n", "which hit 40 people",
	} {
		if !strings.Contains(summary+text, want) || strings.Contains(text, "retired") {
			t.Errorf("no %q, or a retired server, in:\n%s\n%s", want, summary, text)
		}
	}

	stacktest.Must(t, s.Store.Conn.Exec(t.Context(), `INSERT INTO alert_history (summary, server, tenant, started, until)
		SELECT concat('about ', tenant), 'crm', arrayJoin(['ours', 'theirs']) AS tenant, ?, ?`, until.Unix()-60, until.Unix()))
	var page strings.Builder
	stacktest.Must(t, s.Report(url.Values{"tenant": {"ours"}, "until": {until.Format(time.RFC3339)}}).Write(&page, "text"))
	if !strings.Contains(page.String(), "about ours") || strings.Contains(page.String(), "theirs") {
		t.Errorf("a tenant's report is:\n%s", &page)
	}
}
