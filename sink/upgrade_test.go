package sink_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/engine"
)

// Each folder of testdata was written by a release, and never changes. schema-2 is commit 7473420's.
//
// data.tar.gz is its data directory, without passwords. It has settled and sampled calls,
// a bucket that is only marked, and a queue of new calls, resends and a late inner hop.
// stored.txt is what that release answered to views.sql, and drained.txt what it
// answered once it had worked off the queue.
func TestTheDataOfEachReleaseOpensWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts an engine")
	}
	t.Parallel()
	archives, _ := filepath.Glob("testdata/*/data.tar.gz")
	if len(archives) == 0 {
		t.Fatal("no release has left any data")
	}
	for _, archive := range archives {
		release, dir := filepath.Dir(archive), t.TempDir()
		unpack(t, archive, dir)
		e, err := engine.Start(t.Context(), pipeline.ClickHouseDir(dir), "")
		stacktest.Must(t, err)
		t.Cleanup(e.Stop)
		store, err := sink.Open(sink.Options{URL: e.URL})
		stacktest.Must(t, err)
		defer store.Close()

		stacktest.Must(t, store.Migrate(t.Context()))
		wantViews(t, store, release, "stored.txt")

		stacktest.Start(t, func(o *server.Options) { o.DataDir, o.ClickHouse.URL = dir, e.URL }).Settle()
		wantViews(t, store, release, "drained.txt")
		all, err := query.SummarizeAll(t.Context(), store.Conn, query.Scope{})
		stacktest.Must(t, err)
		if reasons := all.UnjudgedReasons; reasons["earlier_release"] == 0 || reasons[query.NoDetail] > 0 {
			t.Errorf("its failures are unjudged for these reasons: %v", reasons)
		}
		// Some of these failures were settled then, and some now.
		const ids = "SELECT uniqExact(fingerprint), uniqExact(problem) FROM " + details + " WHERE server = 'crm' AND category = 'not_found'"
		if got := stacktest.Rows(t, store, ids); got != "2 1" {
			t.Errorf("one problem has these numbers of fingerprints and ids: %s", got)
		}
	}
}

func wantViews(t *testing.T, store *sink.Store, release, answers string) {
	t.Helper()
	lines := func(name string) []string {
		text, err := os.ReadFile(filepath.Join(release, name))
		stacktest.Must(t, err)
		return strings.Split(strings.TrimSpace(string(text)), "\n")
	}
	var got []string
	for _, sql := range lines("views.sql") {
		got = append(got, strings.Split(stacktest.Rows(t, store, sql), "\n")...)
	}
	if want := lines(answers); !slices.Equal(got, want) {
		t.Errorf("%s: got\n%s\nwant\n%s", answers, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func unpack(t *testing.T, archive, dir string) {
	t.Helper()
	file, err := os.Open(archive)
	stacktest.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	stacktest.Must(t, err)
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		stacktest.Must(t, err)
		switch path := filepath.Join(dir, entry.Name); entry.Typeflag {
		case tar.TypeDir:
			stacktest.Must(t, os.MkdirAll(path, 0o700))
		case tar.TypeSymlink:
			stacktest.Must(t, os.Symlink(entry.Linkname, path))
		default:
			content, err := io.ReadAll(entries)
			stacktest.Must(t, errors.Join(err, os.WriteFile(path, content, 0o600)))
		}
	}
}
