package alerts_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/engine"
)

// A step's rows are on one server, and the calls that the next step joins them to are on all.
func TestRulesAndTheirHistoryWorkAcrossShards(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it starts two engines")
	}
	const password = "shared-by-the-cluster"
	var addrs []string
	var shards, url string
	for range 2 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		stacktest.Must(t, err)
		stacktest.Must(t, listener.Close())
		addrs = append(addrs, listener.Addr().String())
		shards += fmt.Sprintf("<shard><replica><host>127.0.0.1</host><port>%d</port><user>faultline</user><password>%s</password></replica></shard>",
			listener.Addr().(*net.TCPAddr).Port, password)
	}
	for _, addr := range addrs {
		dir := t.TempDir()
		stacktest.Must(t, os.Mkdir(filepath.Join(dir, "config.d"), 0o700))
		for name, text := range map[string]string{"password": password, "config.d/pair.xml": "<clickhouse><remote_servers><pair>" + shards + "</pair></remote_servers></clickhouse>"} {
			stacktest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		e, err := engine.Start(t.Context(), dir, addr)
		stacktest.Must(t, err)
		t.Cleanup(e.Stop)
		url = e.URL
	}
	store, err := sink.Open(sink.Options{URL: url, Cluster: "pair"})
	stacktest.Must(t, err)
	defer store.Close()
	stacktest.Must(t, store.Migrate(t.Context()))
	buckets := fmt.Sprintf("FROM (SELECT %d + 5 * number AS at FROM numbers(60))", epoch.Add(noon).Unix())
	for _, sql := range []string{
		`INSERT INTO call_versions (grain, bucket, version, source, server, tenant, method, category, disposition, owner, sure, calls, seen, rated)
			SELECT 5, at, 1, 'edge', 'crm', 'a', 'tools/call', 'payment_required', 'fatal', 'operator', true, 1, 1, 1 `,
		"INSERT INTO source_versions (grain, bucket, version, source, last_seen) SELECT 5, at, 1, 'edge', at ",
		"INSERT INTO commits (grain, bucket, version, committed) SELECT 5, at, 1, 0 ",
	} {
		stacktest.Must(t, store.Conn.Exec(store.Pinned(t.Context()), sql+buckets))
	}

	now, e := epoch.Add(noon+5*minute), alerts.NewEvaluator(store.Conn, nil, &alerts.Config{}, "http://ui")
	for _, rule := range []string{payment, "PaymentRequiredStreak", "ErrorBudgetFastBurn"} {
		stacktest.Must(t, e.Check(t.Context(), alerts.Find(rule), now))
	}
	stacktest.Must(t, e.Record(t.Context(), true, now))
	if episodes, err := alerts.History(t.Context(), store.Conn, query.Scope{Names: map[string][]string{"source": {"edge"}}}); len(episodes) != 3 {
		t.Errorf("the source has the alerts %v: %v", episodes, err)
	}
	const want = "ErrorBudgetFastBurn  60\nPaymentRequiredSpike a 60\nPaymentRequiredStreak a 60"
	if got := stacktest.Rows(t, store, "SELECT name, tenant, left(description, 2) FROM alerts(since = now(), until = now()) ORDER BY name"); got != want {
		t.Errorf("the history is\n%s\nwant\n%s", got, want)
	}
}
