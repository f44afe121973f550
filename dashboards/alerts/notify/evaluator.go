package notify

import (
	"cmp"
	"context"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
)

const (
	// queryTimeout is Grafana's too.
	queryTimeout = 30 * time.Second
	// failingAfter is how long a rule may go unevaluated before that is an alert itself.
	failingAfter = 2 * time.Minute
	// laggingAfter is how long data may wait before its absence no longer means anything.
	laggingAfter = time.Minute
	// fewBuckets are unsettled at any time under live traffic.
	fewBuckets = 12
)

// An Evaluator knows which alerts are firing.
type Evaluator struct {
	conn   driver.Conn
	queue  *queue.Queue
	config *alerts.Config
	uiURL  string

	mu     sync.Mutex
	firing map[*alerts.Rule]map[string]alerts.Alert
	// failing holds the time since which each rule could not be evaluated.
	failing map[*alerts.Rule]time.Time
	lagging bool
	// The unsettled buckets were last few or shrinking at keptUp.
	unsettled int
	keptUp    time.Time
}

// NewEvaluator returns an evaluator with nothing firing. Its alerts link to uiURL.
func NewEvaluator(conn driver.Conn, q *queue.Queue, c *alerts.Config, uiURL string) *Evaluator {
	return &Evaluator{
		conn: conn, queue: q, config: c, uiURL: uiURL,
		firing: map[*alerts.Rule]map[string]alerts.Alert{}, failing: map[*alerts.Rule]time.Time{},
	}
}

// Run evaluates the rules until ctx ends, each by itself so that a slow one holds up no other.
// recall, if set, is given what was firing shortly before, which an earlier process may have told of.
func (e *Evaluator) Run(ctx context.Context, recall func([]alerts.Alert)) {
	var running sync.WaitGroup
	for _, rule := range alerts.Rules {
		if rule.Every > 0 {
			running.Go(func() { e.watch(ctx, rule, recall) })
		}
	}
	running.Wait()
}

func (e *Evaluator) watch(ctx context.Context, rule *alerts.Rule, recall func([]alerts.Alert)) {
	before := time.Now().Add(-10 * time.Minute)
	if rule == alerts.SourceSilent {
		// If it was Faultline that was away, exporters need a moment to notice that it is back.
		pause.For(ctx, 2*time.Minute)
	}
	for ctx.Err() == nil {
		start := time.Now()
		if e.Check(ctx, rule, start) == nil && recall != nil && rule.HasSQL() {
			attempt, cancel := context.WithTimeout(ctx, queryTimeout)
			if earlier, err := Evaluate(attempt, e.conn, rule, e.config, e.uiURL, before); err == nil {
				recall(earlier)
				recall = nil
			}
			cancel()
		}
		took := time.Since(start)
		pause.For(ctx, max(rule.Every-took, took))
	}
}

// Check evaluates one rule as of now. If it cannot, the rule's alerts stay as they are.
func (e *Evaluator) Check(ctx context.Context, rule *alerts.Rule, now time.Time) (err error) {
	attempt, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var found []alerts.Alert
	switch rule {
	case alerts.BacklogGrowing:
		found, err = e.backlog(attempt, now)
	case alerts.EvaluationFailing:
		found = e.failures(now)
	default:
		found, err = Evaluate(attempt, e.conn, rule, e.config, e.uiURL, now)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if err != nil {
		if _, known := e.failing[rule]; !known && ctx.Err() == nil {
			slog.Warn("an alert rule cannot be evaluated, and will be tried again", "rule", rule.Name, "error", err)
			e.failing[rule] = now
		}
		return err
	}
	delete(e.failing, rule)
	before, after := e.firing[rule], map[string]alerts.Alert{}
	if e.lagging && rule.HasSQL() {
		if rule == alerts.SourceSilent {
			return nil
		}
		maps.Copy(after, before)
	}
	for _, alert := range found {
		id := fingerprint(alert)
		if alert.StartsAt = before[id].StartsAt; alert.StartsAt.IsZero() {
			alert.StartsAt = now.UTC().Truncate(time.Second)
			slog.Warn("alert firing", "alert", rule.Name, "summary", alert.Annotations["summary"])
		}
		after[id] = alert
	}
	for id, alert := range before {
		if _, still := after[id]; !still {
			slog.Info("alert resolved", "alert", rule.Name, "summary", alert.Annotations["summary"])
		}
	}
	e.firing[rule] = after
	return nil
}

// backlog asks NATS first, and so works while ClickHouse is away.
func (e *Evaluator) backlog(ctx context.Context, now time.Time) ([]alerts.Alert, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	backlog, err := e.queue.Backlog(ctx)
	unsettled, storeErr := query.Unsettled(ctx, e.conn)

	e.mu.Lock()
	defer e.mu.Unlock()
	if storeErr == nil {
		if unsettled < fewBuckets || unsettled < e.unsettled || e.unsettled < fewBuckets {
			e.keptUp = now
		}
		e.unsettled = unsettled
	}
	var waited, stuck time.Duration
	if backlog.Messages > 0 {
		waited = now.Sub(backlog.Oldest)
	}
	if e.unsettled >= fewBuckets {
		stuck = now.Sub(e.keptUp)
	}
	e.lagging = err != nil || max(waited, stuck) > laggingAfter

	var description string
	switch limit := e.config.BacklogAfter(); {
	case err != nil:
		return nil, err
	case waited > limit || backlog.Fill > 0.8:
		description = fmt.Sprintf("%d messages wait in the queue, the oldest for %v, and it is %.0f%% full. Check the workers and ClickHouse.",
			backlog.Messages, waited.Round(time.Second), 100*backlog.Fill)
	case stuck > limit:
		description = fmt.Sprintf("%d five-second buckets are stored but not counted, and their number has not fallen for %v. Check the workers' logs.",
			e.unsettled, stuck.Round(time.Second))
	default:
		return nil, nil
	}
	return []alerts.Alert{alerts.BacklogGrowing.Alert(e.uiURL, now, nil, "Faultline is falling behind", description+" Dashboards and the other alerts are late.")}, nil
}

// failures keeps the errors' text out of the alert: it may name hosts and users, and is in the log.
func (e *Evaluator) failures(now time.Time) []alerts.Alert {
	e.mu.Lock()
	defer e.mu.Unlock()
	var rules []string
	for _, rule := range alerts.Rules {
		if since, failing := e.failing[rule]; failing && now.Sub(since) >= failingAfter {
			rules = append(rules, rule.Name)
		}
	}
	if rules == nil {
		return nil
	}
	return []alerts.Alert{alerts.EvaluationFailing.Alert(e.uiURL, now, nil, "Faultline cannot evaluate its alerts",
		"These rules can neither fire nor resolve: "+strings.Join(rules, ", ")+". Check ClickHouse and NATS; the log has the error.")}
}

// QueueAway reports whether NATS failed to answer when it was last asked.
func (e *Evaluator) QueueAway() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, away := e.failing[alerts.BacklogGrowing]
	return away
}

// Firing returns the alerts in the order of their rules. It is never nil.
func (e *Evaluator) Firing() []alerts.Alert {
	e.mu.Lock()
	defer e.mu.Unlock()
	firing := []alerts.Alert{}
	for _, rule := range alerts.Rules {
		firing = append(firing, slices.SortedFunc(maps.Values(e.firing[rule]), func(a, b alerts.Alert) int {
			return cmp.Compare(fmt.Sprint(a.Labels), fmt.Sprint(b.Labels))
		})...)
	}
	return firing
}

// fingerprint identifies an alert by its labels.
func fingerprint(a alerts.Alert) string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprintf("%q", a.Labels)))
}
