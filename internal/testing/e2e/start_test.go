//go:build linux

package e2e

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
	"github.com/mcp-faultline/faultline/sink/engine"
)

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func TestOneDirectoryFromStartToRestart(t *testing.T) {
	parallel(t)
	s := newServe(t, filepath.Join(t.TempDir(), "new dir")).up()
	wantText(t, s.printed(), "OTEL_EXPORTER_OTLP_ENDPOINT="+s.ingest)

	second := newServe(t, s.dataDir).start()
	<-second.exited
	wantText(t, second.printed(), "in use by another faultline process")

	file := filepath.Join(t.TempDir(), "events.json")
	must(t, os.WriteFile(file, []byte("{\"http_status\":429}\n{\"http_status\":429}\n{nonsense}\n{\"http_status\":200}\n"), 0o600))
	for range 2 {
		output, err := run(t, nil, "send", "--url", s.ingest, file)
		if wantText(t, output, "events.json: line 3: not valid JSON", "3 accepted"); err == nil {
			t.Error("send succeeded, though a line was rejected")
		}
	}
	truth := workload.Truth{Calls: 3, Categories: stacktest.Causes{"rate_limited": 2}}
	s.wantCounts(truth)

	sql := func() {
		t.Helper()
		output, err := run(t, []string{"FAULTLINE_DATA_DIR=" + s.dataDir}, "sql", "SELECT 'a\tb', count() FROM failures(since = now() - 3600, until = now() + 60)")
		if err != nil || output != "a\\tb\t2\n" {
			t.Errorf("sql: %q, %v", output, err)
		}
	}
	sql()
	wantLockedEngine(t, s)
	s.signal(syscall.SIGINT)
	sql()
	s.up().wantCounts(truth)
}

func wantLockedEngine(t *testing.T, s *serve) {
	url, err := os.ReadFile(filepath.Join(s.dataDir, "clickhouse", "url"))
	must(t, err)
	credentials, addr, _ := strings.Cut(string(url), "@")
	engine := s.children()[0]
	// The engine's own port has the one user that needs no password.
	inner := "default@" + s.engineAddr()
	for _, query := range []string{"SELECT count() FROM faultline.observations", "SELECT * FROM file('users.xml', 'LineAsString')"} {
		for _, login := range []string{"default@" + addr, "faultline@" + addr, "reader:wrong@" + addr, inner} {
			if output, err := run(t, nil, "sql", "--clickhouse-url", "clickhouse://"+login, query); err == nil {
				t.Errorf("%s could read without a password: %s", login, output)
			}
		}
	}
	if get("http://" + addr); !alive(engine) {
		t.Error("a failed login ended the engine")
	}
	if password := credentials[strings.LastIndex(credentials, ":")+1:]; strings.Contains(arguments(engine)+s.printed(), password) {
		t.Error("the engine's password is in its arguments or the log")
	}
	_ = filepath.WalkDir(s.dataDir, func(path string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && info.Mode()&fs.ModeSymlink == 0 && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
		return nil
	})
}

func TestAStartKilledWhileFetchingTheEngine(t *testing.T) {
	parallel(t)
	library, err := engine.Library(t.Context())
	must(t, err)
	// This npm hands over a pipe, so that the test decides how much of the package arrives.
	dir := t.TempDir()
	pipe := filepath.Join(dir, "package.tgz")
	must(t, syscall.Mkfifo(pipe, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\n/bin/ln -s '"+pipe+"' . && echo package.tgz\n"), 0o700))
	deliver := func(limit int64, meanwhile func()) {
		out, err := os.OpenFile(pipe, os.O_WRONLY, 0)
		must(t, err)
		defer out.Close()
		in, err := os.Open(library)
		must(t, err)
		defer in.Close()
		info, err := in.Stat()
		must(t, err)
		zipped, _ := gzip.NewWriterLevel(out, gzip.NoCompression)
		archive := tar.NewWriter(zipped)
		must(t, archive.WriteHeader(&tar.Header{Name: "package/libchdb.so", Size: info.Size()}))
		_, err = io.Copy(archive, io.LimitReader(in, limit))
		must(t, errors.Join(err, zipped.Flush()))
		meanwhile()
	}
	s := newServe(t, t.TempDir())
	s.env = []string{"CHDB_LIB_PATH=", "XDG_CACHE_HOME=" + dir, "PATH=" + t.TempDir()}
	<-s.start().exited
	wantText(t, s.printed(), "install npm", "CHDB_LIB_PATH", "--clickhouse-url")

	s.env = append(s.env, "PATH="+dir)
	s.start()
	deliver(10<<20, s.kill)
	s.start()
	deliver(1<<40, func() { s.wantReady(200) })
	if leftovers, _ := filepath.Glob(filepath.Join(dir, "faultline", "*", "fetch-*")); len(leftovers) > 0 {
		t.Errorf("left behind: %v", leftovers)
	}
}
