package classify

import (
	"cmp"
	"math"
	"slices"
)

// An Explanation is a verdict with the reasons for it.
type Explanation struct {
	Verdict Verdict `json:"-"`
	// Layers are the envelopes that were unwrapped, outermost first.
	Layers []string `json:"layers,omitempty"`
	// Passages are the messages and codes that were found inside them.
	Passages []Passage `json:"passages,omitempty"`
	// Signals are the other facts, by the names that rules use under "when".
	Signals []string `json:"signals,omitempty"`
	// Rules are those that matched: the winner first, then by score.
	Rules []RuleMatch `json:"rules,omitempty"`
	// Probability is the verdict's confidence, if the model decided.
	Probability float64 `json:"probability,omitempty"`
}

// A Passage is a piece of evidence. Its role is message, code, aside or class.
type Passage struct {
	Role string `json:"role"`
	Text string `json:"text"`
}

// A RuleMatch is a rule that matched a failure.
type RuleMatch struct {
	Name string `json:"name"`
	// Source is the file and line of a built-in rule, or the line of a user's.
	Source string `json:"source"`
	// Category is empty for a rule that only amends the verdict.
	Category Category `json:"category,omitempty"`
	Score    float64  `json:"score"`
	// Words are what its phrase or code matched.
	Words string `json:"words,omitempty"`
	Won   bool   `json:"won,omitempty"`

	rule int32
}

// Explain is Classify with its reasons.
func (c *Classifier) Explain(e Evidence) Explanation {
	if e.Succeeded() {
		return Explanation{Verdict: c.Classify(e)}
	}
	var x Explanation
	if isEventStream(e.Response) {
		x.Layers = []string{"sse"}
	}
	e = e.bounded()
	t := c.trials.Get().(*trial)
	defer c.trials.Put(t)
	v, winner := c.verdict(t, &e)
	x.Verdict, x.Layers = v, append(x.Layers, t.envelopes...)
	if v.Guessed {
		x.Probability = v.Confidence
	}
	for _, p := range t.passages {
		x.Passages = append(x.Passages, Passage{[]string{"message", "code", "aside", "class"}[p.role], tidy(p.text)})
	}
	x.Signals = t.signals.names()
	for _, i := range t.matched {
		r, m := &c.rules[i], t.marks[i]
		if r.Category == "" && !r.amends(x.Verdict.Category) {
			continue
		}
		match := RuleMatch{Name: r.title(), Source: r.source(), Category: r.Category, Won: i == winner, rule: i}
		if r.Category != "" && r.outright {
			match.Score = maxWeight
		} else if r.Category != "" {
			match.Score = math.Round(float64(m.score)*10) / 10
		}
		if r.hasWording() {
			match.Words = tidy(t.passages[m.passage].text[m.start:m.end])
		}
		x.Rules = append(x.Rules, match)
	}
	slices.SortStableFunc(x.Rules, func(a, b RuleMatch) int { return cmp.Compare(b.rank(), a.rank()) })
	return x
}

func (m RuleMatch) rank() float64 {
	if m.Won {
		return math.Inf(1)
	}
	return m.Score
}
