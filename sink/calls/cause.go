package calls

import (
	"cmp"
	"slices"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// decide picks one cause from what a failed call's witnesses saw.
func (a *Assembler) decide(c *Call) *Cause {
	from := len(a.causes)
	a.causes = slices.Grow(a.causes, len(a.witness))[:from+len(a.witness)]
	causes := a.causes[from:]
	for i, w := range a.witness {
		causes[i] = a.Judge(w.Observation, &c.Names)
		causes[i].Witness, causes[i].depth = w.Observation, w.depth
	}
	if len(causes) == 1 {
		return &causes[0]
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(a.depth, b.depth) })
	best := outermostEnding(causes)
	if best == nil {
		best = &causes[0]
		// Of equals one with a message, then the innermost, and of a gateway's attempts the last.
		for i := range causes {
			if cmp.Or(cmp.Compare(causes[i].specificity(), best.specificity()), cmp.Compare(min(len(causes[i].Message), 1), min(len(best.Message), 1))) >= 0 {
				best = &causes[i]
			}
		}
	}
	for i := range causes {
		best.complete(&causes[i])
	}
	return best
}

// outermostEnding finds a hop that stopped waiting. What happened behind it then
// is only a consequence, unless a hop further out names a cause of its own.
func outermostEnding(outsideIn []Cause) *Cause {
	explained := false
	for i := range outsideIn {
		c := &outsideIn[i]
		if c.Witness.Labels.Role == observation.Detail {
			continue
		}
		outdone := slices.ContainsFunc(outsideIn, func(other Cause) bool {
			return other.depth == c.depth && other.specificity() > max(c.specificity(), byStatus)
		})
		switch {
		case (c.Category == classify.Timeout || c.Category == classify.ConnectionLost) && !outdone:
			return c
		case c.Category == classify.Cancelled && !explained:
			return c
		case c.specificity() >= byStatus:
			return nil
		}
		explained = explained || c.Basis != classify.BasisNone
	}
	return nil
}

// How much a cause says, from least to most.
const (
	byNothing = iota
	byCancellation
	byUnknownText
	byVagueLabel
	byCatchAll
	byCatchAllText
	byDetail
	byStatus
	byStatement
)

func (c *Cause) specificity() int {
	catchAll := c.Category == classify.InternalError || c.Category == classify.UpstreamError
	detail := c.Witness.Labels.Role == observation.Detail
	stated := c.Basis == classify.BasisText && !c.Guessed || c.Basis == classify.BasisCode && c.Template != ""
	switch {
	case c.Basis == classify.BasisNone, detail && c.Disposition == classify.Benign:
		return byNothing
	case c.Category == classify.Cancelled:
		// Seen from inside, a caller's timeout looks the same. It must not hide a failure.
		return byCancellation
	case c.Category == classify.Unknown:
		return byUnknownText
	case c.Witness.Labels.Traits.Has(observation.Vague), c.Guessed && catchAll:
		return byVagueLabel
	case catchAll && !stated:
		return byCatchAll
	case catchAll:
		return byCatchAllText
	case detail && !stated, c.Guessed:
		return byDetail
	case detail || !stated:
		return byStatus
	}
	return byStatement
}

// complete adds what another witness knows of the same cause.
func (c *Cause) complete(other *Cause) {
	if other.Category != c.Category && other.depth != c.depth {
		return
	}
	if c.Status < 400 && other.Status >= 400 {
		c.Status = other.Status
	}
	c.RetryAfterSeconds = cmp.Or(c.RetryAfterSeconds, other.RetryAfterSeconds)
	c.RPCCode = cmp.Or(c.RPCCode, other.RPCCode)
	c.Details.RequestID = cmp.Or(c.Details.RequestID, other.Details.RequestID)
}

// Absorb adds the evidence of the same call as another signal saw it.
func (c *Call) Absorb(other *Call) {
	sighted := !c.Blind && !c.Unproven || !other.Blind && !other.Unproven
	c.Absorbed, c.Blind = true, c.Blind && other.Blind
	c.Unproven, c.absorbed = !sighted && !c.Blind, other.Hops
	c.Complete(&other.Names)
	c.Caller = cmp.Or(c.Caller, other.Caller)
	if other.Cause != nil && (c.Cause == nil || other.Cause.specificity() >= c.Cause.specificity()) {
		c.Cause = other.Cause
	}
}
