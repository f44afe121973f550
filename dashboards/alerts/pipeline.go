package alerts

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
)

// This file holds the rules on Faultline itself, which no SQL can see.

const (
	// failingAfter is how long a rule may go unevaluated before that is an alert itself.
	failingAfter = 2 * time.Minute
	// laggingAfter is how long data may wait before its absence no longer means anything.
	laggingAfter = time.Minute
	// fewBuckets are unsettled at any time under live traffic.
	fewBuckets = 12
)

// backlog asks NATS first, and so works while ClickHouse is away.
func (e *Evaluator) backlog(ctx context.Context, now time.Time) ([]Alert, error) {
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
	return []Alert{BacklogGrowing.Alert(e.uiURL, now, nil, "Faultline is falling behind", description+" Dashboards and the other alerts are late.")}, nil
}

// failures keeps the errors' text out of the alert: it may name hosts and users, and is in the log.
func (e *Evaluator) failures(now time.Time) []Alert {
	e.mu.Lock()
	defer e.mu.Unlock()
	var rules []string
	for _, rule := range Rules {
		if since, failing := e.failing[rule]; failing && now.Sub(since) >= failingAfter {
			rules = append(rules, rule.Name)
		}
	}
	if rules == nil {
		return nil
	}
	return []Alert{EvaluationFailing.Alert(e.uiURL, now, nil, "Faultline cannot evaluate its alerts",
		"These rules can neither fire nor resolve: "+strings.Join(rules, ", ")+". Check ClickHouse and NATS; the log has the error.")}
}

// QueueAway reports whether NATS failed to answer when it was last asked.
func (e *Evaluator) QueueAway() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, away := e.failing[BacklogGrowing]
	return away
}

// Blind reports whether some rule has gone unevaluated for long enough to fire EvaluationFailing.
func (e *Evaluator) Blind() bool { return len(e.failures(time.Now())) > 0 }
