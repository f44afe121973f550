package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-faultline/faultline/classify"
)

// A Change is a rise in a group's failures that chance does not explain.
type Change struct {
	Key
	// Cause is empty if the rise is spread over several.
	Cause            classify.Category `json:"cause,omitempty"`
	Failures         int64             `json:"failures"`
	PreviousFailures int64             `json:"previous_failures"`
	// The rates are nil for failures-only sources, whose counts were compared.
	Rate         *float64 `json:"rate"`
	PreviousRate *float64 `json:"previous_rate"`
	People       People   `json:"people"`
}

const (
	// significant is a G statistic four standard deviations out. A report makes
	// hundreds of comparisons, and the usual two would flag some in every one.
	significant = 16
	// With enough calls any difference is significant, so it must also be large.
	minOddsRatio = 1.5
	// A count follows the traffic, which a failures-only source does not show.
	minCountRatio = 2
	minFailures   = 5
)

// A sample is some weighted calls.
type sample struct{ weight, squares float64 }

// size is how many unsampled calls would tell as much (Kish's effective sample size).
func (s sample) size() float64 {
	if s.weight == 0 {
		return 0
	}
	return s.weight * s.weight / s.squares
}

func ratedCalls(tallies []tally) (s sample) {
	for _, t := range tallies {
		if t.Disposition != string(classify.Benign) {
			s = sample{s.weight + t.Rated, s.squares + t.RatedSquares}
		}
	}
	return s
}

// failuresOf sums the failures with a cause, or with any if it is empty.
func failuresOf(tallies []tally, cause classify.Category) (rated, unrated sample) {
	for _, t := range tallies {
		if t.failed() && (cause == "" || t.Category == string(cause)) {
			rated = sample{rated.weight + t.Rated, rated.squares + t.RatedSquares}
			unrated = sample{unrated.weight + t.Unrated, unrated.squares + t.UnratedSquares}
		}
	}
	return rated, unrated
}

// A proportion is a share, and the number of observations that it rests on.
type proportion struct{ share, of float64 }

func rateOf(failed, all sample) proportion {
	if failed.weight == 0 {
		return proportion{0, all.size()}
	}
	share := min(1, failed.weight/all.weight)
	return proportion{share, min(all.size(), failed.size()/share)}
}

// surprise is one cell's term of a G statistic.
func surprise(observed, expected float64) float64 {
	if observed <= 0 {
		return 0
	}
	return 2 * observed * math.Log(observed/expected)
}

func (p proportion) surprise(expected float64) float64 {
	return surprise(p.share*p.of, expected*p.of) + surprise((1-p.share)*p.of, (1-expected)*p.of)
}

// differs is a G-test of two proportions.
func (p proportion) differs(q proportion) bool {
	if p.of == 0 || q.of == 0 {
		return false
	}
	pooled := (p.share*p.of + q.share*q.of) / (p.of + q.of)
	return p.surprise(pooled)+q.surprise(pooled) >= significant
}

func rateRose(now, before proportion) bool {
	return math.Round(now.share*now.of) >= minFailures && now.share > before.share &&
		now.share*(1-before.share) >= minOddsRatio*before.share*(1-now.share) && now.differs(before)
}

// countRose compares counts, of which now was gathered over longer times as much time.
func countRose(now, before sample, longer float64) bool {
	if now.size() < minFailures || now.weight < minCountRatio*before.weight*longer {
		return false
	}
	both := sample{now.weight + before.weight, now.squares + before.squares}
	return proportion{now.weight / both.weight, both.size()}.surprise(longer/(longer+1)) >= significant
}

// worse tests each cause in each group, and then the groups in which no one cause stood out.
func (c comparison) worse(by string, longer float64) []Change {
	groupsBefore := grouped(c.before, by)
	everything, everythingBefore := ratedCalls(c.now), ratedCalls(c.before)
	_, anyUnratedBefore := failuresOf(c.before, "")
	changes := []Change{}
	for key, now := range grouped(c.now, by) {
		before := groupsBefore[key]
		all, allBefore := ratedCalls(now), ratedCalls(before)
		_, unratedBefore := failuresOf(before, "")
		if isVerdict(by) {
			all, allBefore, unratedBefore = everything, everythingBefore, anyUnratedBefore
		}
		test := func(cause classify.Category) {
			rated, unrated := failuresOf(now, cause)
			ratedThen, unratedThen := failuresOf(before, cause)
			change := Change{Key: key, Cause: cause, People: c.impact(by, key, cause).people()}
			switch rate, rateBefore := rateOf(rated, all), rateOf(ratedThen, allBefore); {
			case rateRose(rate, rateBefore):
				change.Failures, change.PreviousFailures = round(rated.weight), round(ratedThen.weight)
				change.Rate, change.PreviousRate = &rate.share, &rateBefore.share
			case unratedBefore.weight > 0 && countRose(unrated, unratedThen, longer):
				change.Failures, change.PreviousFailures = round(unrated.weight), round(unratedThen.weight)
			default:
				return
			}
			changes = append(changes, change)
		}
		found := len(changes)
		for cause := range summarize(now).Categories {
			test(cause)
		}
		if len(changes) == found {
			test("")
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.People.atLeast(), a.People.atLeast()), cmp.Compare(b.Failures, a.Failures), a.compare(b.Key), cmp.Compare(a.Cause, b.Cause))
	})
	return changes
}

func (r *Report) listChanges(changes []Change, top int) {
	r.Worse = changes[:min(top, len(changes))]
	worse := map[Key]bool{}
	for _, change := range changes {
		worse[change.Key] = true
	}
	for i, g := range r.Groups {
		r.Groups[i].Worse = worse[g.Key]
	}
}
