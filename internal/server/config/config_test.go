package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/internal/server/config"
)

func load(t *testing.T, text string) (config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "faultline.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load(path)
}

func TestEachStageGetsItsPart(t *testing.T) {
	const clean = "rules:\n  - {text: agog, category: busy}\nattributes:\n  tenant: [acme.org]\nsources:\n  edge: {sample_rate: 0.05}\nalerts:\n  external_url: https://faultline.test\n"
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n")} {
		c, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(len(c.Classify.Rules), c.Ingest.Attributes["tenant"], c.Ingest.Sources["edge"].SampleRate, " ", c.Alerts.ExternalURL)
		if want := "1 [acme.org] 0.05 https://faultline.test"; got != want || c.Modified.IsZero() {
			t.Errorf("got %q of %v, want %q", got, c.Modified, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	f := func(text, want string) {
		t.Helper()
		if _, err := load(t, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	f("", "<nil>")
	f("# nothing yet\n", "<nil>")
	f("sourcse: {}", "line 1: field sourcse not found")
	f("sources: {edge: {sample_rate: 5}}", "edge: sample_rate is 5")
	f("sources: {edge: {sample_rate: .nan}}", "sample_rate is NaN")
	f("sources: {edge: {count_by: logs}}", "want spans or log")
	f("attributes: {tennant: [a]}", `"tennant" is not one of`)
	f("attributes: {tenant: ['']}", "a name is empty")
	f("rules: [{txt: a}]", `no key "txt"`)
}
