package trail_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
	"github.com/mcp-faultline/faultline/sink/trail"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

func TestEachFailureLeadsToItsOwnHops(t *testing.T) {
	s := stacktest.Start(t)
	// All start at one instant. The server's span lies in the next bucket, and is sent twice.
	start := time.Date(2026, 3, 10, 12, 0, 4, 0, time.UTC)
	agent, server, other := workload.ToolCall(1, 1, "find", start), workload.ToolCall(1, 2, "find", start.Add(2*time.Second)), workload.ToolCall(1, 3, "save", start)
	agent.Service, agent.Kind, agent.Took, agent.Failed = "agent", workload.Client, 3*time.Second, true
	server.Service, server.Parent, server.Message = "crm", 1, "HTTP 429, with password=hunter2hunter2"
	other.Service, other.Message = "mail", "no such mailbox"
	s.SendSpans(agent, server, other)
	s.SendSpans(server)
	s.Send(ingest.Events, `{"time":"2026-03-10T12:00:04Z","gateway":"hook","tool":"pay","http_status":402}
		{"time":"2026-03-10T12:00:04Z","gateway":"hook","tool":"pay","http_status":503}`)
	s.Settle()

	want := map[string]string{
		"rate_limited":     "client agent unknown; server crm rate_limited decided Error=HTTP 429, with password=[redacted]",
		"not_found":        "server mail not_found decided Error=no such mailbox",
		"payment_required": "gateway hook payment_required decided HTTP status=402",
		"unavailable":      "gateway hook unavailable decided HTTP status=503",
	}
	found, err := query.Searcher{Conn: s.Store.Conn}.Find(t.Context(), query.Search{Limit: 10})
	if err != nil || len(found.Failures) != len(want) {
		t.Fatalf("found %+v, %v", found, err)
	}
	for _, f := range found.Failures {
		followed, err := trail.Follow(t.Context(), s.Store, s.Classifier, f)
		stacktest.Must(t, err)
		var hops []string
		for _, hop := range followed.Hops {
			text := fmt.Sprint(hop.Role, " ", hop.Source, " ", hop.Category, map[bool]string{true: " decided"}[hop.Decided])
			for _, fact := range hop.Evidence {
				text += " " + fact.Name + "=" + fact.Value
			}
			hops = append(hops, text)
		}
		if got := strings.Join(hops, "; "); got != want[f.Category] || string(followed.Explanation.Verdict.Category) != f.Category {
			t.Errorf("got  %s\nwant %s", got, want[f.Category])
		}
	}
}
