package sink

import (
	"context"
	"time"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// ReadDelay is how long the views take to show a commit.
const ReadDelay = 100 * time.Millisecond

// Check returns nil if ClickHouse answers and has the schema.
func (s *Store) Check(ctx context.Context) error {
	var n uint64
	return s.Conn.QueryRow(ctx, "SELECT count() FROM failures(since = now(), until = now())").Scan(&n)
}

// Unsettled counts the buckets with observations that are not yet in the views.
func (s *Store) Unsettled(ctx context.Context) (int, error) {
	var n uint64
	err := s.Conn.QueryRow(ctx, `
		SELECT uniqExact(bucket) FROM (SELECT bucket FROM marks WHERE grain = 5 GROUP BY bucket, name HAVING sum(pending) > 0)`).Scan(&n)
	return int(n), err
}

// Newest returns the start of the latest settled bucket, or zero.
func (s *Store) Newest(ctx context.Context) (time.Time, error) {
	var newest time.Time
	if err := s.Conn.QueryRow(ctx, "SELECT max(bucket) FROM commits WHERE grain = 5").Scan(&newest); err != nil || newest.Unix() <= 0 {
		return time.Time{}, err
	}
	return newest, nil
}

// WaitSettled waits for a running settler to have nothing left to do, and for the views to show it.
func (s *Store) WaitSettled(ctx context.Context) error {
	for {
		marks, err := s.PendingMarks(ctx)
		pause.For(ctx, ReadDelay)
		if err != nil || len(marks) == 0 {
			return err
		}
	}
}
