package sink

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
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
	if err := s.Each(ctx, "SELECT toUInt32(bucket) FROM marks GROUP BY grain, bucket, name HAVING sum(pending) > 0 ORDER BY bucket LIMIT 1",
		[]any{(*uint32)(&b)}, func() error {
			if b.Time().Before(next) {
				next = b.Time()
			}
			return nil
		}); err != nil {
		return err
	}
	if next = next.Truncate(day); next.After(sealed) {
		if err := s.Insert(ctx, "seals", 1, Constant("sealed_before", next)); err != nil {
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
				AND replaceOne(table, '_local', '') IN ('observations', 'untimed', 'commits', 'call_versions', 'source_versions', 'failure_versions')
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

// Sweep deletes the versions that were replaced at least age ago, which must be
// longer than a query takes to start.
func (s *Store) Sweep(ctx context.Context, age time.Duration) error {
	for _, grain := range []int{GrainBucket, GrainHour} {
		var buckets, versions []string
		var b, version string
		err := s.Each(ctx, fmt.Sprintf(`
			SELECT toString(toUInt32(bucket)), toString(max(version)) FROM commits
			WHERE grain = %d AND committed <= now64(3) - INTERVAL %d MILLISECOND
			GROUP BY bucket HAVING uniqExact(version) > 1 LIMIT %d`, grain, age.Milliseconds(), MaxMarks),
			[]any{&b, &version}, func() error {
				buckets, versions = append(buckets, b), append(versions, version)
				return nil
			})
		if err != nil {
			return err
		}
		if len(buckets) == 0 {
			continue
		}
		replaced := fmt.Sprintf("bucket IN (%[1]s) AND version < transform(toUInt32(bucket), [%[1]s], [%[2]s], toUInt64(0))",
			strings.Join(buckets, ","), strings.Join(versions, ","))
		// Commits go last: they are how an interrupted sweep finds its work again.
		for _, table := range []string{"failure_versions", "call_versions", "source_versions", "commits"} {
			where := fmt.Sprintf("grain = %d AND %s", grain, replaced)
			if table == "failure_versions" {
				if where = replaced; grain == GrainHour {
					continue
				}
			}
			if err := s.onEachHost(ctx, func(conn driver.Conn, h host) error {
				if h.replica > 1 {
					return nil // Its shard's first replica passes the deletion on.
				}
				return conn.Exec(s.Pinned(ctx), "DELETE FROM "+s.local(table)+" WHERE "+where)
			}); err != nil {
				return fmt.Errorf("sweeping %s: %w", table, err)
			}
		}
	}
	return nil
}
