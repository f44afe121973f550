package sink

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/sink/calls"
)

// A Repairer deals with the parts of tables that ClickHouse cannot read. It leaves them in their
// table's folder detached. What was derived it has settled again, and the rest it records as lost.
type Repairer struct {
	Store *Store
	// checked is when each shard's tables were last read through, by its own clock.
	checked map[uint32]time.Time
}

// Repair deals with what has been damaged since it last ran.
func (r *Repairer) Repair(ctx context.Context) error {
	s := r.Store
	return s.onEachHost(ctx, func(conn driver.Conn, h host) error {
		if h.replicated {
			return nil // It fetches a damaged part from another replica.
		}
		if err := r.detachUnreadable(ctx, conn, h); err != nil {
			return err
		}
		var parts []detachedPart
		err := conn.Select(ctx, &parts, `
			SELECT cityHash64(?, table, name, modification_time) AS id, replaceOne(table, '_local', '') AS of, name,
				ifNull(partition_id, '') AS partition, ifNull(min_block_number, 0) AS first, ifNull(max_block_number, 0) AS last
			FROM system.detached_parts WHERE database = ? AND (reason = '' OR startsWith(reason, 'broken'))`, h.shard, s.database)
		for i := 0; err == nil && i < len(parts); i++ {
			err = s.makeUpFor(ctx, conn, parts[i])
		}
		return err
	})
}

// detachUnreadable looks for damage inside files. A start does not notice that, and every query that reads one fails.
func (r *Repairer) detachUnreadable(ctx context.Context, conn driver.Conn, h host) error {
	var failed, now time.Time
	err := conn.QueryRow(ctx, `
		SELECT max(last_error_time), now() FROM system.errors
		WHERE name IN ('CHECKSUM_DOESNT_MATCH', 'CORRUPTED_DATA', 'CANNOT_DECOMPRESS', 'UNKNOWN_CODEC', 'TOO_LARGE_SIZE_COMPRESSED')
			OR name IN ('CANNOT_READ_ALL_DATA', 'ATTEMPT_TO_READ_AFTER_EOF', 'FILE_DOESNT_EXIST') AND last_error_message ILIKE '%while reading%part%'`).Scan(&failed, &now)
	if r.checked == nil {
		r.checked = map[uint32]time.Time{}
	}
	if err != nil || now.Sub(failed) > time.Minute || !failed.After(r.checked[h.shard]) {
		return err
	}
	tables, err := r.Store.tablesOn(ctx, conn, "true")
	for _, table := range tables {
		var parts []struct {
			Name    string `ch:"part_path"`
			Sound   uint8  `ch:"is_passed"`
			Message string `ch:"message"`
		}
		if err := conn.Select(ctx, &parts, "CHECK TABLE "+table+" SETTINGS check_query_single_value_result = 0, max_threads = 1"); err != nil {
			return err
		}
		for _, part := range parts {
			if part.Sound == 0 {
				if err := conn.Exec(ctx, "ALTER TABLE "+table+" DETACH PART ?", part.Name); err != nil {
					return err
				}
			}
		}
	}
	if err == nil {
		err = conn.QueryRow(ctx, "SELECT now()").Scan(&now) // The check's own errors are none to act on.
		r.checked[h.shard] = now
	}
	return err
}

// tablesOn returns the full names of a host's tables that hold rows, and have a column that meets a condition.
func (s *Store) tablesOn(ctx context.Context, conn driver.Conn, column string) (tables []string, err error) {
	err = conn.QueryRow(ctx, `
		SELECT arraySort(groupUniqArray(database || '.' || table)) FROM system.columns
		WHERE database = ? AND `+column+` AND table IN (SELECT name FROM system.tables WHERE database = ? AND engine LIKE '%MergeTree')`,
		s.database, s.database).Scan(&tables)
	return tables, err
}

type detachedPart struct {
	ID        uint64 `ch:"id"`
	Table     string `ch:"of"`
	Name      string `ch:"name"`
	Partition string `ch:"partition"`
	// First and Last are the numbers of the inserts that it holds.
	First int64 `ch:"first"`
	Last  int64 `ch:"last"`
}

// period returns the day or month of the part's partition, and otherwise all time.
func (p detachedPart) period() (since, until time.Time) {
	date := p.Partition[strings.LastIndex(p.Partition, "-")+1:]
	if day, err := time.Parse("20060102", date); err == nil {
		return day, day.AddDate(0, 0, 1)
	}
	if month, err := time.Parse("200601", date); err == nil {
		return month, month.AddDate(0, 1, 0)
	}
	return time.Unix(0, 0), time.Now().Add(24 * time.Hour)
}

