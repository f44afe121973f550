package main

import (
	"fmt"
	"io"
	"os"

	"github.com/mcp-faultline/faultline/internal/redact"
)

type rulesCmd struct {
	Test rulesTestCmd `cmd:"" help:"Check a file's rules and run their examples."`
}

func (*rulesCmd) Help() string {
	return `Your own rules go in the config file, and win over the built-in ones.

Example:

  faultline rules test faultline.yaml`
}

type rulesTestCmd struct {
	File string `arg:"" help:"YAML config file with rules."`
}

func (*rulesTestCmd) Help() string {
	return `Each example must match its rule and get the rule's category. No counterexample may match it.

Example:

  cat > faultline.yaml <<'END'
  rules:
    - category: payment_required
      text: purse .. empty
      examples: The purse is nearly empty
  END
  faultline rules test faultline.yaml`
}

func (c *rulesTestCmd) Run() error { return c.run(os.Stdout) }

func (c *rulesTestCmd) run(stdout io.Writer) error {
	settings, classifier, err := loadClassifier(c.File)
	if err != nil {
		return err
	}
	rules := settings.Classify.Rules
	if len(rules) == 0 {
		return fmt.Errorf("%s has no rules", c.File)
	}
	results, failed, untested := classifier.TestExamples(), 0, 0
	for _, result := range results {
		if result.Problem != "" {
			failed++
			fmt.Fprintf(stdout, "%s:%d: rule %q: %s\n", c.File, result.Line, result.Rule, redact.Text(result.Problem))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d examples failed", failed, len(results))
	}
	for _, rule := range rules {
		if len(rule.Examples) == 0 {
			untested++
		}
	}
	_, err = fmt.Fprintf(stdout, "ok: rules %d, examples passed %d, rules with no example %d\n", len(rules), len(results), untested)
	return err
}
