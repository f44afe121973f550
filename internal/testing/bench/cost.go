package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// A load is traffic, and how it is sent.
type load struct {
	workload.Shape
	senders int
}

const usualTools = 400

func usual() load {
	return load{workload.Shape{Calls: *calls, Failing: 0.05, Window: time.Minute, Batch: 1000, Tools: usualTools, Seed: 1}, 4}
}

// send returns when every request is acknowledged. All are encoded before the first is sent.
func (l load) send(p *pipeline) (truth workload.Truth, started time.Time, err error) {
	if *otlpload == "" || l.Tools != usualTools || l.Distinct {
		l.End = time.Now()
		bodies, truth := l.Bodies()
		started = time.Now()
		return truth, started, workload.PostAll(p.rig.ctx, p.traces(), bodies, l.senders)
	}
	generator := exec.CommandContext(p.rig.ctx, *otlpload, "-url", p.traces(), fmt.Sprint("-calls=", l.Calls), fmt.Sprint("-hops=", l.Hops),
		fmt.Sprint("-failing=", l.Failing), fmt.Sprint("-window=", l.Window), fmt.Sprint("-batch=", l.Batch), fmt.Sprint("-senders=", l.senders),
		fmt.Sprint("-tenants=", l.Tenants))
	generator.Stderr = os.Stderr
	output, err := generator.Output()
	if err != nil {
		return truth, started, err
	}
	var sent struct {
		workload.Truth
		Started float64 `json:"started_unix"`
	}
	err = json.Unmarshal(output, &sent)
	return sent.Truth, time.UnixMicro(int64(sent.Started * 1e6)), err
}

// A bill is what a load cost. CPU is in seconds for a million spans.
type bill struct{ ownCPU, storeCPU, spansPerSecond, bytesPerSpan, peakMB, rowsPerInsert float64 }

func (b bill) cpu() float64 { return b.ownCPU + b.storeCPU }

func (l load) run(p *pipeline) (bill, error) {
	ownBefore, storeBefore := p.cpu()
	truth, started, err := l.send(p)
	if err != nil {
		return bill{}, err
	}
	if err := p.rig.until("every span to show", func() (bool, error) { return p.shows(truth) }); err != nil {
		return bill{}, err
	}
	spans, took := float64(truth.Spans), time.Since(started)
	time.Sleep(*linger)
	own, store := p.cpu()
	b := bill{ownCPU: (own - ownBefore) * 1e6 / spans, storeCPU: (store - storeBefore) * 1e6 / spans, spansPerSecond: spans / took.Seconds()}
	_, b.peakMB = p.megabytes()
	parts := " FROM system.parts WHERE active AND database = '" + p.database + "'"
	size, err := p.rig.number("SELECT sum(bytes_on_disk)" + parts)
	inserts, err2 := p.rig.number("SELECT max(max_block_number)" + parts + " AND table IN ('observations', 'otel_traces')")
	b.bytesPerSpan, b.rowsPerInsert = size/spans, spans/inserts
	return b, errors.Join(err, err2)
}

func (l load) measure(start func() (*pipeline, error)) (bill, error) {
	p, err := start()
	if err != nil {
		return bill{}, err
	}
	defer p.remove()
	return l.run(p)
}

func median[T any](items []T, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

type variant struct {
	name   string
	change func(*load)
}

func (v variant) load() load {
	l := usual()
	v.change(&l)
	return l
}

// workloads are what Faultline is compared with the peer on.
var workloads = []variant{
	{"usual", func(*load) {}},
	{"outage", func(l *load) { l.Calls, l.Failing = l.Calls/2, 1 }},
	{"tenants", func(l *load) { l.Tenants = 1000 }},
	{"small-requests", func(l *load) { l.Calls, l.Batch, l.senders = l.Calls*3/10, 10, 64 }},
}

// compare runs Faultline and the peer by turns, so that both meet the same machine.
func (v variant) compare(r *rig) error {
	var ours, theirs []bill
	for i := range *runs {
		b, err := v.load().measure(r.startFaultline)
		if ours = append(ours, b); err == nil && *collector != "" && i < *peerRuns {
			b, err = v.load().measure(r.startPeer)
			theirs = append(theirs, b)
		}
		if err != nil {
			return err
		}
	}
	fmt.Println("| measure | Faultline | each run | peer | peer / Faultline |\n|---|---|---|---|---|")
	row := func(name string, value func(bill) float64) {
		fmt.Printf("| %s | %.1f |", name, median(ours, value))
		for _, b := range ours {
			fmt.Printf(" %.1f", value(b))
		}
		if theirs != nil {
			fmt.Printf(" | %.1f | %.2f", median(theirs, value), median(theirs, value)/median(ours, value))
		}
		fmt.Println(" |")
	}
	row("CPU seconds for a million spans", bill.cpu)
	row("of those, the pipeline's", func(b bill) float64 { return b.ownCPU })
	row("of those, ClickHouse's", func(b bill) float64 { return b.storeCPU })
	row("seconds for a million spans", func(b bill) float64 { return 1e6 / b.spansPerSecond })
	row("bytes on disk a span", func(b bill) float64 { return b.bytesPerSpan })
	row("peak memory of the Go process, MB", func(b bill) float64 { return b.peakMB })
	return nil
}

func shapes(r *rig) error {
	variants := []variant{
		{"three hops a call", func(l *load) { l.Hops = true }},
		{"an outage, with a hexadecimal id in each message", func(l *load) { l.Calls, l.Failing, l.Distinct = l.Calls/2, 1, true }},
		{"ten times the tools", func(l *load) { l.Tools *= 10 }},
	}
	fmt.Println("| traffic | spans a second | CPU seconds a million | bytes a span | peak MB | spans an insert |\n|---|---|---|---|---|---|")
	for _, v := range variants {
		b, err := v.load().measure(r.startFaultline)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f | %.1f | %.0f | %.0f | %.0f |\n", v.name, b.spansPerSecond, b.cpu(), b.bytesPerSpan, b.peakMB, b.rowsPerInsert)
	}
	return nil
}
