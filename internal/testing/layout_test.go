package testing_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The stages meet only in the queue and in ClickHouse. Each may use classify, which is pure and
// uses nothing, and whatever in internal imports no stage. Imports count through any number of steps.
func TestNoStageImportsAnother(t *testing.T) {
	const module = "github.com/mcp-faultline/faultline/"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	mayImport := map[string][]string{
		"ingest":     {"ingest", "classify", "internal"},
		"classify":   {"classify"},
		"sink":       {"sink", "classify", "internal"},
		"dashboards": {"dashboards", "classify", "internal"},
	}
	folder := func(path string) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return first
	}
	checked := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		allowed, isStage := mayImport[folder(paths[0])]
		isSupport := strings.HasPrefix(paths[0], module+"internal/testing")
		for _, imported := range paths[1:] {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			checked[folder(paths[0])] = true
			if isStage && !slices.Contains(allowed, folder(imported)) || !isSupport && strings.HasPrefix(imported, module+"internal/testing") {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
	for stage := range mayImport {
		if !checked[stage] {
			t.Errorf("no import of %s was seen", stage)
		}
	}
}
