package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A Key names a group. Name is empty where nobody said, and Server is set only where the name is one server's, as a tool's is.
type Key struct {
	Server string `json:"server,omitempty"`
	Name   string `json:"name"`
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Server, other.Server), cmp.Compare(k.Name, other.Name))
}

// A Group is one row of a breakdown. The rates of a cause or an owner are shares of all calls.
type Group struct {
	Key
	query.Summary
	Visibility
	People People `json:"people"`
	// Cause is the commonest one. Owner, Hint and Example go with it.
	Cause   classify.Category `json:"cause,omitempty"`
	Owner   classify.Owner    `json:"owner,omitempty"`
	Hint    string            `json:"hint,omitempty"`
	Example string            `json:"example,omitempty"`
	// Previous is nil if the group had no calls in the period before.
	Previous *Earlier `json:"previous"`
	// Worse says that it has a Change, listed or not.
	Worse bool `json:"worse,omitempty"`
}

// Earlier is a group in the period before.
type Earlier struct {
	query.Summary
	Visibility
}

// Rest is the groups beyond the top ones.
type Rest struct {
	Groups int `json:"groups"`
	query.Summary
	Visibility
}

// People says who met some failures.
type People struct {
	// Callers counts users, and sessions that name no user.
	Callers  int64 `json:"callers"`
	Sessions int64 `json:"sessions"`
	Tenants  int64 `json:"tenants"`
	// AnonymousFailures name no caller.
	AnonymousFailures int64 `json:"anonymous_failures"`
}

// atLeast is the fewest people that can have been affected, which is what ranks.
func (p People) atLeast() int64 { return max(p.Callers, p.Tenants, min(1, p.AnonymousFailures)) }

func peopleIn(p query.PeopleRow) People {
	return People{int64(p.Callers), int64(p.Sessions), int64(p.Tenants), round(p.Anonymous)}
}

// A facet is a set of failures: all of them, a dimension's group, or one cause in such a group.
type facet struct {
	Kind string
	Key
	Category string
}

type impact struct {
	Facet []string `ch:"facet"`
	query.PeopleRow
	Message string `ch:"last_message"`
	Hint    string `ch:"last_hint"`
}

func (i impact) people() People { return peopleIn(i.PeopleRow) }

// queryImpacts reads what only single failures can tell. People do not add up, so each facet is counted apart.
func queryImpacts(ctx context.Context, conn driver.Conn, scope query.Scope, by string) (map[facet]impact, error) {
	server, name := groupColumns(by)
	var rows []impact
	err := conn.Select(ctx, &rows, fmt.Sprintf(`
		SELECT facet, %[1]s, (max((time, message, hint)) AS last).2 AS last_message, last.3 AS last_hint
		FROM (
			SELECT time, caller, tenant, weight, message, toString(hint) AS hint, arrayJoin(CAST([
				['all', '', '', ''],
				['cause', '', category, ''],
				['group', %[2]s, %[3]s, ''],
				['group', %[2]s, %[3]s, category]
			] AS Array(Array(String)))) AS facet
			FROM %[4]s AND `+query.Failed+`)
		GROUP BY facet`,
		query.PeopleColumns, server, name, scope.Failures()))
	impacts := map[facet]impact{}
	for _, row := range rows {
		impacts[facet{row.Facet[0], Key{row.Facet[1], row.Facet[2]}, row.Facet[3]}] = row
	}
	return impacts, err
}

// A comparison holds two periods' tallies by group.
type comparison struct {
	now, before []tally
	affected    map[facet]impact
}

// isVerdict is true of the dimensions that successes do not have.
func isVerdict(by string) bool { return by == "cause" || by == "owner" }

func grouped(tallies []tally, by string) map[Key][]tally {
	return split(tallies, func(t tally) Key {
		if by == "cause" {
			return Key{Name: t.Category}
		}
		return Key{t.Server, t.Name}
	})
}

func (c comparison) impact(by string, key Key, category classify.Category) impact {
	if by == "cause" {
		return c.affected[facet{Kind: "cause", Key: key}]
	}
	return c.affected[facet{"group", key, string(category)}]
}

func (c comparison) breakDown(by string, top int) ([]Group, *Rest) {
	now, before := grouped(c.now, by), grouped(c.before, by)
	sum, sumBefore := summarizer(by, c.now), summarizer(by, c.before)
	groups := []Group{}
	for key, tallies := range now {
		if isVerdict(by) && tallies[0].Category == string(classify.OK) {
			continue
		}
		g := Group{Key: key, Summary: sum(tallies), Visibility: visibility(tallies), People: c.impact(by, key, "").people()}
		if failed := slices.DeleteFunc(slices.Clone(tallies), func(t tally) bool { return !t.failed() }); len(failed) > 0 {
			cause, ofCause := commonest(failed, func(t tally) string { return t.Category })
			owner, _ := commonest(ofCause, func(t tally) string { return t.Owner })
			g.Cause, g.Owner = classify.Category(cause), classify.Owner(owner)
			last := c.impact(by, key, g.Cause)
			g.Hint, g.Example = cmp.Or(last.Hint, g.Cause.Advice()), last.Message
		}
		if len(before[key]) > 0 || isVerdict(by) && len(c.before) > 0 {
			g.Previous = &Earlier{sumBefore(before[key]), visibility(before[key])}
		}
		groups = append(groups, g)
	}
	// A group with failures has affected somebody, even if its detail has expired.
	people := func(g Group) int64 { return max(g.People.atLeast(), min(1, g.Failures)) }
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(people(b), people(a)), cmp.Compare(b.Failures, a.Failures), cmp.Compare(b.Calls, a.Calls), a.compare(b.Key))
	})
	if len(groups) <= top {
		return groups, nil
	}
	var others []tally
	for _, g := range groups[top:] {
		others = append(others, now[g.Key]...)
	}
	return groups[:top], &Rest{len(groups) - top, sum(others), visibility(others)}
}

// summarizer returns what sums a group. A cause or an owner has no successes, so its rates are shares of all calls.
func summarizer(by string, all []tally) func([]tally) query.Summary {
	if !isVerdict(by) {
		return summarize
	}
	total := ratedCalls(all).weight
	return func(tallies []tally) query.Summary {
		s, own := summarize(tallies), ratedCalls(tallies).weight
		if total == 0 || own == 0 && s.Failures > 0 {
			return s
		}
		for _, rate := range []**float64{&s.FailureRate, &s.RetryableRate, &s.FatalRate} {
			*rate = new(*cmp.Or(*rate, new(0.0)) * own / total)
		}
		return s
	}
}

// commonest returns the name with the most calls, and its tallies.
func commonest(tallies []tally, name func(tally) string) (string, []tally) {
	calls := map[string]float64{}
	for _, t := range tallies {
		calls[name(t)] += t.Calls
	}
	most := slices.MaxFunc(slices.Sorted(maps.Keys(calls)), func(a, b string) int { return cmp.Compare(calls[a], calls[b]) })
	return most, split(tallies, name)[most]
}
