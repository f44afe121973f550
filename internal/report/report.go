// Package report says why calls failed in a period, what changed since the period
// before, and who should do what.
package report

import (
	"cmp"
	"context"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
)

// A Report is the object of /api/v1/report. docs/reports.md describes its fields.
type Report struct {
	query.Summary
	query.Retries
	Period   Period              `json:"period"`
	Timezone string              `json:"timezone"`
	Method   string              `json:"method,omitempty"`
	Filters  map[string][]string `json:"filters,omitempty"`

	// UnknownShare is the share of failures without a cause. NoEvidence of them came with nothing to go on.
	UnknownShare *float64 `json:"unknown_share"`
	NoEvidence   int64    `json:"no_evidence"`
	Visibility
	People People `json:"people"`
	// DetailSince is set if single failures have expired in this period or the one before.
	DetailSince *time.Time `json:"detail_since,omitempty"`
	// Gaps say where data of this period was lost, or cannot be counted.
	Gaps []query.Gap `json:"gaps,omitempty"`
	// SomeUnread says that some records looked like tool calls and are in no figure. They may belong to any report of the period.
	SomeUnread bool `json:"some_unread,omitempty"`
	// Previous is nil if the period before has no calls.
	Previous *Previous `json:"previous"`

	Causes []Group `json:"causes"`
	By     string  `json:"by"`
	Groups []Group `json:"groups"`
	// Rest sums the groups that Groups has no room for.
	Rest  *Rest    `json:"rest,omitempty"`
	Worse []Change `json:"worse"`

	// New is nil if too little is known of the period before.
	New      []Problem `json:"new"`
	Problems []Problem `json:"problems"`
	// ProblemCount and ProblemFailures cover all problems, listed or not.
	ProblemCount    int64 `json:"problem_count"`
	ProblemFailures int64 `json:"problem_failures"`

	// Wastes are the largest of the wasted calls. Contradicted are the problems that do not behave as they are classed.
	Wastes       []Waste        `json:"wastes"`
	Contradicted []query.Advice `json:"contradicted"`
	// Arguments is nil unless the report is by argument.
	Arguments []Argument `json:"arguments,omitzero"`

	// Alerts are the latest of the AlertCount that fired in the period.
	Alerts     []alerts.Episode `json:"alerts"`
	AlertCount int              `json:"alert_count"`

	Sources  []Source `json:"sources"`
	Interval string   `json:"interval"`
	Timeline []Slot   `json:"timeline"`
}

// Visibility says why some figures are not the whole truth.
type Visibility struct {
	// BlindCalls count as successes, though nobody could have seen a tool error in them.
	BlindCalls int64 `json:"blind_calls"`
	// UnratedFailures come from failures-only sources, and are in no rate.
	UnratedFailures int64 `json:"unrated_failures"`
	// Sampled says that the counts are estimates.
	Sampled bool `json:"sampled"`
}

// Previous sums up the period before.
type Previous struct {
	query.Summary
	Visibility
	Period Period `json:"period"`
	// FirstCall may be early by up to an hour.
	FirstCall time.Time `json:"first_call"`
}

// A Slot is one step of the timeline.
type Slot struct {
	Time time.Time `json:"time"`
	query.Summary
}

// settling is how long after a call its count usually stops changing.
const settling = 15 * time.Second

// Build reads a report from the store.
//
// The totals, causes, groups and timeline come from one statement, so they always
// agree. Problems come from another view. If calls were counted between the two
// readings, both are made again, and an open end then stops short of the newest calls.
func Build(ctx context.Context, store *sink.Store, request Request) (*Report, error) {
	period, err := request.period(ctx, store)
	if err != nil {
		return nil, err
	}
	grouped := request
	grouped.By = groupedBy(request.By)
	r, err := build(ctx, store, grouped, period)
	if err == nil && !r.problemsAddUp() {
		if settled := request.Now.Add(-settling).Truncate(bucket); request.Scope.Until.IsZero() && !request.Recording && settled.After(period.Since) {
			period.Until = settled
		}
		r, err = build(ctx, store, grouped, period)
	}
	if err != nil {
		return nil, err
	}
	if r.By = request.By; r.By == byArgument {
		if r.Arguments, err = queryArguments(ctx, store.Conn, request.during(period), request.Top); err != nil {
			return nil, err
		}
	}
	return r, r.addRetries(ctx, store.Conn, request.during(period), request.Top)
}

