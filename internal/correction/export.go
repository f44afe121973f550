package correction

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/classify"
)

// An exportedRule is the part of classify.Rule that a correction needs, without the empty keys.
type exportedRule struct {
	Name        string               `yaml:"name"`
	Server      string               `yaml:"server,omitempty"`
	Text        string               `yaml:"text,omitempty"`
	Status      int                  `yaml:"status,omitempty"`
	Category    classify.Category    `yaml:"category,omitempty"`
	Disposition classify.Disposition `yaml:"disposition,omitempty"`
	Owner       classify.Owner       `yaml:"owner,omitempty"`
	Hint        string               `yaml:"hint,omitempty"`
}

// WriteRules writes the corrections in force as the rules section of a configuration file.
func (b *Book) WriteRules(w io.Writer) error {
	text := "# Faultline's corrections, as rules. A rule can match more than its problem, so read each before you use it.\n"
	var rules []exportedRule
	for _, c := range b.InForce() {
		if persons, _ := b.For(c.Problem); c.ByModel && (persons != nil || !MayAnswer(c.Category)) {
			continue
		}
		if rule, ok := b.ruleFor(c); ok {
			rules = append(rules, rule)
		} else {
			text += fmt.Sprintf("# Problem %s is left out: no example of it is kept, or no words or status tell it from others.\n", c.Problem)
		}
	}
	// The first rule that matches wins, so the narrower come first.
	slices.SortStableFunc(rules, func(a, b exportedRule) int { return cmp.Or(len(b.Server)-len(a.Server), len(b.Text)-len(a.Text)) })
	if _, err := io.WriteString(w, text); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return encoder.Encode(map[string][]exportedRule{"rules": rules})
}

var (
	masks = regexp.MustCompile(`<\w+>|\[redacted\]`)
	// Anything else in a template could be taken for the syntax of a phrase.
	wordRuns = regexp.MustCompile(`\pL[\pL\pN]*( \pL[\pL\pN]*)*`)
)

// ruleFor returns the narrowest rule that is seen to match the correction's example.
func (b *Book) ruleFor(c *Correction) (exportedRule, bool) {
	if c.example == nil {
		return exportedRule{}, false
	}
	v := b.Classifier.Classify(*c.example)
	rule := exportedRule{
		Name: fmt.Sprintf("problem %s, by %s on %s", c.Problem, c.Author, c.Time.UTC().Format(time.DateOnly)), Server: c.Server, Status: v.Status,
		Category: c.Category, Disposition: c.Disposition, Owner: c.Owner, Hint: c.Hint,
	}
	if v.Message == "" {
		return rule, v.Status != 0
	}
	runs := wordRuns.FindAllString(strings.ToLower(masks.ReplaceAllString(v.Template, "#")), 4)
	phrases := []string{strings.Join(runs, " ... ")}
	for _, phrase := range append(phrases, slices.SortedStableFunc(slices.Values(runs), func(a, b string) int { return len(b) - len(a) })...) {
		const mark = "the rule matched"
		probe, err := classify.New(classify.Config{Rules: []classify.Rule{{Text: []string{phrase}, Hint: mark}}})
		if err == nil && probe.Classify(*c.example).Hint == mark {
			rule.Text = phrase
			return rule, true
		}
	}
	return rule, false
}
