package alerts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestHistoryKeepsToItsScope(t *testing.T) {
	t.Parallel()
	store, _ := stacktest.Store(t)
	const at = 1740990000
	for _, sql := range []string{
		`INSERT INTO alert_history (summary, server, tenant, source, started, until, firing) VALUES
			('old', 'crm', 'a', '', 1740980000, 1740981000, false), ('a', 'crm', 'a', '', 1740980001, 1740980001, true),
			('b', 'crm', 'b', '', 1740990004, 1740990100, false), ('crm', 'crm', '', '', 1740990003, 1740990100, false),
			('files', 'files', '', '', 1740990002, 1740990100, false), ('edge', '', '', 'edge', 1740990001, 1740990100, false)`,
		`INSERT INTO call_versions (grain, bucket, version, source, server, tenant, method, tool, calls) VALUES (5, 1740990000, 1, 'edge', 'crm', 'b', 'tools/call', 'search', 1)`,
		`INSERT INTO commits (grain, bucket, version, committed) VALUES (5, 1740990000, 1, 0)`,
	} {
		stacktest.Must(t, store.Conn.Exec(t.Context(), sql))
	}
	f := func(filter, name, want string) {
		t.Helper()
		episodes, err := alerts.History(t.Context(), store.Conn, query.Scope{Since: time.Unix(at, 0), Names: map[string][]string{filter: {name}}})
		stacktest.Must(t, err)
		var got []string
		for _, e := range episodes {
			got = append(got, e.Summary)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s %s: got %q, want %q", filter, name, got, want)
		}
	}
	f("", "", "b crm files edge a")
	f("tenant", "a", "a")
	f("server", "crm", "b crm a")
	f("tool", "search", "b crm edge")
}
