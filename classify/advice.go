package classify

import (
	"cmp"
	"slices"
	"time"
)

// As returns the verdict with another category, and with the disposition, action, owner and hint
// that follow from it. What the error itself says about retrying still decides the disposition,
// and the fingerprint stays the same. The confidence becomes 1: a caller that is less sure sets its own.
//
// A success stays a success. A name that is not a category of failure counts as Unknown.
func (v Verdict) As(category Category) Verdict {
	if v.Category == OK {
		return v
	}
	if category.index() < 0 {
		category = Unknown
	}
	v.Confidence, v.RunnerUp, v.Guessed = 1, "", false
	if category == v.Category {
		return v // with any advice that a rule gave
	}
	if category == Unknown {
		v.Basis = BasisUnmatched
	} else if v.Category == Unknown {
		v.Basis = BasisText
	}
	v.Category, v.Disposition, v.Action, v.Owner, v.Hint = category, "", "", "", ""
	v.advise()
	return v
}

// amend takes the advice of the winning rule, and of the rules that amend verdicts of v's category.
func (c *Classifier) amend(v *Verdict, t *trial, winner int32) {
	for _, i := range t.matched {
		r := &c.rules[i]
		if i != winner && !r.amends(v.Category) {
			continue
		}
		v.Disposition, v.Action = cmp.Or(v.Disposition, r.Disposition), cmp.Or(v.Action, r.Action)
		v.Owner = cmp.Or(v.Owner, r.Owner)
		// A built-in hint is written for the category's own disposition.
		if r.isUsers() || v.Stated == "" || v.Stated == v.Category.Disposition() {
			v.Hint = cmp.Or(v.Hint, r.Hint)
		}
		v.Settled = v.Settled || r.isUsers() && (i == winner || r.Disposition != "") || r.Vendor != "" && winner >= 0
	}
}

func (r *rule) amends(category Category) bool {
	return r.Category == "" && (len(r.For) == 0 || slices.Contains(r.For, category))
}

// advise fills in what follows from the category and from what the error says about retrying, where no rule has.
func (v *Verdict) advise() {
	if v.reset != nil {
		v.RetryAfterSeconds = nil
		if v.Category.isLimit() {
			v.RetryAfterSeconds = v.reset
		}
	}
	d := v.Category.definition()
	if d.disposition != Benign { // which is no failure, so there is nothing to retry
		v.Disposition = cmp.Or(v.Disposition, v.Stated)
	}
	v.Disposition = cmp.Or(v.Disposition, d.disposition)
	action, hint := v.nextStep(d)
	if v.Hint == "" && v.RetryAfterSeconds != nil && (action == ActionWait || action == ActionBackoff) {
		hint = "Wait " + time.Duration(*v.RetryAfterSeconds*float64(time.Second)).Round(time.Millisecond).String() + ", then retry."
	}
	v.Action, v.Owner, v.Hint = cmp.Or(v.Action, action), cmp.Or(v.Owner, d.owner), cmp.Or(v.Hint, hint)
}

func (v *Verdict) nextStep(d *definition) (Action, string) {
	switch {
	case v.Disposition == d.disposition && d.action == ActionVerifyThenRetry && v.idempotent:
		return ActionBackoff, "Retry with backoff and the same idempotency key."
	case v.Disposition == d.disposition:
		return d.action, d.advice
	case v.Disposition == Retryable && v.RetryAfterSeconds != nil:
		return ActionWait, ""
	case v.Disposition == Retryable:
		return ActionBackoff, "Retry with backoff."
	case v.Disposition == Benign:
		return ActionNone, ""
	case v.Stated == Fatal:
		return ActionInvestigate, "The error says that a retry will not help. Find the cause first."
	}
	return ActionInvestigate, "Do not retry before the cause is known."
}
