package linear

import (
	"bytes"
	"slices"
	"testing"
)

func features(ids ...uint32) []Feature {
	var all []Feature
	for _, id := range ids {
		all = append(all, Feature{id, 1})
	}
	return all
}

var even = []float32{0, 0, 0}

var samples = append(slices.Repeat([]Sample{
	{features(1, 9), even, 0}, {features(1, 8), even, 0}, {features(2, 9), even, 1}, {features(2, 8), even, 1},
	{features(3), []float32{3, 0, 0}, 2}, {features(4), []float32{0, 0, 9}, 2},
}, leastSamples), Sample{features(5), even, 2})

func probabilities(prior []float32, ids ...uint32) []float32 {
	odds := slices.Clone(prior)
	Load(Train(samples, 3), 3).Update(odds, features(ids...))
	Softmax(odds)
	return odds
}

func TestItLearnsWhichFeaturesTell(t *testing.T) {
	if p := probabilities(even, 1); p[0] < 0.8 {
		t.Errorf("a telling feature gave %v", p)
	}
	for id, why := range map[uint32]string{9: "two classes share", 5: "is rare", 77: "it never saw", 4: "adds nothing to the prior"} {
		if p := probabilities(even, id); slices.Max(p) > 0.6 {
			t.Errorf("a feature that %s gave %v", why, p)
		}
	}
}

func TestItLearnsWhereThePriorIsWrong(t *testing.T) {
	if p := probabilities([]float32{3, 0, 0}, 3); p[2] < 0.8 {
		t.Errorf("got %v", p)
	}
}

func TestTrainingRepeats(t *testing.T) {
	if !bytes.Equal(Train(samples, 3), Train(samples, 3)) {
		t.Error("two runs gave different weights")
	}
}
