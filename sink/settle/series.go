package settle

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A series is one combination of dimensions and ending. In a group it lacks the tenant.
type series struct {
	source, emitter, eventSource, awaits string
	observation.Names
	ending
	blind bool
}

type ending struct {
	status      uint16
	sure        bool
	category    classify.Category
	disposition classify.Disposition
	owner       classify.Owner
	basis       classify.Basis
}

func endingOf(c *calls.Call) ending {
	if v := c.Cause; v != nil {
		return ending{uint16(v.Status), v.Sure(), v.Category, v.Disposition, v.Owner, v.Basis}
	}
	return ending{category: classify.OK, disposition: classify.DispositionOK}
}

func seriesOf(c *calls.Call) series {
	key := series{c.Reporter.Labels.Source, c.Reporter.Labels.Emitter, c.EventSource, c.Awaits(), c.Names, endingOf(c), c.Blind}
	key.Tenant = ""
	return key
}

// callCounts are a bucket's counts by series and tenant. With many tenants there are nearly as many of them
// as calls, so a series' tenants share its long key, and their counts take no allocation of their own.
type callCounts struct {
	groups   map[series]*group
	tenants  []string
	tenantAt map[string]uint32
	// places is by a group's number and a tenant's. It leaves out a group's first counts, which are often its only ones.
	places map[uint64]uint32
	spare  []latency
}

type group struct {
	series
	number uint32
	counts []counts
}

type counts struct {
	tenant       uint32
	seen         uint32
	calls, rated float64
	// A sparse histogram, in order of bin.
	latencies []latency
}

type latency struct {
	bin   uint8
	calls float32
}

func (c *callCounts) groupOf(key series) *group {
	if c.groups == nil {
		c.groups, c.tenantAt, c.places = map[series]*group{}, map[string]uint32{}, map[uint64]uint32{}
	}
	g := c.groups[key]
	if g == nil {
		g = &group{series: key, number: uint32(len(c.groups))}
		c.groups[key] = g
	}
	return g
}

// of returns counts that are valid until it is next called.
func (c *callCounts) of(g *group, tenant string) *counts {
	if len(g.counts) > 0 && c.tenants[g.counts[0].tenant] == tenant {
		return &g.counts[0]
	}
	number, known := c.tenantAt[tenant]
	if !known {
		tenant = strings.Clone(tenant) // It is part of a whole block's.
		number, c.tenants = uint32(len(c.tenants)), append(c.tenants, tenant)
		c.tenantAt[tenant] = number
	}
	key := uint64(g.number)<<32 | uint64(number)
	if place, known := c.places[key]; known {
		return &g.counts[place]
	}
	if len(g.counts) > 0 {
		c.places[key] = uint32(len(g.counts))
	}
	if len(c.spare) == 0 {
		c.spare = make([]latency, min(1+len(c.places), 1024))
	}
	g.counts, c.spare = append(g.counts, counts{tenant: number, latencies: c.spare[:0:1]}), c.spare[1:]
	return &g.counts[len(g.counts)-1]
}

// all yields each series with each of its tenants. The series is valid until the next.
func (c *callCounts) all(yield func(*series, *counts) bool) {
	var row series
	for _, g := range c.groups {
		for i := range g.counts {
			row = g.series
			if row.Tenant = c.tenants[g.counts[i].tenant]; !yield(&row, &g.counts[i]) {
				return
			}
		}
	}
}

func (c *counts) addLatency(bin uint8, weight float32) {
	// Most calls take about as long as most others, so the bins around theirs are all there, and say where theirs is.
	if n := len(c.latencies); n > 0 {
		middle := n / 2
		if at := middle + int(bin) - int(c.latencies[middle].bin); at >= 0 && at < n && c.latencies[at].bin == bin {
			c.latencies[at].calls += weight
			return
		}
	}
	at, found := slices.BinarySearchFunc(c.latencies, bin, func(l latency, bin uint8) int { return int(l.bin) - int(bin) })
	if !found {
		c.latencies = slices.Insert(c.latencies, at, latency{bin: bin})
	}
	c.latencies[at].calls += weight
}

func (c *counts) merge(other *counts) {
	c.calls, c.rated, c.seen = c.calls+other.calls, c.rated+other.rated, c.seen+other.seen
	for _, l := range other.latencies {
		c.addLatency(l.bin, l.calls)
	}
}

// latencyBin has four bins for each doubling from 1/16 ms, so a bin's middle is within 9%.
func latencyBin(micros int64) uint8 {
	return uint8(min(255, 4*math.Log2(max(1, float64(micros)*16/1000))))
}
