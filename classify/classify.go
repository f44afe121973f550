// Package classify says why a call to an MCP server failed, whether a retry
// can help, and who has to act.
//
// It works in two stages. Unwrapping peels envelopes (SSE, JSON-RPC, tool
// results, API bodies, stack traces, error pages) into facts: messages, codes,
// a status, a wait. Deciding matches rules against those facts in one pass and
// takes the category with the weightiest evidence. A small model then weighs the rules
// that matched against the wording: it may name another cause, and it says how likely the
// verdict is to be right. Where nothing names a cause, the verdict is Unknown.
//
// The package uses no network, file or clock. Time is linear in the input, of
// which it reads at most MaxEvidenceBytes.
package classify

import (
	"slices"
	"sync"
	"time"

	"github.com/mcp-faultline/faultline/classify/internal/model"
	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// A Classifier is safe for concurrent use.
type Classifier struct {
	rules    []rule // a user's first
	phrases  *phrase.Matcher
	codes    map[string][]int32
	byStatus map[int][]int32 // the rules with neither text nor code, if they name a status
	wordless []int32         // and if they do not
	vacuous  int32           // the set of words that name no cause
	units    map[string]time.Duration
	model    *model.Model
	trials   sync.Pool
}

// BuiltIn returns a shared classifier that has the built-in rules and no others.
func BuiltIn() *Classifier { return builtInOnly() }

var builtInOnly = sync.OnceValue(func() *Classifier {
	c, err := New(Config{})
	if err != nil {
		panic(err) // They are part of the program, and every test compiles them.
	}
	return c
})

// Classify returns the verdict on one call.
func (c *Classifier) Classify(e Evidence) Verdict {
	v, _ := c.classify(e)
	return v
}

// classify also reports whether the verdict may depend on e.Time.
func (c *Classifier) classify(e Evidence) (v Verdict, timed bool) {
	if e.Succeeded() {
		return Verdict{Category: OK, Disposition: DispositionOK, Confidence: 1}, false
	}
	e = e.bounded()
	t := c.trials.Get().(*trial)
	defer c.trials.Put(t)
	v, _ = c.verdict(t, &e)
	return v, t.timed
}

// verdict also returns the rule that won, or -1.
func (c *Classifier) verdict(t *trial, e *Evidence) (v Verdict, winner int32) {
	winner = c.decide(&v, t, e)
	v.Basis, v.Status, v.Details = BasisText, t.status, t.details
	if winner >= 0 {
		v.Basis = c.rules[winner].basis(&t.marks[winner])
	}
	if v.Category == Unknown {
		v.Basis = BasisNone
		if slices.ContainsFunc(t.passages, func(p passage) bool { return !p.vacuous && p.role != roleClass }) {
			v.Basis = BasisUnmatched
		}
	}
	if len(t.rpcCodes) > 0 {
		v.RPCCode = new(t.rpcCodes[0])
	}
	if t.waitSource > waitImplied || t.waitSource == waitImplied && v.Category.Disposition() == Retryable {
		v.RetryAfterSeconds = new(t.wait)
	} else if t.waitSource == waitReset {
		v.reset = new(t.wait)
	}
	v.Stated, v.idempotent = t.stated(), t.signals&signalIdempotent != 0
	if v.Category.isLimit() && t.signals&(signalReset|signalWait) != 0 {
		v.Stated = Retryable
	}
	v.Settled = v.Stated != ""
	if v.Category != InsufficientScope {
		v.Details.RequiredScope = "" // a challenge names the scopes to ask for whatever went wrong
	}
	d := &v.Details
	d.RequestID, d.RequiredScope, d.RequiredAddon = tidy(d.RequestID), tidy(d.RequiredScope), tidy(d.RequiredAddon)
	if n := len(t.envelopes); n > 0 {
		v.Dialect = t.envelopes[n-1]
	} else if len(t.passages) > 0 {
		v.Dialect = "text"
	}
	c.amend(&v, t, winner)
	v.advise()
	c.describe(&v, t)
	return v, winner
}

func (r *rule) basis(m *mark) Basis {
	switch {
	case m.isCode:
		return BasisCode
	case r.hasWording(), len(r.With) > 0:
		return BasisText
	case len(r.Status) > 0:
		return BasisStatus
	}
	return BasisCode
}
