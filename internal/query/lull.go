package query

import (
	"context"
	"sync"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// A Lull lets jobs that follow the last hours' counts run ever less often while none change,
// down to once in five minutes. It is safe for concurrent use.
type Lull struct {
	Conn driver.Conn

	mu sync.Mutex
	// Jobs that ask together share one answer.
	asked time.Time
	quiet time.Duration
}

// Spares reports whether a job that last ran at the given time can skip its turn.
func (l *Lull) Spares(ctx context.Context, ran time.Time) bool {
	const leastQuiet, longestPause = 30 * time.Second, 5 * time.Minute
	quiet := l.length(ctx)
	return quiet >= leastQuiet && time.Since(ran) < min(quiet/2, longestPause)
}

func (l *Lull) length(ctx context.Context) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.asked) > ReadDelay {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		var seconds int64
		// If ClickHouse does not answer, the job will say so.
		_ = l.Conn.QueryRow(ctx, "SELECT toInt64(now()) - toInt64(max(committed)) FROM commits WHERE grain = 5 AND bucket > now() - INTERVAL 5 HOUR").Scan(&seconds)
		l.asked, l.quiet = time.Now(), time.Duration(seconds)*time.Second
	}
	return l.quiet
}
