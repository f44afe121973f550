package settle

import (
	"slices"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

// A tally holds one bucket's absolute counts.
type tally struct {
	sink.Extent
	attempts outcomes.Successes
	calls    callCounts
	sources  map[sourceKey]*sourceCounts
	// known is a shortcut past the maps of series and sources, whose keys are slow to
	// hash. What a call adds to follows from the labels of its hops, and from its ending.
	known map[path]*rows
	// endings are few, and numbered so that a path's can be searched without a look at each group.
	endings []ending
}

// A path is the labels of a call's hops, if there are few enough.
type path struct {
	hops            [4]*observation.Labels
	failed, counted bool
}

// rows are what a path's calls add to: a series for each ending, and for each hop its source, unless an earlier hop has that.
type rows struct {
	endings []int
	groups  []*group
	sources []*sourceCounts
}

func newTally() *tally {
	return &tally{sources: map[sourceKey]*sourceCounts{}, known: map[path]*rows{}}
}

type sourceKey struct {
	source, emitter, environment, rating string
	signal                               observation.Signal
	// awaits is as in calls.Call. keys and profile are set for records that were not understood.
	awaits, keys, profile string
}

// sourceCounts describe the calls that a source took part in, unweighted.
type sourceCounts struct {
	lastSeen                                       int64
	weight                                         float64
	seen, uncounted, unread                        uint64
	failures, noEvidence, unmatched, blind         uint64
	noServer, noTool, noTenant, noClient, noCaller uint64
}

func (t *tally) add(c *calls.Call) {
	if c.Unread {
		t.addUnread(c.Root)
		return
	}
	to := t.rowsFor(c)
	for i, source := range to.sources {
		if source != nil {
			source.add(c, c.Hops[i])
		}
	}
	if !c.Counted {
		return
	}
	ended := t.numberOf(endingOf(c))
	at := slices.Index(to.endings, ended)
	if at < 0 {
		before := len(t.calls.groups)
		at, to.endings, to.groups = len(to.groups), append(to.endings, ended), append(to.groups, t.calls.groupOf(seriesOf(c)))
		t.Cost += uint64(len(t.calls.groups)-before) * sink.SeriesCost
	}
	n := t.calls.of(to.groups[at], c.Tenant)
	n.calls, n.rated, n.seen = n.calls+c.Weight, n.rated+c.RatedWeight, n.seen+1
	if c.Root.Duration != observation.NoDuration {
		n.addLatency(latencyBin(c.Root.Duration), float32(c.Weight))
	}
}

func (t *tally) numberOf(e ending) int {
	at := slices.Index(t.endings, e)
	if at < 0 {
		at, t.endings = len(t.endings), append(t.endings, e)
	}
	return at
}

func (t *tally) addUnread(o *observation.Observation) {
	key := sourceKeyOf(o.Labels)
	key.rating, key.keys, key.profile = "rated", o.Labels.Keys, o.Labels.Profile
	s := t.source(key)
	s.lastSeen, s.unread = max(s.lastSeen, calls.Reach(o)/1e6), s.unread+1
}

func (t *tally) rowsFor(c *calls.Call) *rows {
	taken := path{failed: c.Cause != nil, counted: c.Counted}
	plain := !c.Absorbed && len(c.Hops) <= len(taken.hops)
	if plain {
		for i, hop := range c.Hops {
			taken.hops[i] = hop.Labels
		}
		if known := t.known[taken]; known != nil {
			return known
		}
	}
	to, awaits := &rows{sources: make([]*sourceCounts, len(c.Hops))}, c.Awaits()
	for i, hop := range c.Hops {
		again := func(earlier *observation.Observation) bool {
			return earlier.Labels.Source == hop.Labels.Source && earlier.Labels.Signal == hop.Labels.Signal
		}
		// What only joins is no call by itself.
		if !slices.ContainsFunc(c.Hops[:i], again) && (c.Counted || !hop.Labels.Traits.Has(observation.Joins)) {
			key := sourceKeyOf(hop.Labels)
			key.awaits = awaits
			to.sources[i] = t.source(key)
		}
	}
	if plain {
		t.known[taken] = to
	}
	return to
}

func sourceKeyOf(l *observation.Labels) sourceKey {
	key := sourceKey{source: l.Source, emitter: l.Emitter, environment: l.Environment, rating: "rated", signal: l.Signal}
	if l.Traits.Has(observation.FailuresOnly) {
		key.rating = "failures_only"
	} else if l.MayOmitSuccesses() {
		key.rating = "unproven"
	}
	return key
}

func (t *tally) source(key sourceKey) *sourceCounts {
	if t.sources[key] == nil {
		t.sources[key] = &sourceCounts{}
	}
	return t.sources[key]
}

func (s *sourceCounts) add(c *calls.Call, hop *observation.Observation) {
	count := func(n *uint64, condition bool) {
		if condition {
			*n++
		}
	}
	s.lastSeen, s.weight, s.seen = max(s.lastSeen, calls.Reach(hop)/1e6), s.weight+hop.Labels.Weight, s.seen+1
	count(&s.uncounted, !c.Counted)
	count(&s.blind, (c.Blind || c.Unproven) && c.Counted && c.Cause == nil && c.Method == "tools/call")
	count(&s.noServer, c.Server == "")
	count(&s.noTool, c.Tool == "" && c.Method == "tools/call")
	count(&s.noTenant, c.Tenant == "")
	count(&s.noClient, c.Client == "")
	count(&s.noCaller, c.Caller == "")
	if v := c.Cause; v != nil && v.Disposition != classify.Benign {
		s.failures++
		count(&s.noEvidence, v.Basis == classify.BasisNone)
		count(&s.unmatched, v.Basis == classify.BasisUnmatched)
	}
}

func (s *sourceCounts) merge(o *sourceCounts) {
	s.lastSeen, s.weight = max(s.lastSeen, o.lastSeen), s.weight+o.weight
	s.seen, s.uncounted, s.unread = s.seen+o.seen, s.uncounted+o.uncounted, s.unread+o.unread
	s.failures, s.noEvidence, s.unmatched, s.blind = s.failures+o.failures, s.noEvidence+o.noEvidence, s.unmatched+o.unmatched, s.blind+o.blind
	s.noServer, s.noTool, s.noTenant = s.noServer+o.noServer, s.noTool+o.noTool, s.noTenant+o.noTenant
	s.noClient, s.noCaller = s.noClient+o.noClient, s.noCaller+o.noCaller
}
