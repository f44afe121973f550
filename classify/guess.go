package classify

import (
	"embed"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify/linear"
)

// lessons has a file for each category, with one error a line.
//
//go:embed lessons
var lessons embed.FS

const (
	// The model is heard only where the best rule scores less: on single words and catch-all statuses.
	confidentScore = 44
	// Fewer words than this, apart from values, are too little to go on.
	leastWords = 3
	// A weak rule still counts, by this many log-odds for each point of its score.
	oddsPerPoint = 0.05
	// A guess needs one probability for its category, and a higher one for its disposition, since a swap costs most.
	leastForCategory, leastForDisposition = 0.4, 0.8
	// It needs more to call fatal what a firm rule, such as a status, calls retryable, or the reverse.
	firmScore, leastForReversal = 34, 0.9
)

// A guess is the model's answer. The zero guess abstains.
type guess struct {
	category    Category
	probability float32
}

// guess asks the model, unless the winning rule is confident, a vendor's or a user's.
func (c *Classifier) guess(t *trial, winner int32, tool string) guess {
	ruled := Unknown
	if winner >= 0 {
		r := &c.rules[winner]
		if r.file == "" || r.Vendor != "" || t.marks[winner].score >= confidentScore {
			return guess{}
		}
		ruled = r.Category
	}
	features := c.features(t, tool)
	if len(features) == 0 {
		return guess{}
	}
	t.odds = c.model().Scores(t.odds[:0], features)
	for class := range taxonomy {
		var best float32
		for _, i := range t.matched {
			if c.rules[i].Category == taxonomy[class].category {
				best = max(best, t.marks[i].score)
			}
		}
		t.odds[class] += float32(best * oddsPerPoint)
	}
	linear.Softmax(t.odds)
	probability := slices.Max(t.odds)
	likeliest := &taxonomy[slices.Index(t.odds, probability)]
	var alike float32
	for class := range taxonomy {
		if taxonomy[class].disposition == likeliest.disposition {
			alike += t.odds[class]
		}
	}
	// A benign verdict takes a failure out of every rate, which is more than a guess may do.
	isActionable := likeliest.disposition == Retryable || likeliest.disposition == Fatal
	if !isActionable || likeliest.category == ruled || probability < leastForCategory || alike < leastForDisposition {
		return guess{}
	}
	if winner >= 0 && t.marks[winner].score >= firmScore && likeliest.disposition != ruled.Disposition() && probability < leastForReversal {
		return guess{}
	}
	return guess{likeliest.category, probability}
}

// features reads the passages again, which spares the work where a rule is confident.
// It leaves out asides, which may be what the caller sent.
func (c *Classifier) features(t *trial, tool string) []uint32 {
	t.features = t.features[:0]
	words := 0
	for i := range t.passages {
		if p := &t.passages[i]; !p.vacuous && (p.role == roleMessage || p.role == roleCode) {
			c.read(t, p, tool)
			t.features = c.phrases.AppendFeatures(t.features, &t.text)
			words += t.text.Words()
		}
	}
	if words < leastWords {
		return nil
	}
	slices.Sort(t.features)
	return slices.Compact(t.features)
}

// train fits the model to the lessons and to the built-in rules' examples.
func (c *Classifier) train() *linear.Model {
	var samples []linear.Sample
	var t trial
	for class := range taxonomy {
		for _, text := range c.lessonsFor(taxonomy[class].category) {
			t.unwrap(&Evidence{Error: text}, c.units)
			if features := c.features(&t, ""); len(features) > 0 {
				samples = append(samples, linear.Sample{Features: slices.Clone(features), Class: class})
			}
		}
	}
	return linear.Train(samples, len(taxonomy))
}

func (c *Classifier) lessonsFor(category Category) []string {
	content, _ := lessons.ReadFile("lessons/" + string(category) + ".txt") // words alone never show a handshake, so it has no file
	texts := slices.Collect(strings.Lines(string(content)))
	for i := range c.rules {
		r := &c.rules[i]
		if r.file != "" && r.Category == category && r.Vendor == "" && len(r.Status)+len(r.RPCCode)+len(r.Method)+len(r.When) == 0 {
			for _, example := range r.Examples {
				texts = append(texts, example.Error)
			}
		}
	}
	return texts
}
