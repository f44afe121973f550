package model

import (
	"math"
	"testing"
)

// In these tests, classes 0 and 1 are retryable, 2 is fatal and 3 is benign.
var sides = [Classes]Side{retryable, retryable, fatal, benign}

func oddsOf(byClass map[int]float32) (odds [Classes]float32) {
	for class, value := range byClass {
		odds[class] = value
	}
	return odds
}

func TestWhenAGuessStands(t *testing.T) {
	m := Model{Sides: sides, Choice: [choiceSize]float32{1}}
	f := func(why string, c Case, odds map[int]float32, want int) {
		t.Helper()
		if got := m.Weigh(&c, new(oddsOf(odds))); got.Class != want || got.RunnerUp == want {
			t.Errorf("%s: got %+v, want class %d", why, got, want)
		}
	}
	f("a clear lead", Case{Words: 5, Ruled: 0}, map[int]float32{0: 7, 2: 8}, 2)
	f("a strong rule", Case{Words: 5, Ruled: 0, Scores: [Classes]float32{strongScore}}, map[int]float32{0: 7, 2: 8}, 0)
	f("a firm rule", Case{Words: 5, Ruled: 0, Firm: true}, map[int]float32{2: 20}, 0)
	f("a benign guess", Case{Words: 5, Ruled: Unknown}, map[int]float32{3: 20}, Unknown)
	f("a small share", Case{Words: 5, Ruled: Unknown}, map[int]float32{0: 1}, Unknown)
	f("empty words beside a status", Case{Words: 5, Ruled: 0, ByNumber: true}, map[int]float32{Unknown: 20}, 0)
	f("a toss-up of categories", Case{Words: 5, Ruled: 0}, map[int]float32{0: 8, 1: 8}, 0)
	f("a toss-up of dispositions", Case{Words: 5, Ruled: 0}, map[int]float32{0: 8, 2: 8}, Unknown)
	f("a toss-up that the error settles", Case{Words: 5, Ruled: 0, Stated: true}, map[int]float32{0: 8, 2: 8}, 0)
}

func TestConfidenceIsHowOftenSuchAnswersWereRight(t *testing.T) {
	trialOf := func(lead float32) Trial {
		return Trial{Case: Case{Words: 5}, Odds: oddsOf(map[int]float32{0: 8 + lead, 1: 8})}
	}
	rightByLead := map[float32]int{1: 65, 5: 95}
	var trials []Trial
	for lead, right := range rightByLead {
		for i := range 100 {
			trial := trialOf(lead)
			trial.Right[0], trial.Right[1] = i < right, i >= right
			trials = append(trials, trial)
		}
	}
	m := Model{Sides: sides}
	m.Fit(trials)
	for lead, right := range rightByLead {
		trial := trialOf(lead)
		if got := m.Weigh(&trial.Case, &trial.Odds); got.RunnerUp != 1 || math.Abs(float64(got.Confidence)*100-float64(right)) > 3 {
			t.Errorf("a lead of %v was right %d times in 100, and got %+v", lead, right, got)
		}
	}
}
