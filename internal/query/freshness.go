package query

import (
	"context"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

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

// A Lull lets a job that follows the counts run only once a minute while none change. The zero value is ready.
type Lull struct{ ran time.Time }

// Spares reports whether the job can skip its turn. It must be asked at least every ten seconds or so.
func (l *Lull) Spares(ctx context.Context, conn driver.Conn) bool {
	var quiet bool
	if time.Since(l.ran) < time.Minute {
		// If ClickHouse does not answer, the job will say so.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = conn.QueryRow(ctx, "SELECT toBool(max(committed) < now64(3) - 30) FROM commits WHERE grain = 5").Scan(&quiet)
	}
	if !quiet {
		l.ran = time.Now()
	}
	return quiet
}