func damageTo(table string) string { return "a file of the table " + table + " was damaged" }

func (s *Store) makeUpFor(ctx context.Context, conn driver.Conn, part detachedPart) error {
	var known, sources uint64
	if err := s.Conn.QueryRow(s.Pinned(ctx), fmt.Sprint("SELECT count() FROM losses WHERE id = ", part.ID)).Scan(&known); err != nil || known > 0 {
		return err
	}
	// In place of a broken merge, ClickHouse goes back to its sources if all of them are still there.
	err := conn.QueryRow(ctx, `
		SELECT toUInt64(count() > 0 AND min(min_block_number) = ? AND max(max_block_number) = ?) FROM system.parts
		WHERE active AND rows > 0 AND database || '.' || table = ? AND partition_id = ? AND min_block_number >= ? AND max_block_number <= ?`,
		part.First, part.Last, s.local(part.Table), part.Partition, part.First, part.Last).Scan(&sources)
	if err != nil {
		return err
	}
	since, until := part.period()
	loss := Loss{ID: part.ID, Since: since, Until: until.Add(-time.Second), Cause: damageTo(part.Table), Rebuilt: true}
	if loss.Until.After(time.Now()) {
		loss.Until = time.Now()
	}
	within := fmt.Sprintf("bucket >= %d AND bucket < %d", since.Unix(), until.Unix())
	switch {
	case sources == 1, part.Table == "receipts", part.Table == "set_aside", part.Table == "schema_versions", part.Table == "settings_copies", part.Table == "marked_changes":
	case strings.HasPrefix(part.Partition, "3600-"):
		err = s.rollUpAgain(ctx, within, &loss)
	case part.Table == "marks" || part.Table == "commits" || strings.HasSuffix(part.Table, "_versions"):
		err = s.markStored(ctx, within)
	default:
		loss.Rebuilt = false
	}
	if err != nil {
		return err
	}
	return s.RecordLosses(ctx, loss)
}

// markStored marks the buckets of the observations that meet a condition, going by nothing but those.
func (s *Store) markStored(ctx context.Context, condition string) error {
	var marks []Mark
	var b bucket
	var e Extent
	err := s.Each(ctx, fmt.Sprintf(`
		SELECT toUInt32(bucket) AS start, toUInt64(sum(if(empty(failure), 1, greatest(%d, intDiv(length(failure), %d))) + %d * notEmpty(tenant))),
			toUInt32(start + intDiv(max(offset + least(duration, %d)), 1000000) + 1), toBool(max(span = 0))
		FROM observations WHERE %s GROUP BY bucket`, failureCost, costBytes, tenantCost, int(calls.Longest), condition),
		[]any{(*uint32)(&b), &e.Cost, &e.Reach, &e.HasLines}, func() error { marks = append(marks, NewMark(GrainBucket, b, e)); return nil })
	if err != nil {
		return err
	}
	return s.InsertMarks(ctx, marks)
}

// rollUpAgain marks the hours that still have their buckets, and narrows a loss to the others that lack rows.
func (s *Store) rollUpAgain(ctx context.Context, within string, loss *Loss) error {
	var marks []Mark
	var hour bucket
	var hasBuckets, whole bool
	err := s.Each(ctx, fmt.Sprintf(`
		SELECT toUInt32(toStartOfHour(bucket)) AS hour, toBool(max(grain = 5)), toBool(uniqExactIf(kind, grain = 3600) = 3) FROM (
			SELECT 1 AS kind, grain, bucket FROM commits WHERE grain IN (5, 3600) AND %[1]s
			UNION ALL SELECT 2, grain, bucket FROM call_versions WHERE grain = 3600 AND %[1]s
			UNION ALL SELECT 3, grain, bucket FROM source_versions WHERE grain = 3600 AND %[1]s)
		GROUP BY hour ORDER BY hour`, within), []any{(*uint32)(&hour), &hasBuckets, &whole}, func() error {
		if hasBuckets {
			marks = append(marks, NewMark(GrainHour, hour, Extent{}))
		} else if !whole {
			if loss.Rebuilt {
				loss.Since, loss.Rebuilt = hour.Time(), false
			}
			loss.Until = hour.Time().Add(time.Hour - time.Second)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.InsertMarks(ctx, marks)
}