func (r Request) period(ctx context.Context, store *sink.Store) (Period, error) {
	since, until := r.Scope.Since, r.Scope.Until
	if r.Recording {
		first, last, err := extent(ctx, store.Conn)
		if err != nil {
			return Period{}, err
		}
		if since.IsZero() && (until.IsZero() || first.Before(until)) {
			since = first
		}
		if until.IsZero() && last.After(since) {
			until = last
		}
	}
	until = cmp.Or(until, r.Now)
	if since.IsZero() {
		since = until.AddDate(0, 0, -1)
	}
	return newPeriod(since, until, r.Now.Location()), nil
}

func build(ctx context.Context, store *sink.Store, request Request, period Period) (*Report, error) {
	var (
		earlier                = period.before()
		interval, starts       = period.slots()
		scope, scopeBefore     = request.during(period), request.during(earlier)
		now, slots, before     []tally
		affected               map[facet]impact
		problems               []problemRow
		sources, sourcesBefore []sourceRow
		episodes               []alerts.Episode
		gaps                   []query.Gap
		sealed                 time.Time
		someUnread             bool
		canTellNew             bool
	)
	reading, ctx := errgroup.WithContext(ctx)
	reading.Go(func() (err error) { now, slots, err = queryTallies(ctx, store.Conn, scope, request.By, starts); return })
	reading.Go(func() (err error) { episodes, err = alerts.History(ctx, store.Conn, scope); return })
	reading.Go(func() (err error) { affected, err = queryImpacts(ctx, store.Conn, scope, request.By); return })
	reading.Go(func() (err error) {
		problems, canTellNew, err = queryProblems(ctx, store.Conn, request, period)
		return
	})
	reading.Go(func() (err error) {
		if sources, err = querySources(ctx, store.Conn, scope); err != nil {
			return err
		}
		if sourcesBefore, err = querySources(ctx, store.Conn, scopeBefore); err != nil {
			return err
		}
		if someUnread, err = queryUnread(ctx, store.Conn, scope); err != nil {
			return err
		}
		if before, _, err = queryTallies(ctx, store.Conn, scopeBefore, request.By, []time.Time{earlier.Since}); err != nil {
			return err
		}
		if gaps, err = query.GapsIn(ctx, store.Conn, period.Since, period.Until); err != nil {
			return err
		}
		sealed, err = store.SealedBefore(ctx)
		return err
	})
	if err := reading.Wait(); err != nil {
		return nil, err
	}

	zone := request.Now.Location()
	r := &Report{
		Summary: summarize(now), Visibility: visibility(now), People: affected[facet{Kind: "all"}].people(),
		SomeUnread: someUnread, Gaps: gaps, Period: period, Timezone: zone.String(), Method: scope.Method, Filters: scope.Names, By: request.By,
		Interval: interval.name, Timeline: timeline(starts, slots), Sources: compareSources(sources, sourcesBefore), Worse: []Change{},
	}
	if r.Failures > 0 {
		r.UnknownShare = new(float64(r.NoCause()) / float64(r.Failures))
	}
	for _, n := range sumByOutcome(now, func(t tally) float64 { return t.NoEvidence }) {
		r.NoEvidence = min(r.NoCause(), r.NoEvidence+round(n))
	}
	if sealed.Unix() > max(0, earlier.Since.Unix()) {
		r.DetailSince = new(sealed.In(zone))
	}
	c := comparison{now: now, before: before, affected: affected}
	r.Causes, _ = c.breakDown("cause", MaxTop)
	r.Groups, r.Rest = c.breakDown(request.By, request.Top)
	if len(before) > 0 {
		r.Previous = &Previous{summarize(before), visibility(before), earlier, firstCall(before).In(zone)}
		r.listChanges(c.worse(request.By, float64(period.length())/float64(r.Previous.covered())), request.Top)
	}
	r.listAlerts(episodes, request.Top)
	r.listProblems(problems, canTellNew, request)
	// The totals are rounded cause by cause, so the readings are compared before that.
	if len(problems) > 0 && math.Abs(problems[0].AllFailures-failedWeight(now)) < 0.5 {
		r.ProblemFailures = r.Failures
	}
	return r, nil
}

func (p *Previous) covered() time.Duration { return p.Period.Until.Sub(p.FirstCall) }

func (r *Report) detailIsWhole() bool {
	return r.DetailSince == nil || !r.DetailSince.After(r.Period.Since)
}

func (r *Report) problemsAddUp() bool { return !r.detailIsWhole() || r.ProblemFailures == r.Failures }

func round(x float64) int64 { return int64(math.Round(x)) }
