package query

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// The kinds of gap.
const (
	Lost     = "lost"
	SetAside = "set_aside"
)

// A Gap sums up the stretches of time in which, for one cause, the counts may be too low.
type Gap struct {
	Kind  string    `ch:"kind" json:"kind"`
	Since time.Time `ch:"first" json:"since"`
	Until time.Time `ch:"last" json:"until"`
	// Noticed is when the latest of them was found.
	Noticed   time.Time `ch:"latest" json:"noticed"`
	Stretches uint64    `ch:"stretches" json:"stretches"`
	// Records is how many spans, events and log records were lost, as far as that is known.
	Records uint64 `ch:"known" json:"records"`
	Cause   string `ch:"why" json:"cause"`
}

// Gaps returns those that meet a condition on the view of that name, oldest first.
func Gaps(ctx context.Context, conn driver.Conn, condition string) (gaps []Gap, err error) {
	err = conn.Select(ctx, &gaps, `
		SELECT kind, min(since) AS first, max(until) AS last, max(noticed) AS latest, count() AS stretches, sum(records) AS known, any(cause) AS why
		FROM gaps WHERE `+condition+` GROUP BY kind, if(kind = 'lost', cause, '') ORDER BY first, why`)
	return gaps, err
}

// GapsIn returns those that overlap a period.
func GapsIn(ctx context.Context, conn driver.Conn, since, until time.Time) ([]Gap, error) {
	return Gaps(ctx, conn, fmt.Sprintf("toInt64(until) > %d AND toInt64(since) < %d", since.Unix(), until.Unix()))
}
