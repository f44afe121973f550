package classify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// A phrase's label is its rule's index and the part of the rule that it is in.
// The negative labels mark phrases that state a fact.
const (
	partText = iota
	partWith
	partUnless
	partCount

	labelStatus       = -1
	labelWait         = -2
	labelImpliedWait  = -3
	labelDemand       = -4
	labelAttempt      = -5
	labelRetryable    = -6
	labelNotRetryable = -7
	labelDenial       = -8
)

// A rule is a Rule made ready to match.
type rule struct {
	Rule
	required, forbidden signal
	vendorServers       []string // the names bound to Vendor, besides those that hold it
	outright            bool
	isFirm              bool // the model may not overrule it
	class               int  // its category's place in the taxonomy
	feature             uint32
}

// New returns a classifier with the rules of config and the built-in ones.
// An error names the line of the rule at fault.
func New(config Config) (*Classifier, error) {
	book, err := builtIn()
	if err != nil {
		return nil, err
	}
	language := book.language
	language.Ideas = maps.Clone(language.Ideas)
	for name, wordings := range config.Ideas {
		language.Ideas[name] = slices.Concat(language.Ideas[name], wordings)
	}
	c := &Classifier{phrases: phrase.New(language), codes: map[string][]int32{}, byStatus: map[int][]int32{}, units: book.units}
	if c.model, err = trained(); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(config.Ideas)) {
		if _, err := c.phrases.Set("<" + name + ">"); err != nil {
			return nil, fmt.Errorf("ideas: %s: %w", name, err)
		}
	}
	rules := slices.Concat(config.Rules, book.rules)
	if err := checkVendors(config.Vendors, rules); err != nil {
		return nil, err
	}
	for _, r := range rules {
		if err := c.add(r, config.Vendors); err != nil {
			return nil, fmt.Errorf("%s: rule %q: %w", r.source(), r.title(), err)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(book.statements)) {
		if err := c.addPhrases(book.statements[label], label); err != nil {
			return nil, err
		}
	}
	if c.vacuous, err = c.phrases.Set("<vacuous>"); err != nil {
		return nil, err
	}
	if err := c.phrases.AddGlossary(book.glossary); err != nil {
		return nil, err
	}
	c.phrases.Finish()
	c.trials.New = func() any { return &trial{marks: make([]mark, len(c.rules))} }
	return c, nil
}

func checkVendors(bindings map[string][]string, rules []Rule) error {
	known := map[string]bool{}
	for _, r := range rules {
		if r.Vendor != "" {
			known[r.Vendor] = true
		}
	}
	for _, vendor := range slices.Sorted(maps.Keys(bindings)) {
		if !known[vendor] {
			return fmt.Errorf("vendors: no rule is for %q; the vendors are %s", vendor, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return nil
}

func (c *Classifier) add(written Rule, vendors map[string][]string) error {
	if err := written.validate(); err != nil {
		return err
	}
	index := int32(len(c.rules))
	r := rule{Rule: written, vendorServers: vendors[written.Vendor], outright: written.isUsers() && written.Weight == 0}
	for _, condition := range r.When {
		name, negated := strings.CutPrefix(condition, "not ")
		bit := slices.Index(signalNames, name)
		switch {
		case bit < 0:
			return fmt.Errorf("there is no signal %q; use one of %s", name, strings.Join(signalNames, ", "))
		case negated:
			r.forbidden |= 1 << bit
		default:
			r.required |= 1 << bit
		}
	}
	for _, code := range r.Code {
		key := string(appendKey(nil, code))
		if key == "" {
			return fmt.Errorf("code %q has no letter or digit", code)
		}
		c.codes[key] = append(c.codes[key], index)
	}
	if !r.hasWording() {
		for _, status := range slices.Compact(slices.Sorted(slices.Values(r.Status))) {
			c.byStatus[status] = append(c.byStatus[status], index)
		}
		if len(r.Status) == 0 {
			c.wordless = append(c.wordless, index)
		}
	}
	r.isFirm, r.class, r.feature = r.isBeyondModel(), r.Category.index(), phrase.Hash([]byte(string(r.Category)+r.Name))
	c.rules = append(c.rules, r)
	label := index * partCount
	return cmp.Or(c.addPhrases(r.Text, label+partText), c.addPhrases(r.With, label+partWith), c.addPhrases(r.Unless, label+partUnless))
}

func (c *Classifier) addPhrases(phrases []string, label int32) error {
	for _, p := range phrases {
		if err := c.phrases.Add(p, label); err != nil {
			return err
		}
	}
	return nil
}
