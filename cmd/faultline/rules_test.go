package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestRulesTestReportsEachExampleByLine(t *testing.T) {
	f := func(rules string, wants ...string) {
		t.Helper()
		var out strings.Builder
		err := (&rulesTestCmd{File: writeRules(t, rules)}).run(&out)
		got := fmt.Sprintf("%serror: %v", &out, err)
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("no %q in\n%s", want, got)
			}
		}
	}
	f("rules:\n- {text: jam, category: busy, examples: paper jam}\n- {status: 418, owner: operator}\n",
		"ok: rules 2, examples passed 1, rules with no example 1", "error: <nil>")
	f(`rules:
  - {name: early, text: paper, category: not_found}
  - name: jam
    text: jam
    category: busy
    examples:
      - traffic jam
      - paper jam
      - timed out
    counterexamples: plum jam
`,
		`rules.yaml:8: rule "jam": the rule matches, but "early" (line 2) wins with not_found`,
		`rules.yaml:9: rule "jam": the rule does not match; the verdict is timeout`,
		`rules.yaml:10: rule "jam": the rule matches this counterexample`,
		"error: 3 of 4 examples failed")
	f("rules:\n- {text: jam, category: bussy}\n", `rules.yaml: line 2: rule "bussy": there is no category`)
	f("", "has no rules")
}
