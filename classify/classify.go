// Package classify says why a call to an MCP server failed, whether a retry
// can help, and who has to act.
//
// It works in two stages. Unwrapping peels envelopes (SSE, JSON-RPC, tool
// results, API bodies, stack traces, error pages) into facts: messages, codes,
// a status, a wait. Deciding matches rules against those facts in one pass and
// takes the category with the weightiest evidence. Unless that is certain, a small
// linear model weighs the rules that matched against the wording, and may name another
// cause. With no rule and no answer from the model, the verdict is Unknown.
//
// The package uses no network, file or clock. Time is linear in the input, of
// which it reads at most MaxEvidenceBytes.
package classify

import (
	"math"
	"slices"
	"sync"
	"time"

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
	trials   sync.Pool
}

// Classify returns the verdict on one call.
func (c *Classifier) Classify(e Evidence) Verdict {
	if e.Succeeded() {
		return Verdict{Category: OK, Disposition: DispositionOK, Confidence: 1}
	}
	e = e.bounded()
	t := c.trials.Get().(*trial)
	defer c.trials.Put(t)
	winner, g := c.decide(t, &e)
	return c.verdict(t, winner, g)
}

// decide returns the rule that wins, or -1 and the model's guess.
func (c *Classifier) decide(t *trial, e *Evidence) (int32, guess) {
	c.judge(t, e)
	winner := c.winner(t)
	if g := c.guess(t, winner); g.category != "" {
		return -1, g
	}
	return winner, guess{}
}

func (c *Classifier) verdict(t *trial, winner int32, g guess) Verdict {
	v := Verdict{Category: Unknown, Basis: BasisNone, Status: t.status, Details: t.details}
	if winner >= 0 {
		r, m := &c.rules[winner], &t.marks[winner]
		v.Category, v.Basis = r.Category, r.basis(m)
		v.Confidence = min(1, 0.6+math.Round(float64(m.score)/2)/100)
	} else if g.category != "" && g.category != Unknown {
		v.Category, v.Basis, v.Guessed = g.category, BasisText, true
		v.Confidence = math.Round(float64(g.probability)*85) / 100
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
	if t.waitSource > waitReset {
		v.RetryAfterSeconds = new(t.wait)
	} else if t.waitSource == waitReset {
		v.reset = new(t.wait)
	}
	v.Stated, v.idempotent = t.stated(), t.signals&signalIdempotent != 0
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
	return v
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
