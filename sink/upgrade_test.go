package sink_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
)

// testdata/stored/N holds what was written at schema version N: the tables' rows, and
// a queued message. Those files never change. A migration that alters a table, or
// a new queue format, adds a folder.
//
// The rows are a settled 429, a settled success, and a marked but unsettled 404. The
// message has the inner hop of that success, which saw a 402, and repeats the 429.
func TestAStoreOfEachVersionOpensWhole(t *testing.T) {
	var dir string
	for version := 1; version <= sink.LatestVersion(); version++ {
		if own := fmt.Sprint("testdata/stored/", version); exists(own) {
			dir = own
		}
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			rows, err := os.ReadFile(filepath.Join(dir, "rows.sql"))
			stacktest.Must(t, err)
			message, err := os.ReadFile(filepath.Join(dir, "queued.bin"))
			stacktest.Must(t, err)

			var old server.Options
			ingestOnly := stacktest.Start(t, func(o *server.Options) { o.Roles.Worker, o.Roles.UI, old = false, false, *o })
			stacktest.Must(t, ingestOnly.Queue.Publish(t.Context(), [][]byte{message}))
			ingestOnly.Stop()
			store, err := sink.Open(old.ClickHouse)
			stacktest.Must(t, err)
			defer store.Close()
			stacktest.Must(t, store.MigrateTo(t.Context(), version))
			for statement := range strings.Lines(string(rows)) {
				stacktest.Must(t, store.Conn.Exec(t.Context(), statement))
			}

			s := stacktest.Start(t, func(o *server.Options) { o.DataDir, o.ClickHouse = old.DataDir, old.ClickHouse })
			s.Want(query.Scope{}, 3, stacktest.Causes{"rate_limited": 1, "payment_required": 1, "not_found": 1})
			const want = "crm find acme ana Rate limit exceeded, retry in 17 seconds 17"
			if got := stacktest.Rows(t, s.Store, "SELECT server, tool, tenant, caller, message, retry_after_seconds FROM "+details+" WHERE category = 'rate_limited'"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
