package sink

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// versioned lists the tables that hold each grain's versions. Commits go last: they are how an interrupted sweep finds its work again.
var versioned = map[int][]string{
	GrainBucket:  {"failure_versions", "call_versions", "source_versions", "commits"},
	GrainHour:    {"call_versions", "source_versions", "commits"},
	GrainChanged: {"outcome_versions", "commits"},
}

// holdsGrains reports whether a table has the column grain, which is then part of its partition.
func holdsGrains(table string) bool {
	return table == "call_versions" || table == "source_versions" || table == "commits"
}

// Sweep deletes the versions that were replaced at least age ago, which must be longer than a query takes to start.
func (s *Store) Sweep(ctx context.Context, age time.Duration) error {
	return s.sweep(ctx, age, "true")
}

// A Sweeper sweeps again and again. It mostly looks only at what was committed since the last time, which on a large store is far quicker.
type Sweeper struct {
	Store           *Store
	swept, sweptAll time.Time
}

// Sweep is as the store's.
func (w *Sweeper) Sweep(ctx context.Context, age time.Duration) error {
	// The minute is for a commit that was slow to show, and the hourly look at everything for one that was slower.
	start, among := time.Now(), fmt.Sprintf("committed > now() - %.0f", time.Since(w.swept).Seconds()+age.Seconds()+60)
	all := time.Since(w.sweptAll) > time.Hour
	if all {
		among = "true"
	}
	if err := w.Store.sweep(ctx, age, among); err != nil {
		return err
	}
	if w.swept = start; all {
		w.sweptAll = start
	}
	return nil
}

// sweep starts at the first period of the commits that meet a condition.
func (s *Store) sweep(ctx context.Context, age time.Duration, among string) error {
	var changed []struct {
		Grain uint16 `ch:"grain"`
		First uint32 `ch:"first"`
	}
	err := s.Conn.Select(s.Pinned(ctx), &changed, "SELECT grain, toUInt32(min(bucket)) AS first FROM commits WHERE "+among+" GROUP BY grain")
	if err != nil {
		return err
	}
	for _, c := range changed {
		grain := int(c.Grain)
		var partitions []struct {
			ID       string   `ch:"id"`
			Buckets  []string `ch:"buckets"`
			Versions []string `ch:"versions"`
		}
		err := s.Conn.Select(s.Pinned(ctx), &partitions, fmt.Sprintf(`
			SELECT toString(if(%[1]d = 3600, toYYYYMM(bucket), toYYYYMMDD(bucket))) AS id,
				groupArray(toString(toUInt32(bucket))) AS buckets, groupArray(toString(latest)) AS versions
			FROM (SELECT bucket, max(version) AS latest FROM commits
				WHERE grain = %[1]d AND bucket >= %[3]d AND committed <= now64(3) - INTERVAL %[2]d MILLISECOND
				GROUP BY bucket HAVING min(version) < latest)
			GROUP BY id`, grain, age.Milliseconds(), c.First))
		if err != nil {
			return err
		}
		for _, table := range versioned[grain] {
			for i, p := range partitions {
				// ClickHouse parses this anew for each part that it may apply to, so it names the partition, and in one string what would be thousands of literals.
				replaced := fmt.Sprintf("version < transform(toUInt32(bucket), '[%s]'::Array(UInt32), '[%s]'::Array(UInt64), toUInt64(0))",
					strings.Join(p.Buckets, ","), strings.Join(p.Versions, ","))
				rows := fmt.Sprintf("IN PARTITION ID '%s' WHERE %s", p.ID, replaced)
				if holdsGrains(table) {
					rows = fmt.Sprintf("IN PARTITION ID '%[1]d-%[2]s' WHERE grain = %[1]d AND %[3]s", grain, p.ID, replaced)
				}
				// Deletions are done in order, and those that wait are done together. So only the last is waited for.
				if i < len(partitions)-1 {
					rows += " SETTINGS lightweight_deletes_sync = 0"
				}
				if err := s.onEachShard(ctx, "DELETE FROM "+s.local(table)+" "+rows); err != nil {
					return fmt.Errorf("sweeping %s: %w", table, err)
				}
			}
		}
	}
	return nil
}

// SweepMarks keeps small the table that is read every second. ClickHouse drops a mark with its
// clearing only when it merges the two, which it may never do once inserts have stopped.
func (s *Store) SweepMarks(ctx context.Context) error {
	var rows, pending uint64
	err := s.Conn.QueryRow(s.Pinned(ctx), `
		SELECT sum(copies), countIf(open > 0) FROM (SELECT count() AS copies, sum(pending) AS open FROM marks GROUP BY name)`).Scan(&rows, &pending)
	if err != nil || rows < 2*pending+5000 {
		return err
	}
	// A mark that two settlers have cleared is left at minus one.
	err = s.Conn.Exec(s.Pinned(ctx), `
		INSERT INTO marks (grain, bucket, name, cost, reach, has_lines, pending)
		SELECT grain, bucket, name, cost, reach, has_lines, -sum(pending) FROM marks GROUP BY ALL HAVING sum(pending) < 0`)
	if err != nil {
		return err
	}
	return s.onEachShard(ctx, "OPTIMIZE TABLE "+s.local("marks")+" FINAL")
}

// onEachShard runs a statement on the first replica of each shard, which passes its effect on to the others.
func (s *Store) onEachShard(ctx context.Context, statement string) error {
	return s.onEachHost(ctx, func(conn driver.Conn, h host) error {
		if h.replica > 1 {
			return nil
		}
		return conn.Exec(s.Pinned(ctx), statement)
	})
}
