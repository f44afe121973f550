// Package linear is multinomial logistic regression on sparse yes-or-no features.
// The same samples always give the same model.
package linear

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	epochs = 10
	rate   = 3
)

// A Sample is the features of one text, each once, and its class.
type Sample struct {
	Features []uint32
	Class    int
}

// A Model is safe for concurrent use.
type Model struct {
	classes int
	rows    map[uint32]int // by feature: where its weights start
	weights []float32
}

// Train fits a model by stochastic gradient descent. Stopping early is what keeps its weights small.
func Train(samples []Sample, classes int) *Model {
	m := &Model{classes: classes, rows: map[uint32]int{}}
	rows, order := make([][]int, len(samples)), make([]int, len(samples))
	for i, s := range samples {
		order[i], rows[i] = i, make([]int, len(s.Features))
		for j, feature := range s.Features {
			row, known := m.rows[feature]
			if !known {
				row = len(m.rows) * classes
				m.rows[feature] = row
			}
			rows[i][j] = row
		}
	}
	m.weights = make([]float32, len(m.rows)*classes)
	random, errors := rand.New(rand.NewPCG(1, 1)), make([]float32, classes) //nolint:gosec // a fixed order, not a secret
	for range epochs {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, i := range order {
			clear(errors)
			scale := scaleFor(len(rows[i]))
			for _, row := range rows[i] {
				addScaled(errors, m.weights[row:], scale)
			}
			Softmax(errors)
			errors[samples[i].Class]--
			for _, row := range rows[i] {
				addScaled(m.weights[row:row+classes], errors, -rate*scale)
			}
		}
	}
	return m
}

// Scores appends the log-odds of each class. Features that the model never saw
// bring them all nearer to zero, so that strange text gets no confident answer.
func (m *Model) Scores(dst []float32, features []uint32) []float32 {
	dst = append(dst, make([]float32, m.classes)...)
	scale := scaleFor(len(features))
	for _, feature := range features {
		if row, known := m.rows[feature]; known {
			addScaled(dst[len(dst)-m.classes:], m.weights[row:], scale)
		}
	}
	return dst
}

func scaleFor(features int) float32 { return float32(1 / math.Sqrt(float64(features))) }

func addScaled(sum, terms []float32, scale float32) {
	for i, term := range terms[:len(sum)] {
		sum[i] += float32(term * scale) // the conversion forbids a fused multiply-add, which rounds differently
	}
}

// Softmax turns log-odds into probabilities, in place.
func Softmax(scores []float32) {
	var total float32
	most := slices.Max(scores)
	for i, score := range scores {
		scores[i] = float32(math.Exp(float64(score - most)))
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
}
