package settle

import (
	"math"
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
	calls    map[series]*counts
	sources  map[sourceKey]*sourceCounts
	// Shortcuts past the maps above, whose keys are slow to hash. What a successful
	// call adds to follows from the labels of its hops.
	successes map[path]*counts
	bySource  map[*observation.Labels]*sourceCounts
}

// A path is the labels of a call's hops, if there are few enough.
type path [4]*observation.Labels

func newTally() *tally {
	return &tally{
		calls: map[series]*counts{}, sources: map[sourceKey]*sourceCounts{},
		successes: map[path]*counts{}, bySource: map[*observation.Labels]*sourceCounts{},
	}
}

// A series is one combination of dimensions and outcome.
type series struct {
	source, emitter, eventSource string
	observation.Names
	category    classify.Category
	disposition classify.Disposition
	owner       classify.Owner
	basis       classify.Basis
	status      uint16
	sure, blind bool
}

type counts struct {
	calls, rated float64
	seen         uint64
	// A sparse histogram, in order of bin.
	latencyBins  []uint8
	latencyCalls []float32
}

func (c *counts) addLatency(bin uint8, weight float32) {
	at, found := slices.BinarySearch(c.latencyBins, bin)
	if !found {
		c.latencyBins, c.latencyCalls = slices.Insert(c.latencyBins, at, bin), slices.Insert(c.latencyCalls, at, 0)
	}
	c.latencyCalls[at] += weight
}

func (c *counts) merge(other *counts) {
	c.calls, c.rated, c.seen = c.calls+other.calls, c.rated+other.rated, c.seen+other.seen
	for i, bin := range other.latencyBins {
		c.addLatency(bin, other.latencyCalls[i])
	}
}

// latencyBin has four bins for each doubling from 1/16 ms, so a bin's middle is within 9%.
func latencyBin(micros int64) uint8 {
	return uint8(min(255, 4*math.Log2(max(1, float64(micros)*16/1000))))
}

type sourceKey struct {
	source, emitter, environment, rating string
	signal                               observation.Signal
}

// sourceCounts describe the calls that a source took part in, unweighted.
type sourceCounts struct {
	lastSeen                                       int64
	weight                                         float64
	seen, uncounted                                uint64
	failures, noEvidence, unmatched, blind         uint64
	noServer, noTool, noTenant, noClient, noCaller uint64
}

func (t *tally) add(c *calls.Call) {
	for i, hop := range c.Hops {
		again := func(earlier *observation.Observation) bool {
			return earlier.Labels.Source == hop.Labels.Source && earlier.Labels.Signal == hop.Labels.Signal
		}
		if !slices.ContainsFunc(c.Hops[:i], again) {
			t.source(hop.Labels).add(c, hop)
		}
	}
	if !c.Counted {
		return
	}
	n := t.countsFor(c)
	n.calls, n.rated, n.seen = n.calls+c.Weight, n.rated+c.RatedWeight, n.seen+1
	if c.Root.Duration != observation.NoDuration {
		n.addLatency(latencyBin(c.Root.Duration), float32(c.Weight))
	}
}

func (t *tally) countsFor(c *calls.Call) *counts {
	var hops path
	plain := c.Cause == nil && !c.Absorbed && len(c.Hops) <= len(hops)
	if plain {
		for i, hop := range c.Hops {
			hops[i] = hop.Labels
		}
		if n := t.successes[hops]; n != nil {
			return n
		}
	}
	key := series{
		source: c.Reporter.Labels.Source, emitter: c.Reporter.Labels.Emitter, eventSource: c.EventSource, Names: c.Names,
		category: classify.OK, disposition: classify.DispositionOK, blind: c.Blind,
	}
	if v := c.Cause; v != nil {
		key.category, key.disposition, key.owner, key.basis, key.status = v.Category, v.Disposition, v.Owner, v.Basis, uint16(v.Status)
		key.sure = v.Sure()
	}
	n := t.calls[key]
	if n == nil {
		n = &counts{}
		t.calls[key], t.Cost = n, t.Cost+sink.SeriesCost
	}
	if plain {
		t.successes[hops] = n
	}
	return n
}

func (t *tally) source(l *observation.Labels) *sourceCounts {
	if known := t.bySource[l]; known != nil {
		return known
	}
	key := sourceKey{l.Source, l.Emitter, l.Environment, "rated", l.Signal}
	if l.Traits.Has(observation.FailuresOnly) {
		key.rating = "failures_only"
	} else if l.MayOmitSuccesses() {
		key.rating = "unproven"
	}
	if t.sources[key] == nil {
		t.sources[key] = &sourceCounts{}
	}
	t.bySource[l] = t.sources[key]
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
	count(&s.blind, c.Blind && c.Tool != "")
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
