package classify

import (
	_ "embed"
	"math"
	"slices"
	"sync"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
)

//go:generate go test -run TestTheModelLearntTodaysLessons -train .
//go:embed model/weights.bin
var weights []byte

var model = sync.OnceValue(func() *linear.Model { return linear.Load(weights, len(taxonomy)) })

// What the model starts from.
const (
	// Fewer words than this, apart from values, are too little to go on.
	leastWords = 3
	// Each category has these log-odds for each point that its best rule scores.
	oddsPerPoint = 0.05
	// A rule is a feature too, so that the model learns what else its phrases turn out to mean.
	valuePerPoint = 0.004
)

// The higher the winning rule scores, the more it takes to overrule it.
const (
	weakScore    = 32 // below it, the model may find that the words name no cause at all
	firmScore    = 44
	certainScore = 70 // from here on, the model is not asked

	leastForCategory    = 0.3
	leastForDisposition = 0.8 // of all the categories that share it, since a swap costs most
	leastAgainstFirm    = 0.7
	leastForReversal    = 0.9 // against a firm status, or a firm rule with another disposition
)

// A guess is the model's answer. The zero guess abstains.
type guess struct {
	category    Category
	probability float32
}

// guess asks the model for a second opinion, and abstains if that is the winning rule's too.
func (c *Classifier) guess(t *trial, winner int32) guess {
	ruled, score, isStatus := Unknown, float32(0), false
	if winner >= 0 {
		r, m := &c.rules[winner], &t.marks[winner]
		if r.isFinal || m.score >= certainScore || r.hasWording() && t.passages[m.passage].role == roleAside {
			return guess{}
		}
		ruled, score, isStatus = r.Category, m.score, !r.hasWording()
	}
	if t.words < leastWords {
		return guess{}
	}
	c.gather(t)
	model().Update(t.odds, t.features)
	likeliest := &taxonomy[slices.Index(t.odds, slices.Max(t.odds))]
	switch {
	case likeliest.category == ruled,
		likeliest.disposition == Benign,                                   // that would take a failure out of every rate
		likeliest.category == Unknown && (isStatus || score >= weakScore): // empty words take nothing from other evidence
		return guess{}
	}
	linear.Softmax(t.odds)
	least := float32(leastForCategory)
	if score >= firmScore {
		if least = leastAgainstFirm; isStatus || likeliest.disposition != ruled.Disposition() {
			least = leastForReversal
		}
	}
	if probability := slices.Max(t.odds); probability >= least && t.probabilityOf(likeliest.disposition) >= leastForDisposition {
		return guess{likeliest.category, probability}
	}
	return guess{}
}

func (t *trial) probabilityOf(d Disposition) (sum float32) {
	for class := range taxonomy {
		if taxonomy[class].disposition == d {
			sum += t.odds[class]
		}
	}
	return sum
}

// gather sets t.features and t.odds from the wording and from the rules that matched it.
func (c *Classifier) gather(t *trial) {
	slices.Sort(t.wording)
	t.wording = slices.Compact(t.wording)
	// Words that the model never saw dilute the rest, so that strange text gets no confident answer.
	value := float32(1 / math.Sqrt(float64(len(t.wording))))
	t.features = t.features[:0]
	for _, id := range t.wording {
		t.features = append(t.features, linear.Feature{ID: id, Value: value})
	}
	t.odds = append(t.odds[:0], make([]float32, len(taxonomy))...)
	for _, i := range t.matched {
		if r, score := &c.rules[i], t.marks[i].score; r.Category != "" {
			t.odds[r.class] = max(t.odds[r.class], score*oddsPerPoint)
			t.features = append(t.features, linear.Feature{ID: r.feature, Value: score * valuePerPoint})
		}
	}
}

// isBeyondModel reports a rule that stands whatever the model would say: a user's, a benign one,
// and one that knows more of the call than the text that the model learnt from.
func (r *rule) isBeyondModel() bool {
	const fromText = signalNoStatus | signalStackTrace | signalFieldErrors
	return r.isUsers() || r.Category.Disposition() == Benign || r.Vendor != "" ||
		len(r.Method)+len(r.HTTPMethod)+len(r.Field) > 0 || r.required&^fromText != 0 ||
		len(r.Text)+len(r.With) > 0 && len(r.Status)+len(r.RPCCode) > 0
}
