package alerts

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// tenantsHeading starts the list of tenants that ends a description. The history leaves the list
// out, so that deleting a tenant's own alerts leaves its name nowhere.
const tenantsHeading = "Tenants: "

// rewriteAfter is how old the history's words on a firing alert may grow.
const rewriteAfter = time.Minute

// open returns the episodes that the history has as firing, by fingerprint.
func (e *Evaluator) open(ctx context.Context) (map[string]Episode, error) {
	var episodes []Episode
	// No alert ended after this, and all started before it.
	const never = "4294967295"
	err := e.conn.Select(ctx, &episodes, "SELECT * FROM alerts(since = "+never+", until = "+never+") ORDER BY started DESC")
	open := map[string]Episode{}
	for _, episode := range episodes {
		open[Alert{Labels: episode.labels()}.Fingerprint()] = episode
	}
	return open, err
}

// recall takes over, once, what was firing when the last process stopped.
func (e *Evaluator) recall(ctx context.Context, now time.Time) error {
	e.recalling.Lock()
	defer e.recalling.Unlock()
	if !e.recalledAt.IsZero() {
		return nil
	}
	open, err := e.open(ctx)
	if err != nil {
		return fmt.Errorf("reading the history of alerts: %w", err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.recalledAt = now
	for id, episode := range open {
		if rule := Find(episode.Name); rule != nil && e.firing[id] == nil {
			alert := rule.alert(e.uiURL, episode.Started, episode.labels(), episode.Summary, episode.Description)
			alert.Recalled = true
			e.firing[id] = &incident{Alert: alert, rule: rule, until: episode.LastSeen, recorded: true}
		}
	}
	return nil
}

func (e *Evaluator) keepHistory(ctx context.Context, leading func() bool) {
	var recordedAt time.Time
	for failing := false; pause.Beat(ctx, time.Second); {
		if time.Since(recordedAt) < rewriteAfter/2 && (failing || !leading() || !e.hasNews()) {
			continue
		}
		recordedAt = time.Now()
		attempt, cancel := context.WithTimeout(ctx, queryTimeout)
		err := e.Record(attempt, leading(), recordedAt)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("the history of alerts cannot be kept, and will be tried again", "error", err)
		}
		failing = err != nil
	}
}

func (e *Evaluator) hasNews() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, i := range e.firing {
		if !i.recorded {
			return true
		}
	}
	return len(e.ended) > 0
}

// Record brings the evaluator and the history into line. Every process takes its alerts' starts
// from the history, and the leading one writes to it.
func (e *Evaluator) Record(ctx context.Context, leading bool, now time.Time) error {
	if err := e.recall(ctx, now); err != nil {
		return err
	}
	open, err := e.open(ctx)
	if err != nil {
		return err
	}
	changes, ended := e.compare(open, now)
	if leading && len(changes) > 0 {
		if err := e.write(ctx, changes); err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ended = slices.DeleteFunc(e.ended, func(i *incident) bool { return slices.Contains(ended, i) })
	for _, episode := range changes {
		if i := e.firing[Alert{Labels: episode.labels()}.Fingerprint()]; i != nil && leading && episode.Ended == nil {
			i.recorded = true
		}
	}
	return nil
}

// compare returns what the history lacks, and the ended incidents that this deals with. What was
// recorded and is gone from the history has been deleted on purpose, and comes back only if it is found again.
func (e *Evaluator) compare(open map[string]Episode, now time.Time) (changes []Episode, ended []*incident) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, i := range e.ended {
		stored, isOpen := open[i.Fingerprint()]
		if isOpen && !stored.Started.After(i.until) {
			e.moveStart(i, stored.Started)
			delete(open, i.Fingerprint())
		} else if i.recorded {
			continue
		}
		changes = append(changes, i.episode(new(i.until)))
	}
	for id, i := range e.firing {
		stored, isOpen := open[id]
		delete(open, id)
		switch {
		case isOpen:
			i.recorded, i.missed = true, time.Time{}
			if e.moveStart(i, stored.Started); i.until.Sub(stored.LastSeen) >= rewriteAfter {
				changes = append(changes, i.episode(nil))
			}
		case !i.recorded, i.missed.Before(i.until) && !i.missed.IsZero():
			changes = append(changes, i.episode(nil))
		case i.missed.IsZero():
			i.missed = now
		}
	}
	// These were left by another process, for alerts that this one does not find.
	for _, stored := range open {
		if now.Sub(stored.LastSeen) > rewriteAfter+warmUp {
			stored.Ended = &stored.LastSeen
			changes = append(changes, stored)
		}
	}
	return changes, slices.Clone(e.ended)
}

func (i *incident) episode(ended *time.Time) Episode {
	description, _, _ := strings.Cut(i.Annotations["description"], " "+tenantsHeading)
	return Episode{
		Name: i.rule.Name, Severity: i.rule.Severity, Server: i.Labels["server"], Tenant: i.Labels["tenant"], Source: i.Labels["source"],
		Started: i.StartsAt, Ended: ended, LastSeen: i.until, Summary: i.Annotations["summary"], Description: description,
	}
}

func (e *Evaluator) write(ctx context.Context, episodes []Episode) error {
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"async_insert": 0, "distributed_foreground_insert": 1}))
	batch, err := e.conn.PrepareBatch(ctx, "INSERT INTO alert_history (started, name, server, tenant, source, severity, until, firing, summary, description)")
	if err != nil {
		return err
	}
	defer batch.Close()
	for _, p := range episodes {
		if err := batch.Append(p.Started, p.Name, p.Server, p.Tenant, p.Source, p.Severity, p.LastSeen, p.Ended == nil, p.Summary, p.Description); err != nil {
			return err
		}
	}
	return batch.Send()
}
