// Package model weighs the rules that matched a failure against its wording, and says how sure it is.
//
// It has three parts. A linear model turns words into odds for each category. The choice, a dozen
// numbers, weighs those odds against the rules' scores. The confidence, a few more, turns the
// chosen category's share into the chance that it is right. The last two are fitted on real
// failures that the first had not seen.
package model

import (
	"math"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
)

// Classes is the number of categories. The last is Unknown.
const (
	Classes = 27
	Unknown = Classes - 1
)

// A Side is a category's disposition.
type Side uint8

const (
	retryable Side = iota + 1
	fatal
	benign
)

// SidesOf returns the side of each of the taxonomy's categories.
func SidesOf[C any, D ~string](categories []C, disposition func(C) D) (sides [Classes]Side) {
	for class, category := range categories {
		sides[class] = map[D]Side{"retryable": retryable, "fatal": fatal, "benign": benign}[disposition(category)]
	}
	return sides
}

// A Case is all that the model knows of one failure.
type Case struct {
	// Wording holds the features of its text, and Rules one for each rule that matched.
	Wording, Rules []linear.Feature
	// Words counts the words that say anything.
	Words int
	// Scores has the score of each class's best rule, as log-odds.
	Scores [Classes]float32
	// Ruled is the class that the rules chose.
	Ruled int
	// Firm says that the winning rule stands, whatever the wording says.
	Firm bool
	// ByNumber says that it matched a status or a JSON-RPC code, and no words.
	ByNumber bool
	// Barred has the classes that the rest of the evidence rules out as guesses.
	Barred [Classes]bool
	// Stated says that the error gives its own disposition.
	Stated bool
	// Familiar marks a labelled case that the rules were written for, so that its
	// being right says less. It is false for every failure outside training.
	Familiar bool
}

// A Model is safe for concurrent use.
type Model struct {
	Words *linear.Model `json:"-"`
	Sides [Classes]Side `json:"-"`
	// Choice and Confidence have a weight for each of choiceTraits and confidenceTraits.
	Choice     [choiceSize]float32     `json:"choice"`
	Confidence [confidenceSize]float32 `json:"confidence"`
}

// An Answer is a class, the chance that it is right, and the next likeliest.
type Answer struct {
	Class, RunnerUp int
	Confidence      float32
}

// Decide returns the answer for one case.
func (m *Model) Decide(c *Case) Answer {
	odds := c.Odds(m.Words)
	return m.Weigh(c, &odds)
}

// Odds returns the log-odds of each class by the rules' scores and the linear model.
func (c *Case) Odds(words *linear.Model) [Classes]float32 {
	odds := c.Scores
	words.Update(odds[:], c.Wording)
	words.Update(odds[:], c.Rules)
	return odds
}

// Weigh is Decide, for odds that are known already.
func (m *Model) Weigh(c *Case, odds *[Classes]float32) Answer {
	answer, share := m.choose(c, odds)
	traits := confidenceTraits(c, answer.Class, share)
	answer.Confidence = float32(1 / (1 + math.Exp(-float64(dot(m.Confidence[:], traits[:])))))
	return answer
}

// A confident wrong answer pages the wrong person, so a guess must do more than come first.
const (
	leastShare = 0.25
	// A rule that scores this much, as log-odds, yields only to a class that is strongLead times as likely.
	strongScore, strongStatus, strongLead = 3.5, 3.1, 10
	// Retryable and fatal are a toss-up unless one is this many times as likely as the other.
	tossUp = 1.1
)

// choose returns an answer without its confidence, and its class's share of the probability.
func (m *Model) choose(c *Case, odds *[Classes]float32) (Answer, float32) {
	var shares [Classes]float32
	for class := range shares {
		traits := choiceTraits(c, odds, class)
		shares[class] = dot(m.Choice[:], traits[:])
	}
	linear.Softmax(shares[:])
	best := c.Ruled
	if !c.Firm && c.Words > 0 {
		best = m.guess(c, &shares)
	}
	next := (best + 1) % Classes
	for class, share := range shares {
		if class != best && share > shares[next] {
			next = class
		}
	}
	return Answer{Class: best, RunnerUp: next}, shares[best]
}

// guess returns the rules' class unless another is clearly likelier, and Unknown where a retry is as likely to help as not.
func (m *Model) guess(c *Case, shares *[Classes]float32) int {
	best, least := c.Ruled, max(leastShare, shares[c.Ruled])
	isStrong := c.Scores[c.Ruled] >= strongScore || c.ByNumber && c.Scores[c.Ruled] >= strongStatus
	if isStrong {
		least = max(least, strongLead*shares[c.Ruled])
	}
	var sides [benign + 1]float32
	for class, share := range shares {
		if sides[m.Sides[class]] += share; share > least && m.mayGuess(c, class) {
			best, least = class, share
		}
	}
	if side := m.Sides[best]; !c.Stated && (side == retryable || side == fatal) && sides[side] < sides[retryable+fatal-side]*tossUp {
		if c.ByNumber || isStrong {
			return c.Ruled // which words that could mean either do not unsettle
		}
		return Unknown
	}
	return best
}

// mayGuess forbids a benign guess, which would take a failure out of every rate,
// and keeps words that name no cause from overruling a status.
func (m *Model) mayGuess(c *Case, class int) bool {
	return m.Sides[class] != benign && !c.Barred[class] && (class != Unknown || !c.ByNumber)
}

const (
	choiceSize     = 12
	confidenceSize = 6
	// Fewer words than this are little to go on.
	fewWords = 3
)

// choiceTraits are what speaks for one class.
func choiceTraits(c *Case, odds *[Classes]float32, class int) [choiceSize]float32 {
	score, isTerse := c.Scores[class], c.Words < fewWords
	won, unopposed := class == c.Ruled && class != Unknown, class == c.Ruled && class == Unknown
	return [...]float32{
		odds[class], score, one(score > 0),
		one(won), one(won) * score, one(won && c.Firm), one(won && c.ByNumber), one(won && isTerse), one(won && c.Familiar),
		one(class == Unknown), one(unopposed), one(unopposed && isTerse),
	}
}

// confidenceTraits are what speaks for the chosen class being right.
func confidenceTraits(c *Case, class int, share float32) [confidenceSize]float32 {
	const margin = 1e-3 // keeps the log-odds finite
	logOdds := float32(math.Log(float64((share + margin) / (1 - share + margin))))
	return [...]float32{1, logOdds, one(class != c.Ruled), one(class == Unknown), one(c.Firm || c.Words == 0), one(c.Familiar)}
}

func one(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

func dot(weights, traits []float32) (sum float32) {
	for i, trait := range traits {
		sum += float32(weights[i] * trait) // the conversion forbids a fused multiply-add, which rounds differently
	}
	return sum
}
