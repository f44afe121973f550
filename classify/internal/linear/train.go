package linear

import (
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// A Sample is one text and its class.
type Sample struct {
	// Features has each once.
	Features []Feature
	// Prior is the log-odds of each class before the features are heard. The model learns what it gets wrong.
	Prior []float32
	Class int
}

// A Schedule says how hard to fit.
type Schedule struct {
	Epochs int
	// Rate is the first epoch's learning rate, which then falls evenly.
	Rate float32
	// Decay pulls new weights towards zero each epoch, in proportion to the rate.
	Decay float32
	// A feature of fewer than LeastSamples is more likely chance than cause, and gets no weights.
	LeastSamples int
}

// Weights holds each feature's log-odds for each class.
type Weights map[uint32][]float32

// Train fits weights by stochastic gradient descent. The same samples give the same weights.
func Train(samples []Sample, classes int, schedule Schedule) Weights {
	weights := zeroWeights(samples, classes, schedule.LeastSamples)
	terms := make([][]term, len(samples))
	for i, s := range samples {
		terms[i] = weights.terms(s.Features)
	}
	random, errors := rand.New(rand.NewPCG(1, 1)), make([]float32, classes) //nolint:gosec // a fixed order, not a secret
	for epoch := range schedule.Epochs {
		rate := schedule.Rate * float32(schedule.Epochs-epoch) / float32(schedule.Epochs)
		for _, row := range weights {
			addScaled(row, row, -rate*schedule.Decay)
		}
		for _, i := range random.Perm(len(samples)) {
			copy(errors, samples[i].Prior)
			for _, t := range terms[i] {
				addScaled(errors, t.row, t.value)
			}
			Softmax(errors)
			errors[samples[i].Class]--
			for _, t := range terms[i] {
				addScaled(t.row, errors, -rate*t.value)
			}
		}
	}
	return weights
}

// A term is a feature whose weights have been looked up.
type term struct {
	row   []float32
	value float32
}

func (w Weights) terms(features []Feature) []term {
	terms := make([]term, 0, len(features))
	for _, f := range features {
		if row, known := w[f.ID]; known {
			terms = append(terms, term{row, f.Value})
		}
	}
	return terms
}

func zeroWeights(samples []Sample, classes, leastSamples int) Weights {
	counts, weights := map[uint32]int{}, Weights{}
	for _, s := range samples {
		for _, f := range s.Features {
			if counts[f.ID]++; counts[f.ID] == leastSamples {
				weights[f.ID] = make([]float32, classes)
			}
		}
	}
	return weights
}

func addScaled(sum, terms []float32, scale float32) {
	sum = sum[:len(terms)]
	for i, term := range terms {
		sum[i] += float32(term * scale) // the conversion forbids a fused multiply-add, which rounds differently
	}
}

// Plus returns the sum of two sets of weights.
func (w Weights) Plus(other Weights) Weights {
	sum := maps.Clone(w)
	for id, row := range other {
		sum[id] = slices.Clone(row)
		addScaled(sum[id], w[id], 1)
	}
	return sum
}

// leastWeight leaves out the many features that say next to nothing.
const leastWeight = 0.25

// Encode returns the weights as Load reads them.
func (w Weights) Encode() []byte {
	var encoded []byte
	for _, id := range slices.Sorted(maps.Keys(w)) {
		if max(slices.Max(w[id]), -slices.Min(w[id])) < leastWeight {
			continue
		}
		var row [rowBytes]byte
		binary.LittleEndian.PutUint32(row[:], id)
		for class, weight := range w[id] {
			row[idBytes+class] = byte(min(max(math.Round(float64(weight)/weightStep)+zeroByte, 0), math.MaxUint8))
		}
		encoded = append(encoded, row[:]...)
	}
	return encoded
}
