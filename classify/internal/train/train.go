package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/classify/internal/linear"
	"github.com/mcp-faultline/faultline/classify/internal/model"
)

const (
	folds = 10
	// A rule's example is the plain case, which the lessons' hard ones must not drown.
	exampleCopies = 8
)

// The lessons teach the language of errors. The real failures, which are few, then correct what those taught.
var (
	onLessons = linear.Schedule{Epochs: 12, Rate: 2, Decay: 0.06, LeastSamples: 8}
	onReal    = linear.Schedule{Epochs: 10, Rate: 1, Decay: 0.05, LeastSamples: 1}
)

type result struct {
	weights []byte
	model   *model.Model
	// answers has one for each labelled case, by a model that was fitted without its project.
	answers []model.Answer
}

func train(c *classify.Classifier, lessons []lesson, cases []labelled) result {
	taught := linear.Train(lessonSamples(c, lessons), model.Classes, onLessons)
	taughtModel := linear.Load(taught.Encode())
	trials, samples := make([]model.Trial, len(cases)), make([]linear.Sample, len(cases))
	projects, foldOf := projectsOf(cases), make([]int, len(cases))
	for i := range cases {
		l, t := &cases[i], &trials[i]
		t.Case = c.Case(l.Event.evidence())
		t.Familiar, t.Odds = !l.isUnread, t.Case.Odds(taughtModel)
		for class, category := range categories {
			t.Right[class] = l.accepts(category)
		}
		samples[i] = linear.Sample{Features: slices.Concat(t.Wording, t.Rules), Prior: slices.Clone(t.Odds[:]), Class: classOf(l.Want.Category)}
		foldOf[i] = slices.Index(projects, l.project()) % folds
	}
	for fold := range folds {
		corrections := linear.Load(linear.Train(without(fold, foldOf, samples), model.Classes, onReal).Encode())
		for i := range trials {
			if foldOf[i] == fold {
				corrections.Update(trials[i].Odds[:], samples[i].Features)
			}
		}
	}
	r := result{answers: make([]model.Answer, len(cases)), model: fitted(trials)}
	for fold := range folds {
		m := fitted(without(fold, foldOf, trials))
		for i, t := range trials {
			if t.Familiar = false; foldOf[i] == fold {
				r.answers[i] = m.Weigh(&t.Case, &t.Odds)
			}
		}
	}
	r.weights = taught.Plus(linear.Train(samples, model.Classes, onReal)).Encode()
	return r
}

func fitted(trials []model.Trial) *model.Model {
	m := &model.Model{Sides: model.SidesOf(categories, classify.Category.Disposition)}
	m.Fit(trials)
	return m
}

func without[T any](fold int, foldOf []int, all []T) []T {
	var rest []T
	for i, item := range all {
		if foldOf[i] != fold {
			rest = append(rest, item)
		}
	}
	return rest
}

// lessonSamples gives each lesson twice, with and without the rules that match it,
// since the rules know the lessons' wording better than they will know a stranger's.
func lessonSamples(c *classify.Classifier, lessons []lesson) []linear.Sample {
	var samples []linear.Sample
	add := func(known model.Case, class int) {
		samples = append(samples,
			linear.Sample{Features: slices.Concat(known.Wording, known.Rules), Prior: known.Scores[:], Class: class},
			linear.Sample{Features: known.Wording, Prior: make([]float32, model.Classes), Class: class})
	}
	for _, l := range slices.Concat(lessons, variationsOf(c, lessons)) {
		if known := c.Case(classify.Evidence{Error: l.text}); known.Words > 0 {
			add(known, classOf(l.category))
		}
	}
	examples := slices.DeleteFunc(c.ExampleCases(), func(known model.Case) bool { return known.Words == 0 })
	slices.SortStableFunc(examples, func(a, b model.Case) int { return cmp.Or(slices.Compare(idsOf(a), idsOf(b)), a.Ruled-b.Ruled) }) // whichever file holds the rule
	for _, known := range slices.Repeat(examples, exampleCopies) {
		add(known, known.Ruled)
	}
	return samples
}

func idsOf(known model.Case) []uint32 {
	ids := make([]uint32, len(known.Wording))
	for i, f := range known.Wording {
		ids[i] = f.ID
	}
	return ids
}

// digestOf sums up the lessons as the model reads them, apart from the rules that
// they match: a rule that changed since training is still heard, by its weight.
func digestOf(c *classify.Classifier, lessons []lesson) string {
	const stride = 16 // a change in how words are read shows in any sample of them
	sum := sha256.New()
	for i, l := range lessons {
		if fmt.Fprintln(sum, l); i%stride == 0 {
			fmt.Fprintln(sum, idsOf(c.Case(classify.Evidence{Error: l.text})))
		}
	}
	return fmt.Sprintf("%x\n", sum.Sum(nil))
}
