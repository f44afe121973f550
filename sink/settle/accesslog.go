package settle

import (
	"context"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// An accessLog makes a gateway count once when its log lines carry no span ids.
// Wherever such lines are found they count, being unsampled, and the gateway's
// spans for the same tool only add evidence. A log that leaves out successes
// cannot stand in for spans, and is only matched with those that failed.
type accessLog struct {
	logged map[loggedTool][]logWriter
	// doubled holds the labels of the lines that have spans beside them.
	doubled map[*observation.Labels]bool
	lines   []calls.Call
	twins   []calls.Twin
}

type logWriter struct {
	*observation.Labels
	hasSuccesses bool
}

type loggedTool struct {
	bucket bucket
	tool   string
}

func (p *pass) findAccessLogs(ctx context.Context, buckets []bucket) error {
	var around []bucket
	for _, b := range buckets {
		if p.extents[b-sink.GrainBucket].HasLines || p.extents[b].HasLines || p.extents[b+sink.GrainBucket].HasLines {
			around = append(around, b-sink.GrainBucket, b, b+sink.GrainBucket)
		}
	}
	if len(around) == 0 {
		return nil
	}
	p.log = accessLog{logged: map[loggedTool][]logWriter{}, doubled: map[*observation.Labels]bool{}}
	var (
		spans              []*observation.Labels
		start, first, last uint32
		encoded            string
		complete           bool
	)
	err := p.store.Each(ctx, `
		SELECT toUInt32(bucket), labels, min(offset), max(offset),
			toBool((splitByChar('\t', labels)[1], toDate(bucket)) GLOBAL IN rated_days)
		FROM observations WHERE bucket IN `+sink.List(slices.Compact(slices.Sorted(slices.Values(around))))+`
			AND (span = 0 OR splitByChar('\t', labels)[3] = 'span')
		GROUP BY bucket, labels`,
		[]any{&start, &encoded, &first, &last, &complete},
		func() error {
			l, err := p.labels.Labels(encoded)
			switch {
			case err != nil || l.Role == observation.Detail:
			case l.Signal == observation.Span:
				spans = append(spans, l)
			case !l.Traits.Has(observation.Uncounted):
				writer := logWriter{l, !l.Traits.Has(observation.FailuresOnly) && (complete || !l.MayOmitSuccesses())}
				edges := sink.BucketsAround(int64(start)*1e6+int64(first), int64(start)*1e6+int64(last))
				for b := edges[0]; b <= edges[1]; b += sink.GrainBucket {
					key := loggedTool{b, l.Tool}
					if !slices.Contains(p.log.logged[key], writer) {
						p.log.logged[key] = append(p.log.logged[key], writer)
					}
				}
			}
			return err
		})
	spansByTool := map[string][]*observation.Labels{}
	for _, l := range spans {
		spansByTool[l.Tool] = append(spansByTool[l.Tool], l)
	}
	spansByTool[""] = spans // Some logs name no tool.
	for key, lines := range p.log.logged {
		for _, line := range lines {
			if _, known := p.log.doubled[line.Labels]; !known {
				p.log.doubled[line.Labels] = slices.ContainsFunc(spansByTool[key.tool], func(span *observation.Labels) bool { return calls.SameGateway(span, line.Labels) })
			}
		}
	}
	return err
}

// holdIfLogged keeps a call back until the pass has seen both signals.
func (p *pass) holdIfLogged(c *calls.Call) bool {
	if len(p.log.logged) == 0 || c.Unread {
		return false
	}
	if calls.IsLine(c.Root) && p.log.doubled[c.Root.Labels] {
		p.log.lines = append(p.log.lines, c.Detach())
		return true
	}
	for i, hop := range c.Hops {
		if hop.Labels.Signal != observation.Span {
			continue
		}
		lines := slices.Concat(p.log.logged[loggedTool{hop.Bucket(), hop.Labels.Tool}], p.log.logged[loggedTool{hop.Bucket(), ""}])
		lines = slices.DeleteFunc(lines, func(line logWriter) bool {
			return !calls.SameGateway(hop.Labels, line.Labels) || !line.hasSuccesses && (c.Cause == nil || !c.Counted)
		})
		if len(lines) == 0 {
			continue
		}
		// This call's own line had the ids, and is already part of it.
		if slices.ContainsFunc(c.Hops, func(o *observation.Observation) bool {
			return o.Labels.Signal != observation.Span && calls.SameGateway(hop.Labels, o.Labels)
		}) {
			return false
		}
		twin := calls.Twin{Call: c.Detach()}
		// A program's own log often has no line for a call that raised.
		twin.Span, twin.CountsAlone = twin.Hops[i], c.Counted && c.Cause != nil && !slices.ContainsFunc(lines, func(line logWriter) bool {
			return line.hasSuccesses && !line.Traits.Has(observation.MayOmit)
		})
		twin.Weighs = !slices.ContainsFunc(lines, func(line logWriter) bool { return line.hasSuccesses })
		p.log.twins = append(p.log.twins, twin)
		return true
	}
	return false
}

func (p *pass) countLogged() error {
	calls.MergeTwins(p.log.lines, p.log.twins)
	for _, twin := range p.log.twins {
		p.log.lines = append(p.log.lines, twin.Call)
	}
	for i := range p.log.lines {
		if err := p.count(&p.log.lines[i]); err != nil {
			return err
		}
	}
	return nil
}
