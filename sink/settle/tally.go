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
	calls    map[series]byTenant
	sources  map[sourceKey]*sourceCounts
	// successes is a shortcut past the maps above, whose keys are slow to hash. What
	// a successful call adds to follows from the labels of its hops.
	successes map[path]*rows
}

// A path is the labels of a call's hops, if there are few enough.
type path [4]*observation.Labels

// rows are what a call adds to: its series if it is counted, and for each hop its source, unless an earlier hop has that.
type rows struct {
	calls byTenant
	// latest is what calls has for the tenant of the latest call. Without tenants, that saves every look-up.
	latest  *counts
	tenant  string
	sources []*sourceCounts
}

func newTally() *tally {
	return &tally{calls: map[series]byTenant{}, sources: map[sourceKey]*sourceCounts{}, successes: map[path]*rows{}}
}

// A series is one combination of dimensions and outcome. In a tally it lacks the tenant.
type series struct {
	source, emitter, eventSource, awaits string
	observation.Names
	category    classify.Category
	disposition classify.Disposition
	owner       classify.Owner
	basis       classify.Basis
	status      uint16
	sure, blind bool
}

// byTenant holds a series' counts. Tenants are the most numerous names by far, and so they share its long key.
type byTenant map[string]*counts

func (b byTenant) of(tenant string) *counts {
	n := b[tenant]
	if n == nil {
		n = &counts{}
		b[tenant] = n
	}
	return n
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
	if to.calls == nil {
		to.calls = t.countsOf(seriesOf(c))
	}
	if to.latest == nil || to.tenant != c.Tenant {
		to.latest, to.tenant = to.calls.of(c.Tenant), c.Tenant
	}
	n := to.latest
	n.calls, n.rated, n.seen = n.calls+c.Weight, n.rated+c.RatedWeight, n.seen+1
	if c.Root.Duration != observation.NoDuration {
		n.addLatency(latencyBin(c.Root.Duration), float32(c.Weight))
	}
}

func (t *tally) addUnread(o *observation.Observation) {
	key := sourceKeyOf(o.Labels)
	key.rating, key.keys, key.profile = "rated", o.Labels.Keys, o.Labels.Profile
	s := t.source(key)
	s.lastSeen, s.unread = max(s.lastSeen, calls.Reach(o)/1e6), s.unread+1
}

func (t *tally) rowsFor(c *calls.Call) *rows {
	var hops path
	plain := c.Cause == nil && !c.Absorbed && len(c.Hops) <= len(hops)
	if plain {
		for i, hop := range c.Hops {
			hops[i] = hop.Labels
		}
		if known := t.successes[hops]; known != nil {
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
		t.successes[hops] = to
	}
	return to
}

func seriesOf(c *calls.Call) series {
	key := series{
		source: c.Reporter.Labels.Source, emitter: c.Reporter.Labels.Emitter, eventSource: c.EventSource, Names: c.Names,
		category: classify.OK, disposition: classify.DispositionOK, blind: c.Blind, awaits: c.Awaits(),
	}
	if v := c.Cause; v != nil {
		key.category, key.disposition, key.owner, key.basis, key.status = v.Category, v.Disposition, v.Owner, v.Basis, uint16(v.Status)
		key.sure = v.Sure()
	}
	key.Tenant = ""
	return key
}

func (t *tally) countsOf(key series) byTenant {
	n := t.calls[key]
	if n == nil {
		n = byTenant{}
		t.calls[key], t.Cost = n, t.Cost+sink.SeriesCost
	}
	return n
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
