package linear

import (
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	epochs    = 30
	firstRate = 1.5
	// decay pulls weights towards zero each epoch, in proportion to the learning rate.
	decay = 0.015
	// A feature of fewer samples is more likely chance than cause, and most features are that rare.
	leastSamples = 5
)

// A Sample is one text and its class.
type Sample struct {
	// Features has each once.
	Features []Feature
	// Prior is the log-odds of each class before the features are heard. The model learns what it gets wrong.
	Prior []float32
	Class int
}

// Train fits weights for Load by stochastic gradient descent. The same samples give the same weights.
func Train(samples []Sample, classes int) []byte {
	weights := zeroWeights(samples, classes)
	random, errors := rand.New(rand.NewPCG(1, 1)), make([]float32, classes) //nolint:gosec // a fixed order, not a secret
	for epoch := range epochs {
		rate := firstRate * float32(epochs-epoch) / epochs
		for _, row := range weights {
			addScaled(row, row, -rate*decay)
		}
		for _, i := range random.Perm(len(samples)) {
			s := &samples[i]
			copy(errors, s.Prior)
			for _, f := range s.Features {
				addScaled(errors, weights[f.ID], f.Value)
			}
			Softmax(errors)
			errors[s.Class]--
			for _, f := range s.Features {
				addScaled(weights[f.ID], errors, -rate*f.Value)
			}
		}
	}
	return encode(weights)
}

func zeroWeights(samples []Sample, classes int) map[uint32][]float32 {
	counts, weights := map[uint32]int{}, map[uint32][]float32{}
	for _, s := range samples {
		for _, f := range s.Features {
			if counts[f.ID]++; counts[f.ID] == leastSamples {
				weights[f.ID] = make([]float32, classes)
			}
		}
	}
	return weights
}

// addScaled does nothing if either side is the missing row of a rare feature.
func addScaled(sum, terms []float32, scale float32) {
	for i := range min(len(sum), len(terms)) {
		sum[i] += terms[i] * scale
	}
}

func encode(weights map[uint32][]float32) []byte {
	var encoded []byte
	for _, id := range slices.Sorted(maps.Keys(weights)) {
		encoded = binary.LittleEndian.AppendUint32(encoded, id)
		for _, weight := range weights[id] {
			steps := min(max(math.Round(float64(weight)/weightStep), math.MinInt8), math.MaxInt8)
			encoded = append(encoded, byte(int8(steps))) //nolint:gosec // stored signed
		}
	}
	return encoded
}
