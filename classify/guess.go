package classify

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"sync"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
	"github.com/mcp-faultline/faultline/classify/internal/model"
)

// The program in internal/train writes these.
var (
	//go:embed model/weights.bin
	weights []byte
	//go:embed model/calibration.json
	calibration []byte
)

var trained = sync.OnceValues(func() (*model.Model, error) {
	m := &model.Model{Words: linear.Load(weights), Sides: model.SidesOf(Categories(), Category.Disposition)}
	return m, json.Unmarshal(calibration, m)
})

var upstreamClass = slices.Index(Categories(), UpstreamError)

const (
	// Each category has these log-odds for each point that its best rule scores.
	oddsPerPoint = 0.05
	// A rule is a feature too, so that the model learns what else its phrases turn out to mean.
	valuePerPoint = 0.004
)

// decide reads the evidence and gives v its category and confidence.
// It returns the rule that won, or -1 if none matched or the model overruled it.
func (c *Classifier) decide(v *Verdict, t *trial, e *Evidence) int32 {
	winner := c.weigh(t, e)
	if winner >= 0 && c.rules[winner].isUsers() {
		v.Category, v.Confidence = c.rules[winner].Category, 1
		return winner
	}
	t.buffer = t.AppendKey(t.buffer[:0])
	for _, id := range t.features {
		t.buffer = binary.LittleEndian.AppendUint32(t.buffer, id)
	}
	answer := t.answers.Get(t.buffer, func() model.Answer {
		t.addWording()
		return c.model.Decide(&t.Case)
	})
	// Rounded down, so that the figure shown is on the same side of SureFrom, and never claims certainty.
	v.Category, v.Confidence = taxonomy[answer.Class].category, min(math.Floor(float64(answer.Confidence)*100), 99)/100
	if !v.Sure() {
		v.RunnerUp = taxonomy[answer.RunnerUp].category
	}
	if answer.Class != t.Ruled {
		v.Guessed = v.Category != Unknown
		return -1
	}
	return winner
}

// addWording completes t.Case.
func (t *trial) addWording() {
	slices.Sort(t.features)
	t.features = slices.Compact(t.features)
	// Words that the model never saw dilute the rest, so that strange text gets no confident answer.
	value := float32(1 / math.Sqrt(float64(len(t.features))))
	for _, id := range t.features {
		t.Wording = append(t.Wording, linear.Feature{ID: id, Value: value})
	}
}

// weigh matches the rules, sets t.Case from them, and returns the best rule or -1.
func (c *Classifier) weigh(t *trial, e *Evidence) int32 {
	c.judge(t, e)
	t.Case = model.Case{Wording: t.Wording[:0], Rules: t.Rules[:0], Words: t.words, Ruled: model.Unknown, Stated: t.stated() != ""}
	for _, i := range t.matched {
		if r, score := &c.rules[i], t.marks[i].score; r.Category != "" {
			t.Scores[r.class] = max(t.Scores[r.class], score*oddsPerPoint)
			t.Rules = append(t.Rules, linear.Feature{ID: r.feature, Value: score * valuePerPoint})
		}
	}
	// A service that refused a request did not fail, whoever passes its answer on.
	t.Barred[upstreamClass] = t.status/100 == 4 && t.status != http.StatusFailedDependency
	winner := c.winner(t)
	if winner >= 0 {
		r := &c.rules[winner]
		t.Ruled, t.ByNumber = r.class, !r.hasWording() && len(r.Status)+len(r.RPCCode) > 0
		t.Firm = r.isFirm || r.hasWording() && t.passages[t.marks[winner].passage].role == roleAside // which the model does not see
	}
	return winner
}

// isBeyondModel reports a rule that stands whatever the model would say: a user's, a benign one,
// and one that knows more of the call than the text that the model learnt from.
func (r *rule) isBeyondModel() bool {
	const fromText = signalNoStatus | signalStackTrace | signalFieldErrors
	return r.isUsers() || r.Category.Disposition() == Benign || r.Vendor != "" ||
		len(r.Method)+len(r.HTTPMethod)+len(r.Field) > 0 || r.required&^fromText != 0 ||
		len(r.Text)+len(r.With) > 0 && len(r.Status)+len(r.RPCCode) > 0
}

// Case returns what the model is told of a failure. It is for the trainer, and may change in any release.
func (c *Classifier) Case(e Evidence) model.Case {
	e = e.bounded()
	t := c.trials.Get().(*trial)
	defer c.trials.Put(t)
	c.weigh(t, &e)
	t.addWording()
	known := t.Case
	known.Wording, known.Rules = slices.Clone(t.Wording), slices.Clone(t.Rules)
	// Sums round differently in another order, and the rules' order is only that of their files.
	slices.SortFunc(known.Rules, func(a, b linear.Feature) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Value, b.Value)) })
	return known
}

// ExampleCases returns the examples of the rules that the model may overrule, each with its rule's
// category as Ruled. It is for the trainer, and may change in any release.
func (c *Classifier) ExampleCases() []model.Case {
	var cases []model.Case
	for i := range c.rules {
		r := &c.rules[i]
		for _, example := range r.Examples {
			if e, err := example.evidence(&r.Rule); err == nil && r.Category != "" && !r.isFirm {
				known := c.Case(e)
				known.Ruled = r.class
				cases = append(cases, known)
			}
		}
	}
	return cases
}
