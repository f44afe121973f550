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

// A Lull lets a job that follows the last hours' counts run ever less often while none change,
// down to once in five minutes. The zero value is ready.
type Lull struct{ ran time.Time }

// Spares reports whether the job can skip its turn.
func (l *Lull) Spares(ctx context.Context, conn driver.Conn) bool {
	const leastQuiet, longestPause = 30 * time.Second, 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var seconds int64
	// If ClickHouse does not answer, the job will say so.
	_ = conn.QueryRow(ctx, "SELECT toInt64(now()) - toInt64(max(committed)) FROM commits WHERE grain = 5 AND bucket > now() - INTERVAL 5 HOUR").Scan(&seconds)
	if quiet := time.Duration(seconds) * time.Second; quiet >= leastQuiet && time.Since(l.ran) < min(quiet/2, longestPause) {
		return true
	}
	l.ran = time.Now()
	return false
}
