package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func writeRules(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func runClassify(c classifyCmd, input string) (stdout, stderr string, err error) {
	var out, problems strings.Builder
	c.Files = []string{"-"}
	err = c.run(context.Background(), strings.NewReader(input), &out, &problems)
	return out.String(), problems.String(), err
}

func TestClassifyPrintsRedactedVerdictsInOrder(t *testing.T) {
	got, _, err := runClassify(classifyCmd{Format: "text"}, `{"http_status": 200}
{"error": "HTTP 429 for kim@example.com: retry in 20s"}`)
	want := `1. ok
2. rate_limited (retryable; action: wait; owner: account)
   confidence   9x%, sure
   message      HTTP 429 for [redacted]: retry in 20s
   hint         Wait 20s, then retry.
   status       429
   retry after  20 s
`
	if err != nil || regexp.MustCompile(`9\d%`).ReplaceAllString(got, "9x%") != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestClassifyKeepsALineOfJSONForABadEvent(t *testing.T) {
	got, problems, err := runClassify(classifyCmd{Format: "json"}, "{\"tool\": \"a\"}\n{\"http_status\": 402}\n")
	lines := strings.Split(strings.TrimSpace(got), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], `{"error":`) || !strings.HasPrefix(lines[1], `{"category":"payment_required",`) {
		t.Errorf("got\n%s", got)
	}
	if err == nil || err.Error() != "1 of 2 events could not be read" || !strings.Contains(problems, "line 1") {
		t.Errorf("got %v and %q", err, problems)
	}
}

func TestClassifyExplainsWithTheUsersRules(t *testing.T) {
	config := writeRules(t, "rules:\n  - {name: purse, text: purse .. empty, category: payment_required}\n")
	input := `{"isError": true, "content": [{"type": "text", "text": "The purse is empty"}]}`
	for format, wants := range map[string][]string{
		"text": {"layers       tool_result\n", `won          payment_required 100: purse (line 2) on "purse is empty"`},
		"json": {`"layers":["tool_result"]`, `{"name":"purse","source":"line 2",`},
	} {
		got, _, err := runClassify(classifyCmd{Format: format, Explain: true, Config: config}, input)
		for _, want := range wants {
			if err != nil || !strings.Contains(got, want) {
				t.Errorf("got %v and no %q in\n%s", err, want, got)
			}
		}
	}
}

func TestClassifyGivesTheRunnerUpWhenItIsNotSure(t *testing.T) {
	got, _, err := runClassify(classifyCmd{Format: "text"}, `{"error": "Nobody goes by that nickname"}`)
	if err != nil || !strings.Contains(got, "%, not sure: it may be ") {
		t.Errorf("got %v and\n%s", err, got)
	}
}
