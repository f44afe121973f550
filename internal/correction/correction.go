// Package correction holds what an installation has been told about its failures: the
// user's rules, and corrections of single problems. Both are kept in ClickHouse, so
// every process goes by the same.
package correction

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/classify"
)

// A Change is what a correction says. What it leaves empty follows from the category.
type Change struct {
	Category    classify.Category    `json:"category,omitempty"`
	Disposition classify.Disposition `json:"disposition,omitempty"`
	Owner       classify.Owner       `json:"owner,omitempty"`
	Hint        string               `json:"hint,omitempty"`
	// Note says why. A model's is its reason.
	Note string `json:"note,omitempty"`
	// Author is a person's name, as they gave it, or a model's.
	Author string `json:"author"`
}

// A Correction replaces the verdict on a problem's failures, past and new.
type Correction struct {
	Problem string `json:"problem"`
	Server  string `json:"server"`
	Change
	// ByModel marks the answer of a language model, which a person's correction outranks.
	ByModel bool      `json:"by_model"`
	Time    time.Time `json:"time"`
	// Undone corrections have no effect. They are kept as history, and so that a model is not asked again.
	Undone bool `json:"undone,omitempty"`
	// Message is the template of the problem's example, and empty if none is kept.
	Message string `json:"message,omitempty"`

	example *classify.Evidence
}

// MaxTextBytes bounds a hint, a note and an author's name.
const MaxTextBytes = 1000

// Check says what is wrong with a change that came from outside.
func (c Change) Check() error {
	if c.Category == "" && c.Disposition == "" && c.Owner == "" && c.Hint == "" {
		return errors.New("the correction changes nothing; give it a category, disposition, owner or hint")
	}
	if longest := max(len(c.Hint), len(c.Note), len(c.Author)); longest > MaxTextBytes {
		return fmt.Errorf("a hint, a note or an author has %d bytes, and the limit is %d", longest, MaxTextBytes)
	}
	return cmp.Or(
		checkTerm("category", c.Category, func(c classify.Category) classify.Category { return c }),
		checkTerm("disposition", c.Disposition, classify.Category.Disposition),
		checkTerm("owner", c.Owner, classify.Category.Owner))
}

func checkTerm[Term ~string](what string, term Term, of func(classify.Category) Term) error {
	var terms []string
	for _, category := range classify.Categories() {
		if t := string(of(category)); !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	if term == "" || slices.Contains(terms, string(term)) {
		return nil
	}
	return fmt.Errorf("there is no %s %.40q; use one of %s", what, term, strings.Join(terms, ", "))
}

// An Author is the kind of author whose correction changed a verdict. The values are stored.
type Author string

// The kinds of author.
const (
	Nobody Author = ""
	Person Author = "person"
	Model  Author = "model"
)

// Decides reports whether a correction, which may be nil, settles the cause. One that only adds an owner or a hint does not.
func (c *Correction) Decides() bool { return c != nil && (c.Category != "" || c.Disposition != "") }

func (c *Correction) applyPersons(v *classify.Verdict) {
	if c.Category != "" {
		*v = v.As(c.Category)
	}
	if c.Disposition != "" && c.Disposition != v.Disposition {
		// The action and the hint follow as they would had the error said so itself.
		advised := classify.Verdict{Stated: c.Disposition, RetryAfterSeconds: v.RetryAfterSeconds}.As(v.Category)
		v.Disposition, v.Action, v.Hint = c.Disposition, advised.Action, advised.Hint
		if c.Disposition == classify.Fatal && v.Category.Disposition() != classify.Fatal {
			v.Action, v.Hint = classify.ActionInvestigate, "A retry will not help. Find the cause first."
		}
	}
	v.Owner, v.Hint = cmp.Or(c.Owner, v.Owner), cmp.Or(c.Hint, v.Hint)
}

// ApplyAnswer reports whether it took a model's answer. Error text can steer a model, so an
// answer only fills a doubt, and can never take a failure out of the rates.
func ApplyAnswer(v *classify.Verdict, answer classify.Category) bool {
	if !Doubtful(v) || !MayAnswer(answer) {
		return false
	}
	was := *v
	if *v = v.As(answer); was.Category == answer {
		v.Confidence, v.RunnerUp = was.Confidence, was.RunnerUp
		return true
	}
	// Nobody has measured how often this model is right, so the cause is likely, with no figure.
	if v.Confidence = 0; was.Category != classify.Unknown {
		v.RunnerUp = was.Category
	}
	return true
}

// Doubtful reports whether a model's answer may replace a verdict.
func Doubtful(v *classify.Verdict) bool {
	return !v.Settled && v.Disposition != classify.Benign && v.Category != classify.OK && (v.Category == classify.Unknown || !v.Sure())
}

// MayAnswer reports whether a model's answer of this category has any effect.
func MayAnswer(category classify.Category) bool {
	return slices.Contains(classify.Categories(), category) && category != classify.Unknown && category.Disposition() != classify.Benign
}
