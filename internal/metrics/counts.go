package metrics

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/internal/query"
)

// A countReader reads the last hours in pieces, and again only those that have changed. With many
// tenants, an hour that is not rolled up yet has nearly as many rows as calls.
type countReader struct {
	conn   driver.Conn
	pieces map[extent]piece
}

type extent struct {
	Since time.Time `ch:"since"`
	Until time.Time `ch:"until"`
}

type piece struct {
	commits uint64
	// tallies has all its calls as open.
	tallies []tally
}

// changes lists the pieces with any calls, each with a digest of its commits. An hour is one piece once its rollup
// can stand in for its buckets. Commits that the views still pass over are left for the next reading.
const changes = `
	WITH if(toStartOfHour(bucket) + INTERVAL 65 MINUTE < %[2]s, 3600, 120) AS seconds
	SELECT toDateTime(intDiv(toUInt32(bucket), seconds) * seconds, 'UTC') AS since, since + seconds AS until, sum(cityHash64(grain, bucket, version)) AS commits
	FROM commits WHERE grain IN (5, 3600) AND bucket >= %[1]s AND bucket < toStartOfHour(%[2]s) + INTERVAL 1 HOUR
		AND committed <= now64(3) - INTERVAL %[3]d MILLISECOND
	GROUP BY since, until`

// tallies returns the calls from the start of an hour to the end of the present one, the busiest series first.
func (r *countReader) tallies(ctx context.Context, from, now time.Time) ([]tally, error) {
	var stored []struct {
		extent
		Commits uint64 `ch:"commits"`
	}
	if err := r.conn.Select(ctx, &stored, fmt.Sprintf(changes, query.DateTime(from), query.DateTime(now), query.ReadDelay.Milliseconds())); err != nil {
		return nil, err
	}
	pieces, sums := map[extent]piece{}, map[uint64]tally{}
	for _, s := range stored {
		p, known := r.pieces[s.extent]
		if !known || p.commits != s.Commits {
			p = piece{commits: s.Commits}
			if err := r.conn.Select(ctx, &p.tallies, "SELECT server, category, disposition, owner, sum(calls) AS open FROM "+
				query.Scope{Since: s.Since, Until: s.Until}.Calls(3600)+" GROUP BY ALL"); err != nil {
				return nil, err
			}
		}
		pieces[s.extent], r.pieces[s.extent] = p, p // A reading that runs out of time leaves the next less to do.
		for _, t := range p.tallies {
			if s.Since.Before(openFrom(now)) {
				t.Open, t.Closed = 0, t.Open
			}
			sum := sums[t.key()]
			t.Open, t.Closed = t.Open+sum.Open, t.Closed+sum.Closed
			sums[t.key()] = t
		}
	}
	r.pieces = pieces
	return slices.SortedFunc(maps.Values(sums), func(a, b tally) int { return cmp.Compare(b.Open, a.Open) }), nil
}
