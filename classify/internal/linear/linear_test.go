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

var schedule = Schedule{Epochs: 30, Rate: 1.5, Decay: 0.015, LeastSamples: 5}

var even = []float32{0, 0, 0}

var samples = append(slices.Repeat([]Sample{
	{features(1, 9), even, 0}, {features(1, 8), even, 0}, {features(2, 9), even, 1}, {features(2, 8), even, 1},
	{features(3), []float32{3, 0, 0}, 2}, {features(4), []float32{0, 0, 9}, 2},
}, schedule.LeastSamples), Sample{features(5), even, 2})

func probabilities(prior []float32, ids ...uint32) []float32 {
	odds := slices.Clone(prior)
	Load(Train(samples, 3, schedule).Encode()).Update(odds, features(ids...))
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
	if !bytes.Equal(Train(samples, 3, schedule).Encode(), Train(samples, 3, schedule).Encode()) {
		t.Error("two runs gave different weights")
	}
}

func TestUpdateSumsManyRowsExactly(t *testing.T) {
	weights, want := Weights{}, make([]float32, 27)
	var all []Feature
	for id := range uint32(3 * mostRows) {
		f, row := Feature{id * 0x9e3779b1, float32(1 + id/600)}, make([]float32, len(want))
		for class := range row {
			row[class] = float32(10 - class*2/3)
			want[class] += row[class] * f.Value
		}
		weights[f.ID], all = row, append(all, f)
	}
	got := make([]float32, len(want))
	Load(weights.Encode()).Update(got, all)
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return max(a-b, b-a) < 0.01 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
