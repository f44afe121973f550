package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/ingest/otlp"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// tick is how often the steady load sends, and how often a probe follows it.
const tick = 250 * time.Millisecond

// A replay is one tick's requests, altered in place for each next tick: making
// them afresh would take more of the machine than the pipeline does.
type replay struct {
	bodies          [][]byte
	traceIDs, times [][]byte
	truth           workload.Truth
}

func newReplay(spansPerSecond int, start time.Time) (*replay, error) {
	l := usual()
	l.Calls, l.Hops, l.End, l.Window = int(float64(spansPerSecond)*tick.Seconds()/3), true, start.Add(-2*time.Second), tick
	r := &replay{}
	r.bodies, r.truth = l.Bodies()
	for _, body := range r.bodies {
		err := otlp.Spans(body, func(s *otlp.Record) {
			r.traceIDs = append(r.traceIDs, s.TraceID)
			for _, t := range []uint64{s.Start, s.End} {
				r.times = append(r.times, s.Raw[bytes.Index(s.Raw, binary.LittleEndian.AppendUint64(nil, t)):])
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *replay) advance() {
	le := binary.LittleEndian
	for _, id := range r.traceIDs {
		le.PutUint64(id, le.Uint64(id)+1)
	}
	for _, t := range r.times {
		le.PutUint64(t, le.Uint64(t)+uint64(tick))
	}
}

// probes times single calls from their acknowledgement until a query shows them.
type probes struct {
	sync.Mutex
	acknowledged map[string]time.Time
	delays       []float64
}

func (w *probes) watch(ctx context.Context, p *pipeline) error {
	for ; ctx.Err() == nil; time.Sleep(tick) {
		var visible []string
		err := p.rig.conn.QueryRow(p.rig.ctx, "SELECT groupUniqArray(tool) FROM faultline.calls(since = now() - 120, until = now() + 5, step = 5) WHERE source = 'probe'").Scan(&visible)
		if err != nil {
			return err
		}
		w.Lock()
		for _, name := range visible {
			if at, waiting := w.acknowledged[name]; waiting {
				w.delays = append(w.delays, time.Since(at).Seconds())
				delete(w.acknowledged, name)
			}
		}
		w.Unlock()
	}
	return nil
}

func steady(r *rig) error {
	rate := *steadyRate
	if rate == 0 {
		peak, err := usual().measure(r.startFaultline)
		if err != nil {
			return err
		}
		rate = int(peak.spansPerSecond / 2)
	}
	p, err := r.startFaultline()
	if err != nil {
		return err
	}
	defer p.remove()
	w := &probes{acknowledged: map[string]time.Time{}}
	watching, stopWatching := context.WithCancel(r.ctx)
	defer stopWatching()
	var watcher errgroup.Group
	watcher.Go(func() error { return w.watch(watching, p) })

	truth, err := sendSteadily(p, rate, w)
	if err == nil {
		err = r.until("every call to show", func() (bool, error) { return p.shows(truth) })
	}
	time.Sleep(2 * tick)
	stopWatching()
	if err = errors.Join(err, watcher.Wait()); err != nil {
		return err
	}
	fmt.Printf("\nAll %d calls were counted. ", truth.Calls)
	return w.print()
}

// send posts the bodies, and a call that the number tells from all others.
func (w *probes) send(p *pipeline, number int, start time.Time, bodies ...[]byte) error {
	name := "probe" + strconv.Itoa(number)
	probe := workload.ToolCall(uint64(number), 1, name, start)
	probe.Service = "probe"
	err := workload.PostAll(p.rig.ctx, p.traces(), append(slices.Clip(bodies), workload.Protobuf(probe)), 4)
	w.Lock()
	defer w.Unlock()
	w.acknowledged[name] = time.Now()
	return err
}

func (w *probes) print() error {
	if len(w.acknowledged) > 0 {
		return fmt.Errorf("%d probes never showed", len(w.acknowledged))
	}
	slices.Sort(w.delays)
	n := len(w.delays)
	fmt.Printf("From acknowledgement to visible, of %d probes: median %.1f s, 99th percentile %.1f s, longest %.1f s.\n", n, w.delays[n/2], w.delays[n*99/100], w.delays[n-1])
	return nil
}

func sendSteadily(p *pipeline, rate int, w *probes) (truth workload.Truth, err error) {
	start := time.Now()
	traffic, err := newReplay(rate, start)
	if err != nil {
		return truth, err
	}
	fmt.Printf("%d spans a second, three to a call.\n\n| after | sender behind, s | backlog, MB | memory, MB | cores in use |\n|---|---|---|---|---|\n", rate)
	ticks := int(*steadyFor / tick)
	own, store := p.cpu()
	lastCPU, every := own+store, max(1, ticks/10)
	for i := 1; i <= ticks; i++ {
		due := start.Add(time.Duration(i) * tick)
		time.Sleep(time.Until(due))
		traffic.advance()
		// The probe is in the same bucket as the traffic around it.
		if err := w.send(p, i, due.Add(-2*time.Second), traffic.bodies...); err != nil {
			return truth, err
		}
		truth.Add(traffic.truth)
		truth.Calls++
		if i%every == 0 {
			own, store := p.cpu()
			resident, _ := p.megabytes()
			fmt.Printf("| %s | %.1f | %.1f | %.0f | %.2f |\n", time.Duration(i)*tick, time.Since(due).Seconds(),
				p.metric("backlog_bytes")/1e6, resident, (own+store-lastCPU)/(float64(every)*tick.Seconds()))
			lastCPU = own + store
		}
	}
	return truth, nil
}
