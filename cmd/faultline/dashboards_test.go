package main

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

// writtenTree runs faultline dashboards, and returns what it wrote.
func writtenTree(t *testing.T, args ...string) map[string]string {
	t.Helper()
	var c dashboardsCmd
	if _, err := kong.Must(&c).Parse(append(args, "--out", t.TempDir())); err != nil {
		t.Fatal(err)
	}
	if err := c.Run(); err != nil {
		t.Fatal(err)
	}
	return readTree(t, c.Out)
}

func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, path)
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestGrafanaFilesAreCurrent(t *testing.T) {
	written, committed := writtenTree(t), readTree(t, "../../deploy/grafana")
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(written)), maps.Keys(committed)) {
		if written[path] != committed[path] {
			t.Fatalf("deploy/grafana/%s is not what faultline dashboards writes; run go generate ./dashboards/...", path)
		}
	}
}

func TestDataSourceFollowsTheFlags(t *testing.T) {
	files := writtenTree(t, "--db-host", "ch.internal", "--db-port", "9440", "--db-tls", "--db-user", "007", "--db-name", "a$b", "--provisioning-dir", "/srv/grafana/")
	text := files["datasources/faultline.yaml"] + files["dashboards/faultline.yaml"]
	for _, want := range []string{
		"host: ch.internal", "port: 9440", "secure: true", `username: "007"`, "defaultDatabase: a$$b",
		"password: $FAULTLINE_GRAFANA_DB_PASSWORD", "path: /srv/grafana/dashboards/faultline\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
