package query

import (
	"context"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// ReadDelay is how long the views take to show a commit.
const ReadDelay = 100 * time.Millisecond

// Unsettled counts the buckets with observations that are not yet in the views.
func Unsettled(ctx context.Context, conn driver.Conn) (int, error) {
	var n uint64
	err := conn.QueryRow(ctx, `
		SELECT uniqExact(bucket) FROM (SELECT bucket FROM marks WHERE grain = 5 GROUP BY bucket, name HAVING sum(pending) > 0)`).Scan(&n)
	return int(n), err
}

// Newest returns the start of the latest settled bucket, or zero.
func Newest(ctx context.Context, conn driver.Conn) (time.Time, error) {
	var newest time.Time
	if err := conn.QueryRow(ctx, "SELECT max(bucket) FROM commits WHERE grain = 5").Scan(&newest); err != nil || newest.Unix() <= 0 {
		return time.Time{}, err
	}
	return newest, nil
}

// HasCallsSince reports whether some bucket from then on has been settled.
func HasCallsSince(ctx context.Context, conn driver.Conn, since time.Time) (some bool, err error) {
	err = conn.QueryRow(ctx, "SELECT toBool(count()) FROM commits WHERE grain = 5 AND bucket >= "+DateTime(since)).Scan(&some)
	return some, err
}
