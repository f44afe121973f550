package linear

import (
	"slices"
	"testing"
)

var samples = []Sample{{[]uint32{1, 9}, 0}, {[]uint32{1, 8}, 0}, {[]uint32{2, 9}, 1}, {[]uint32{2, 8}, 1}, {[]uint32{3}, 2}}

func probabilities(features ...uint32) []float32 {
	scores := Train(samples, 3).Scores(nil, features)
	Softmax(scores)
	return scores
}

func TestItLearnsWhichFeaturesTell(t *testing.T) {
	if p := probabilities(1); p[0] < 0.8 {
		t.Errorf("a telling feature gave %v", p)
	}
	if p := probabilities(9); slices.Max(p) > 0.6 {
		t.Errorf("a feature that two classes share gave %v", p)
	}
}

func TestStrangeFeaturesLowerConfidence(t *testing.T) {
	if alone, diluted := probabilities(1), probabilities(1, 20, 21, 22); diluted[0] >= alone[0] {
		t.Errorf("%v alone, %v among unknown features", alone, diluted)
	}
}

func TestTrainingRepeats(t *testing.T) {
	if first, second := probabilities(1, 8), probabilities(1, 8); !slices.Equal(first, second) {
		t.Errorf("%v, then %v", first, second)
	}
}
