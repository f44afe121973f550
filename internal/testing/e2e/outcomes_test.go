//go:build linux

package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func (s *serve) wantOutcomes(agents *workload.Agents) {
	s.t.Helper()
	eventually(s.t, func() string {
		time.Sleep(time.Second)
		got := strings.ReplaceAll(s.sql(workload.TruthSQL), "\t", " ")
		return unless(got == agents.Want(), "got", got, "want", agents.Want())
	})
}

func TestOutcomesAreExactThroughKills(t *testing.T) {
	parallel(t)
	storeDir := t.TempDir()
	store := newClickHouse(t, storeDir, freeAddr())
	wire := newTripwire(t, store.addr)
	s := startServe(t, "--clickhouse-url", strings.Replace(store.url, store.addr, wire.addr, 1))
	agents := workload.Simulate(*seed, time.Now().Add(-5*time.Hour), pick(5, 200))
	batches := agents.Batches(pick(2, 10))
	s.post(workload.Protobuf(batches[0]...))
	eventually(t, func() string {
		return unless(s.sql("SELECT count() FROM outcome_versions") != "0", "nothing is judged")
	})
	for _, batch := range batches[1:] {
		// After the first kill the settler has little left to do, so the next two hit the judge as a rule.
		for i, statement := range []string{"INSERT INTO outcome_versions", "INSERT INTO commits", "INSERT INTO marks"} {
			if wire.text.Store(&statement); i == 0 {
				s.post(workload.Protobuf(batch...))
			} else {
				s.start()
			}
			eventually(t, func() string { return unless(len(wire.tripped) > 0, "never saw", statement) })
			<-wire.tripped
			s.kill()
		}
		s.up()
	}
	s.wantOutcomes(agents)

	// Tables are compressed, so they are asked; the queue's files can be read.
	if found := s.sql(`SELECT countIf(position(toString(tuple(*)), 'private-') > 0) FROM merge(currentDatabase(), '^(observations|.*_versions)$')`); found != "0" {
		t.Errorf("%s rows hold an argument", found)
	}
	for _, dir := range []string{s.dataDir, storeDir} {
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("private-")) {
				t.Errorf("%s holds an argument", path)
			}
			return nil
		}))
	}
}
