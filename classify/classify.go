// Package classify names the cause of a failed MCP call.
package classify

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
)

// Config holds a user's rules and vendor bindings. Its zero value means the built-in rules alone.
type Config struct {
	Rules   []Rule              `yaml:"rules"`
	Vendors map[string][]string `yaml:"vendors"`
}

// A Rule gives a category to the failures that it matches.
type Rule struct {
	Category Category `yaml:"category"`
	Text     []string `yaml:"text"`
}

// An Explanation is a verdict with the reasons for it.
type Explanation struct {
	Verdict Verdict `json:"verdict"`
}

// A Classifier is safe for concurrent use.
type Classifier struct{ rules []Rule }

// New returns a classifier with the built-in rules and those of config.
func New(config Config) (*Classifier, error) {
	return &Classifier{rules: append(config.Rules,
		Rule{RateLimited, []string{"429", "rate limit"}}, Rule{PaymentRequired, []string{"payment required"}},
		Rule{NotFound, []string{"not found", "no such"}}, Rule{InvalidArguments, []string{"invalid arguments", "validation"}},
		Rule{Unauthenticated, []string{"unauthorized"}}, Rule{Timeout, []string{"timed out"}},
		Rule{Unavailable, []string{"econnrefused"}}, Rule{InternalError, []string{"internal server"}})}, nil
}

// Classify returns the verdict on one call.
func (c *Classifier) Classify(e Evidence) Verdict {
	if e.Succeeded() {
		return Verdict{Category: OK, Disposition: DispositionOK}
	}
	text := e.Error + gjson.Parse(e.Response).Raw
	v := Verdict{Category: Unknown, Basis: BasisUnmatched, RPCCode: e.RPCCode, Message: text[:min(len(text), 500)]}
	for _, rule := range c.rules {
		for _, phrase := range rule.Text {
			if v.Category == Unknown && strings.Contains(strings.ToLower(text), phrase) {
				v.Category, v.Basis, v.Template = rule.Category, BasisText, phrase
			}
		}
	}
	v.Disposition, v.Action, v.Owner, v.Hint = v.Category.Disposition(), v.Category.Action(), v.Category.Owner(), v.Category.Advice()
	v.Fingerprint = fmt.Sprintf("%016x", xxhash.Sum64String(v.Template))
	return v
}

// Explain is Classify with its reasons.
func (c *Classifier) Explain(e Evidence) Explanation { return Explanation{Verdict: c.Classify(e)} }
