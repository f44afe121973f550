//go:build linux

package e2e

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/sink/engine"
)

// With no Docker to build it, the image is laid out in a directory, as its instructions say.
func TestTheImagesDefaultCommandStarts(t *testing.T) {
	if testing.Short() {
		t.Skip("this starts an engine")
	}
	t.Parallel()
	if !isolate(t) {
		return
	}
	dockerfile, err := os.ReadFile("../../../deploy/Dockerfile")
	must(t, err)
	instructions := func(start string) (rests []string) {
		for _, match := range regexp.MustCompile(`(?m)^`+start+`(.*)$`).FindAllSubmatch(dockerfile, -1) {
			rests = append(rests, string(match[1]))
		}
		if rests == nil {
			t.Fatalf("the Dockerfile has no %s", start)
		}
		return rests
	}
	library, err := engine.Library(t.Context())
	must(t, err)
	if version := instructions("ARG ENGINE_VERSION=")[0]; os.Getenv("CHDB_LIB_PATH") == "" && !strings.HasSuffix(filepath.Dir(library), "-"+version) {
		t.Errorf("the image holds the engine %s, and the tests run %s", version, library)
	}
	root := t.TempDir()
	engineDir := filepath.Join(root, instructions("COPY --from=engine /engine ")[0])
	must(t, errors.Join(os.MkdirAll(engineDir, 0o700), os.Symlink(library, filepath.Join(engineDir, "libchdb.so"))))

	// env -i: no npm, no home and no cache.
	args := []string{"env", "-i"}
	for _, variable := range instructions("ENV ") {
		args = append(args, strings.Replace(variable, "=/", "="+root+"/", 1))
	}
	command := strings.FieldsFunc(instructions("CMD ")[0], func(r rune) bool { return strings.ContainsRune(`[", ]`, r) })
	s := &serve{process: newProcess(t, slices.Concat(args, []string{binary}, command)...), ui: "http://127.0.0.1:4380"}
	t.Cleanup(s.killAll)
	s.up()
	if status, body := get(s.ui + "/api/v1/summary"); status != http.StatusOK {
		t.Errorf("the summary is %d %s", status, body)
	}
	if _, err := os.Stat(filepath.Join(root, instructions("VOLUME ")[0], "clickhouse")); err != nil {
		t.Errorf("the store is not on the volume: %v", err)
	}
}
