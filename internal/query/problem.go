package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/classify"
)

// A Problem is all that is known of one problem: the object of /api/v1/problems/{id}.
type Problem struct {
	ID string `json:"id"`
	// FirstSeen and LastSeen go by every failure that is still kept, whatever the scope.
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
	// Latest is the scope's newest failure, or else the newest of all. Its verdict is the problem's.
	Latest Failure `json:"latest"`
	// Method is the scope's, or "all" if that named none and the problem never hit a tool call.
	Method string `json:"method,omitempty"`

	// The rest is of the scope. If the problem is benign, so are the calls that it counts.
	Failures float64 `json:"failures"`
	People   struct {
		Callers   uint64  `json:"callers"`
		Sessions  uint64  `json:"sessions"`
		Tenants   uint64  `json:"tenants"`
		Anonymous float64 `json:"anonymous_failures"`
	} `json:"people"`
	// By holds, for each of ProblemFacets, the commonest values.
	By map[string]Facet `json:"by"`
}

// ProblemFacets are the columns that a problem's failures are broken down by.
var ProblemFacets = []string{"version", "tool", "tenant", "caller", "client", "credential", "gateway", "environment", "category", "message"}

// A Facet is the commonest of Count values.
type Facet struct {
	Count uint64       `json:"count"`
	Top   []FacetValue `json:"top"`
}

// A FacetValue is the failures that have one value.
type FacetValue struct {
	Name      string    `json:"name" ch:"name"`
	Failures  float64   `json:"failures" ch:"failed"`
	FirstSeen time.Time `json:"first_seen" ch:"first_seen"`
	LastSeen  time.Time `json:"last_seen" ch:"last_seen"`
}

const facetValues = 5

// weighted counts rows of failures, with the fractions of sampling rounded.
const weighted = "floor(sum(weight) + 0.5)"

// IsBenign reports whether the problem is part of normal operation.
func (p *Problem) IsBenign() bool { return p.Latest.Disposition == string(classify.Benign) }

// Condition is true of the rows of failures that the problem's figures count.
func (p *Problem) Condition() string {
	if p.IsBenign() {
		return "problem = " + Quote(p.ID) + " AND NOT " + Failed
	}
	return "problem = " + Quote(p.ID) + " AND " + Failed
}

// ProblemByID describes a problem, or returns ErrNotFound.
func ProblemByID(ctx context.Context, conn driver.Conn, id string, scope Scope) (*Problem, error) {
	p, everything := &Problem{ID: id, Method: scope.Method, By: map[string]Facet{}}, Scope{Method: "all"}
	var kept, ofTools uint64
	if err := conn.QueryRow(ctx, "SELECT count(), countIf(in_scope), min(time), max(time) FROM "+everything.Failures()+" AND problem = "+Quote(id)).
		Scan(&kept, &ofTools, &p.FirstSeen, &p.LastSeen); err != nil || kept == 0 {
		return nil, cmp.Or(err, ErrNotFound)
	}
	if ofTools == 0 {
		p.Method = cmp.Or(p.Method, "all")
	}
	scope.Method = p.Method
	latest, err := latestOf(ctx, conn, id, scope)
	if err == nil && len(latest) == 0 {
		latest, err = latestOf(ctx, conn, id, everything)
	}
	if len(latest) == 0 {
		return nil, cmp.Or(err, ErrNotFound)
	}
	p.Latest = latest[0]

	failures := scope.Failures() + " AND " + p.Condition()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return conn.QueryRow(ctx, "SELECT "+weighted+", "+PeopleColumns+" FROM "+failures).
			Scan(&p.Failures, &p.People.Callers, &p.People.Sessions, &p.People.Tenants, &p.People.Anonymous)
	})
	group.Go(func() error { return p.breakDown(ctx, conn, failures) })
	return p, group.Wait()
}

func latestOf(ctx context.Context, conn driver.Conn, id string, scope Scope) ([]Failure, error) {
	found, err := Searcher{Conn: conn}.Find(ctx, Search{Scope: scope.With("problem", id), Limit: 1})
	return found.Failures, err
}

// With returns the scope with one filter set.
func (s Scope) With(filter string, names ...string) Scope {
	all := map[string][]string{}
	maps.Copy(all, s.Names)
	all[filter], s.Names = names, all
	return s
}

func (p *Problem) breakDown(ctx context.Context, conn driver.Conn, failures string) error {
	var rows []struct {
		FacetValue
		Facet  uint8  `ch:"facet"`
		Values uint64 `ch:"all_values"`
	}
	err := conn.Select(ctx, &rows, fmt.Sprintf(`
		SELECT facet, name, %s AS failed, min(time) AS first_seen, max(time) AS last_seen, count() OVER (PARTITION BY facet) AS all_values
		FROM (SELECT time, weight, CAST([%s], 'Array(String)') AS names FROM %s) ARRAY JOIN names AS name, range(%d) AS facet
		GROUP BY facet, name ORDER BY failed DESC, last_seen DESC, name LIMIT %d BY facet`,
		weighted, strings.Join(ProblemFacets, ", "), failures, len(ProblemFacets), facetValues))
	for _, row := range rows {
		name := ProblemFacets[row.Facet]
		p.By[name] = Facet{row.Values, append(p.By[name].Top, row.FacetValue)}
	}
	return err
}
