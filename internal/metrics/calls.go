package metrics

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
)

const (
	readEvery = 10 * time.Second
	// openFor is how long after its hour a call can still arrive and be counted.
	openFor = 3 * time.Hour
)

var callsTotal = prometheus.NewDesc("faultline_calls_total",
	"Tool calls, weighted for sampling. One process at a time serves this.", []string{"server", "category", "disposition", "owner"}, nil)

// Calls is the counter faultline_calls_total. It follows the counts in ClickHouse, which are exact
// after resends, and its ledger is kept in NATS, so that the next process goes on from the same values.
type Calls struct {
	counts  countReader
	saved   queue.Value
	leading func() bool
	// start is the ledger to begin with if none was saved, encoded.
	start []byte
	// shown is nil until this process has led for one reading.
	shown atomic.Pointer[ledger]
}

// CountCalls adds the counter, which shows while leading. If no process has counted before, it counts from now.
func (m *Metrics) CountCalls(ctx context.Context, conn driver.Conn, saved queue.Value, leading func() bool) (*Calls, error) {
	c := &Calls{counts: countReader{conn, map[extent]piece{}}, saved: saved, leading: leading}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = c.begin(ctx, time.Now()) // Read tries again: the tables may not be there yet.
	return c, m.registry.Register(c)
}

func openFrom(now time.Time) time.Time { return now.Add(-openFor).Truncate(time.Hour) }

func (c *Calls) begin(ctx context.Context, now time.Time) error {
	tallies, err := c.counts.tallies(ctx, openFrom(now), now)
	if err == nil {
		c.start, err = encode(newLedger(openFrom(now), tallies))
	}
	return err
}

// Run reads the counts until ctx ends.
func (c *Calls) Run(ctx context.Context, lull *query.Lull) {
	var read time.Time
	for failing, wait := false, time.Second; pause.For(ctx, wait); {
		if !failing && c.shown.Load() != nil && c.leading() && lull.Spares(ctx, read) {
			wait = pause.UntilBeat(readEvery)
			continue
		}
		read, wait = time.Now(), readEvery
		attempt, cancel := context.WithTimeout(ctx, 30*time.Second)
		err := c.Read(attempt, read)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("faultline_calls_total cannot be brought up to date, and will be tried again", "error", err)
		}
		failing = err != nil
	}
}

// Read brings the counter up to date. A value shows only once it is saved, so no process shows less.
func (c *Calls) Read(ctx context.Context, now time.Time) error {
	if !c.leading() {
		c.shown.Store(nil)
		return nil
	}
	saved, revision, err := c.saved.Load(ctx)
	if err == nil && revision == 0 {
		if c.start == nil {
			err = c.begin(ctx, now)
		}
		saved = c.start
	}
	if err != nil {
		return err
	}
	l := newLedger(time.Time{}, nil)
	if err := gob.NewDecoder(bytes.NewReader(saved)).Decode(l); err != nil {
		return err
	}
	tallies, err := c.counts.tallies(ctx, l.From, now)
	if err != nil {
		return err
	}
	// An idle server writes nothing.
	before := fmt.Sprint(l)
	if from := openFrom(now); from.After(l.From) {
		l.advance(from, tallies)
	} else {
		l.advance(l.From, tallies)
	}
	if revision == 0 || fmt.Sprint(l) != before {
		if saved, err = encode(l); err == nil {
			_, err = c.saved.Store(ctx, saved, revision)
		}
		if err != nil {
			return err
		}
	}
	c.start = nil
	c.shown.Store(l)
	return nil
}

func encode(l *ledger) ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(l)
	return encoded.Bytes(), err
}

// Describe is for Prometheus's registry.
func (*Calls) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- callsTotal }

// Collect is for Prometheus's registry.
func (c *Calls) Collect(samples chan<- prometheus.Metric) {
	l := c.shown.Load()
	if l == nil || !c.leading() {
		return
	}
	for server, totals := range l.Totals {
		for o, n := range totals {
			samples <- prometheus.MustNewConstMetric(callsTotal, prometheus.CounterValue, n, strings.ToValidUTF8(server, "\uFFFD"), o.Category, o.Disposition, o.Owner)
		}
	}
}
