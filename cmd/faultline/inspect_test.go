package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInspect(t *testing.T) {
	log := filepath.Join(t.TempDir(), "gateway.log")
	err := os.WriteFile(log, []byte(`starting
level=info toolName=private-tool status=200 pod=a
level=info msg="mcp call" fn=private-tool
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	c := inspectCmd{Files: []string{log, "../../ingest/testdata/shapes/real-contextforge-default/input.jsonl.gz"}}
	if err := c.run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"NOT UNDERSTOOD", "ignored fn", "profiles: [", "the general reader", "tool from toolName", "http_status from status", "ignored pod",
		"MAY BE HIDDEN", "the profile contextforge", "refuses for the caller's role", "1 not understood",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, out.String())
		}
	}
	if strings.Contains(text, "private-tool") {
		t.Errorf("a value is in\n%s", out.String())
	}
}
