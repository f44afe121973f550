package model

import (
	"math"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
)

// A Trial is a labelled case, with its odds by a linear model that was not trained on its project.
type Trial struct {
	Case
	Odds [Classes]float32
	// Right marks the classes that its label accepts.
	Right [Classes]bool
}

// Fit sets m's choice, and then its confidence, to what explains the trials best.
func (m *Model) Fit(trials []Trial) {
	questions := make([]question, len(trials))
	for i := range trials {
		t := &trials[i]
		questions[i].right = t.Right[:]
		for class := range Classes {
			traits := choiceTraits(&t.Case, &t.Odds, class)
			questions[i].options = append(questions[i].options, traits[:])
		}
	}
	fit(m.Choice[:], questions)
	for i := range trials {
		t := &trials[i]
		answer, share := m.choose(&t.Case, &t.Odds)
		traits, isRight := confidenceTraits(&t.Case, answer.Class, share), t.Right[answer.Class]
		questions[i] = question{[][]float32{traits[:], make([]float32, len(traits))}, []bool{isRight, !isRight}}
	}
	fit(m.Confidence[:], questions)
}

// A question has options, each described by its traits, of which some are right.
type question struct {
	options [][]float32
	right   []bool
}

// fit maximises the probability of the right options, which is logistic regression. Each weight has
// its own step, which grows while its slope keeps its sign (Rprop), so the traits' scales do not matter.
func fit(weights []float32, questions []question) {
	const (
		rounds, firstStep, longestStep = 200, 0.1, 1
		grow, shrink                   = 1.2, 0.5
	)
	clear(weights)
	steps, previous := make([]float64, len(weights)), make([]float64, len(weights))
	for i := range steps {
		steps[i] = firstStep
	}
	for range rounds {
		for i, slope := range slopes(weights, questions) {
			if slope*previous[i] > 0 {
				steps[i] = min(steps[i]*grow, longestStep)
			} else if slope*previous[i] < 0 {
				steps[i], slope = steps[i]*shrink, 0
			}
			if previous[i] = slope; slope != 0 {
				weights[i] -= float32(math.Copysign(steps[i], slope))
			}
		}
	}
	for i, weight := range weights {
		weights[i] = float32(math.Round(float64(weight)*1000) / 1000)
	}
}

// slopes returns the gradient of the loss.
func slopes(weights []float32, questions []question) []float64 {
	const pull = 0.5 // towards zero, which keeps finite the weight of a trait that was never wrong
	gradient := make([]float64, len(weights))
	for i, weight := range weights {
		gradient[i] = pull * float64(weight)
	}
	var shares []float32
	for _, q := range questions {
		shares = shares[:0]
		for _, traits := range q.options {
			shares = append(shares, dot(weights, traits))
		}
		linear.Softmax(shares)
		right := math.SmallestNonzeroFloat64
		for option, share := range shares {
			right += float64(share * one(q.right[option]))
		}
		for option, traits := range q.options {
			excess := float64(shares[option]) - float64(shares[option]*one(q.right[option]))/right
			for i, trait := range traits {
				gradient[i] += float64(excess * float64(trait))
			}
		}
	}
	return gradient
}
