package alerts

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
)

const (
	// queryTimeout is Grafana's too.
	queryTimeout = 30 * time.Second
	// warmUp is how long exporters may need to notice that Faultline is back, and to catch up.
	warmUp = 2 * time.Minute
	// Unless a rule stirs, its checks are this many times as far apart as they are long, up to longestSpacing.
	// That is a little under a minute, since they keep to the rule's beat.
	checkSpacing   = 50
	longestSpacing = 55 * time.Second
)

// An Evaluator knows which alerts are firing.
//
// Not knowing never resolves an alert: while a rule cannot be evaluated, while data waits
// to be counted, and just after a start, what was firing stays firing.
type Evaluator struct {
	conn   driver.Conn
	queue  *queue.Queue
	config *Config
	uiURL  string

	// recalling is held while the history is first read, which was at recalledAt.
	recalling  sync.Mutex
	recalledAt time.Time

	mu sync.Mutex
	// firing is by fingerprint, and ended holds what the history has yet to hear of.
	firing map[string]*incident
	ended  []*incident
	// failing holds the time since which each rule could not be evaluated.
	failing map[*Rule]time.Time
	lagging bool
	// The unsettled buckets were last few or shrinking at keptUp.
	unsettled int
	keptUp    time.Time
}

// An incident is an alert from its start to its end.
type incident struct {
	Alert
	rule *Rule
	// until is when it was last found, or when it ended.
	until time.Time
	// recorded says that the history has had it, and missed when it was first seen to be gone from there.
	recorded bool
	missed   time.Time
}

// NewEvaluator returns an evaluator whose alerts link to uiURL.
func NewEvaluator(conn driver.Conn, q *queue.Queue, c *Config, uiURL string) *Evaluator {
	return &Evaluator{conn: conn, queue: q, config: c, uiURL: uiURL, firing: map[string]*incident{}, failing: map[*Rule]time.Time{}}
}

// Run evaluates the rules until ctx ends, each by itself so that a slow one holds up no other.
// While leading, it writes the history.
func (e *Evaluator) Run(ctx context.Context, lull *query.Lull, leading func() bool) {
	var running sync.WaitGroup
	for _, rule := range Rules {
		if rule.Every > 0 {
			running.Go(func() { e.watch(ctx, rule, lull) })
		}
	}
	e.keepHistory(ctx, leading)
	running.Wait()
}

func (e *Evaluator) watch(ctx context.Context, rule *Rule, lull *query.Lull) {
	if rule == SourceSilent {
		pause.For(ctx, warmUp)
	}
	var looked, due time.Time
	for failed := false; ctx.Err() == nil; {
		start := time.Now()
		// The other rules are about Faultline itself, or about silence.
		maySkip := !failed && rule.isByServer()
		if maySkip && lull.Spares(ctx, looked) {
			pause.Beat(ctx, rule.Every)
			continue
		}
		looked = start
		if !maySkip || !start.Before(due) || !e.isCalm(ctx, rule, start) {
			failed = e.Check(ctx, rule, start) != nil // It has been logged, and EvaluationFailing will tell.
			due = start.Add(min(checkSpacing*time.Since(start), longestSpacing))
		}
		took := time.Since(start)
		pause.For(ctx, max(rule.Every-took, took))
	}
}

func (e *Evaluator) isCalm(ctx context.Context, rule *Rule, now time.Time) bool {
	ctx, cancel := context.WithTimeout(ctx, rule.Every)
	defer cancel()
	stirs, err := rule.Stirs(ctx, e.conn, e.config, e.Firing(), now)
	return err == nil && !stirs
}

// Check evaluates one rule as of now. If it cannot, the rule's alerts stay as they are.
func (e *Evaluator) Check(ctx context.Context, rule *Rule, now time.Time) (err error) {
	attempt, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var found []Alert
	switch rule {
	case BacklogGrowing:
		found, err = e.backlog(attempt, now)
	case EvaluationFailing:
		found = e.failures(now)
	default:
		if err = e.recall(attempt, now); err == nil {
			found, err = rule.Evaluate(attempt, e.conn, e.config, e.uiURL, now)
		}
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
	if !e.lagging || rule != SourceSilent {
		e.update(rule, found, now)
	}
	return nil
}

func (e *Evaluator) update(rule *Rule, found []Alert, now time.Time) {
	isFound := map[string]bool{}
	for _, alert := range found {
		id := alert.Fingerprint()
		latest := &incident{Alert: alert, rule: rule, until: now}
		if before := e.firing[id]; before != nil {
			latest.recorded, latest.missed = before.recorded, before.missed
			e.moveStart(latest, before.StartsAt)
		} else {
			slog.Warn("alert firing", "alert", rule.Name, "summary", alert.Annotations["summary"])
		}
		e.firing[id], isFound[id] = latest, true
	}
	if e.lagging && rule.HasSQL() {
		return
	}
	for id, i := range e.firing {
		if i.rule != rule || isFound[id] || i.Recalled && now.Sub(e.recalledAt) < warmUp {
			continue
		}
		slog.Info("alert resolved", "alert", rule.Name, "summary", i.Annotations["summary"])
		delete(e.firing, id)
		// Of one that ended while no process ran, only its last sighting is known.
		if !i.Recalled {
			i.until = now
		}
		e.ended = append(e.ended[max(0, len(e.ended)-MaxHistory):], i)
	}
}

func (e *Evaluator) moveStart(i *incident, start time.Time) {
	recalled := i.Recalled
	i.Alert = i.rule.alert(e.uiURL, start, i.Labels, i.Annotations["summary"], i.Annotations["description"])
	i.Recalled = recalled
}

// Firing returns the alerts in the order of their rules. It is never nil.
func (e *Evaluator) Firing() []Alert {
	e.mu.Lock()
	defer e.mu.Unlock()
	firing := []Alert{}
	for _, i := range slices.SortedFunc(maps.Values(e.firing), func(a, b *incident) int {
		return cmp.Or(slices.Index(Rules, a.rule)-slices.Index(Rules, b.rule), cmp.Compare(fmt.Sprint(a.Labels), fmt.Sprint(b.Labels)))
	}) {
		firing = append(firing, i.Alert)
	}
	return firing
}
