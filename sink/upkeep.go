package sink

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/sink/columnar"
)

// Retention says how long data is kept, at least.
type Retention struct {
	// Detail covers observations, single failures and five-second counts.
	Detail time.Duration
	// Rollups covers hourly counts.
	Rollups time.Duration
}

// SealedBefore returns the time before which detail is gone and counts are final.
func (s *Store) SealedBefore(ctx context.Context) (time.Time, error) {
	var sealed time.Time
	err := s.Conn.QueryRow(s.Pinned(ctx), "SELECT max(sealed_before) FROM seals").Scan(&sealed)
	return sealed, err
}

// Expire moves the seal forward and drops whole days behind it. Row TTL would not
// do: a bucket that had lost half its rows could be settled again, and shrink.
func (s *Store) Expire(ctx context.Context, now time.Time, keep Retention) error {
	const day = 24 * time.Hour
	sealed, err := s.SealedBefore(ctx)
	if err != nil {
		return err
	}
	// An hour's grace covers what ingest accepted just in time and is still queued.
	// What is stored but not yet rolled up holds the seal back.
	next := now.Add(-keep.Detail - time.Hour)
	var b bucket
	if err := s.Each(ctx, "SELECT toUInt32(bucket) FROM marks WHERE grain IN (5, 3600) GROUP BY grain, bucket, name HAVING sum(pending) > 0 ORDER BY bucket LIMIT 1",
		[]any{(*uint32)(&b)}, func() error {
			if b.Time().Before(next) {
				next = b.Time()
			}
			return nil
		}); err != nil {
		return err
	}
	if next = next.Truncate(day); next.After(sealed) {
		if err := s.Insert(ctx, "seals", 1, columnar.Constant("sealed_before", next.Unix())); err != nil {
			return err
		}
		sealed = next
	}
	return s.onEachHost(ctx, func(conn driver.Conn, _ host) error {
		var expired []struct {
			Table     string `ch:"table"`
			Partition string `ch:"partition_id"`
		}
		if err := conn.Select(ctx, &expired, `
			SELECT table, partition_id FROM system.parts
			WHERE active AND database = ? AND partition_id != 'all' GROUP BY table, partition_id
			HAVING toUInt32(max(max_time)) BETWEEN 1 AND if(startsWith(partition_id, '3600-'), ?, ?) - 1
				AND replaceOne(table, '_local', '') IN ('observations', 'untimed', 'commits', 'call_versions', 'source_versions', 'failure_versions', 'outcome_versions')
			ORDER BY startsWith(table, 'commits') DESC`,
			s.database, now.Add(-keep.Rollups-time.Hour).Unix(), sealed.Unix()); err != nil {
			return err
		}
		for _, p := range expired {
			if err := conn.Exec(ctx, fmt.Sprintf("ALTER TABLE %s.%s DROP PARTITION ID '%s' SETTINGS max_partition_size_to_drop = 0", s.database, p.Table, p.Partition)); err != nil {
				return err
			}
		}
		return nil
	})
}
