//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// A killed process loses nothing that it wrote, synced or not. So this watches the system calls.
func TestBothStoresSyncWhatTheyAcknowledge(t *testing.T) {
	parallel(t)
	if _, err := exec.LookPath("strace"); err != nil {
		lacking(t, err)
	}
	trace := filepath.Join(t.TempDir(), "syncs")
	s := newServe(t, t.TempDir())
	// With -D it is the server that is our child, and strace ends when that does.
	s.args = append([]string{"strace", "-D", "-f", "--seccomp-bpf", "-qq", "-y", "-e", "trace=fsync,fdatasync", "-e", "signal=none", "-o", trace}, s.args...)
	s.up()
	syncs := func(path string) int {
		text, err := os.ReadFile(trace)
		must(t, err)
		return len(regexp.MustCompile(`sync\(\d+<[^>]*`+path+`>`).FindAll(text, -1))
	}

	bodies, truth := workload.Shape{Calls: 200, Failing: 0.5, End: time.Now(), Window: time.Second, Batch: 10, Tools: 3}.Bodies()
	for i, body := range bodies {
		const block = queue.ObservationsStream + `/msgs/\d+\.blk`
		before := syncs(block)
		if must(t, workload.Post(t.Context(), s.ingest+"/v1/traces", body)); syncs(block) == before {
			t.Fatalf("request %d was acknowledged before NATS had synced it", i)
		}
	}

	s.wantCounts(truth)
	written := s.sql("SELECT name, uuid FROM system.tables WHERE database = 'faultline' AND total_rows > 0 AND engine LIKE '%MergeTree'")
	s.signal(syscall.SIGTERM)
	wantText(t, written, "observations", "commits")
	for line := range strings.Lines(written) {
		table, uuid, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if part := uuid + `/tmp_insert_[^/>]+`; syncs(part+`/[^>]+\.bin`) == 0 || syncs(part) == 0 {
			t.Errorf("ClickHouse did not sync both the files and the directory of what was inserted into %s", table)
		}
	}
}
