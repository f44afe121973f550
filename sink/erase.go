package sink

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
)

// ObservationsOf returns the condition for the observations that name the subjects and, if asked, for all stubs.
func (s *Store) ObservationsOf(ctx context.Context, orders []erasure.Order, stubs bool) (string, error) {
	forgotten := erasure.NewList(orders...)
	var ids []uint64
	var id uint64
	var encoded string
	err := s.Each(ctx, "SELECT cityHash64(labels), toString(labels) FROM observations GROUP BY labels", []any{&id, &encoded}, func() error {
		if labels, err := observation.ParseLabels(encoded); err == nil {
			if o := (&observation.Observation{Labels: labels}); forgotten.Covers(o) || stubs && erasure.IsStub(o) {
				ids = append(ids, id)
			}
		}
		return nil
	})
	return fmt.Sprintf("(cityHash64(labels) IN %s OR %s OR %s)", List(ids), rowsOf(orders, erasure.Tenant), rowsOf(orders, erasure.Caller)), err
}

// rowsOf is the condition for the rows that name a subject in the given column.
func rowsOf(orders []erasure.Order, column string) string {
	var hashes []uint64
	for _, o := range orders {
		if o.Column == column {
			hashes = append(hashes, o.Hash)
		}
	}
	// ClickHouse keeps statements on disk, so this has no name in it.
	return fmt.Sprintf("xxHash64(%s) IN %s", column, List(hashes))
}

// rowsByTable finds a host's tables that have a tenant or a caller, and gives each one's condition for the subjects' rows.
func (s *Store) rowsByTable(ctx context.Context, conn driver.Conn, orders []erasure.Order) (map[string]string, error) {
	conditions := map[string]string{}
	for _, column := range []string{erasure.Tenant, erasure.Caller} {
		tables, err := s.tablesOn(ctx, conn, "name = "+query.Quote(column))
		if err != nil {
			return nil, err
		}
		for _, table := range tables {
			conditions[table] = strings.TrimPrefix(conditions[table]+" OR "+rowsOf(orders, column), " OR ")
		}
	}
	delete(conditions, s.local("observations")) // Its rows give way to stubs.
	return conditions, nil
}

// DamagedParts is where CountRows counts the parts that could not be read, and so may hold anyone's data.
const DamagedParts = "damaged parts"

// CountRows says how many rows of each table name the subjects.
func (s *Store) CountRows(ctx context.Context, orders ...erasure.Order) (map[string]uint64, error) {
	observations, err := s.ObservationsOf(ctx, orders, false)
	if err != nil {
		return nil, err
	}
	counts := map[string]uint64{}
	return counts, s.onEachHost(ctx, func(conn driver.Conn, h host) error {
		conditions, err := s.rowsByTable(ctx, conn, orders)
		if err != nil || h.replica > 1 {
			return err
		}
		conditions[s.local("observations")] = observations
		conditions["system.detached_parts"] = "database = " + query.Quote(s.database)
		for table, condition := range conditions {
			var n uint64
			if err := conn.QueryRow(s.Pinned(ctx), "SELECT count() FROM "+table+" WHERE "+condition).Scan(&n); err != nil {
				return err
			}
			if name := strings.NewReplacer(s.database+".", "", "_local", "", "system.detached_parts", DamagedParts).Replace(table); n > 0 {
				counts[name] += n
			}
		}
		return nil
	})
}

// MergeStubs has ClickHouse rewrite the days of the given buckets, which leaves of each observation only
// its latest copy. It marks them again, since a settler that met both copies may have gone by either.
func (s *Store) MergeStubs(ctx context.Context, buckets []bucket) error {
	days := map[string]bool{}
	var marks []Mark
	for _, b := range buckets {
		days[b.Time().Format("20060102")], marks = true, append(marks, NewMark(GrainBucket, b, Extent{}))
	}
	for day := range days {
		if err := s.onEachShard(ctx, fmt.Sprintf("OPTIMIZE TABLE %s PARTITION ID '%s' FINAL", s.local("observations"), day)); err != nil {
			return err
		}
	}
	return s.InsertMarks(ctx, marks)
}

// WaitForMarks waits until the periods that are marked now have been settled, unless they are set aside.
func (s *Store) WaitForMarks(ctx context.Context) error {
	return waitUntilGone(ctx, func() (names []string, err error) {
		err = s.Conn.QueryRow(s.Pinned(ctx), `
			SELECT groupArray(toString(name)) FROM (
				SELECT name FROM marks WHERE `+readyMarks+` AND (bucket, bucket + grain) GLOBAL NOT IN (SELECT since, until FROM gaps WHERE kind = 'set_aside')
				GROUP BY name HAVING sum(pending) > 0)`).Scan(&names)
		return names, err
	})
}

// waitUntilGone waits until none of what list returns at first is still in it.
func waitUntilGone(ctx context.Context, list func() ([]string, error)) error {
	waiting, err := list()
	for err == nil && len(waiting) > 0 {
		pause.For(ctx, 500*time.Millisecond)
		var now []string
		now, err = list()
		slices.Sort(now)
		waiting = slices.DeleteFunc(waiting, func(name string) bool {
			_, found := slices.BinarySearch(now, name)
			return !found
		})
	}
	return err
}

// EraseRows deletes the subjects' rows from every table but observations, and returns once no file holds a deleted row.
func (s *Store) EraseRows(ctx context.Context, orders []erasure.Order) error {
	return s.onEachHost(ctx, func(conn driver.Conn, h host) error {
		conditions, err := s.rowsByTable(ctx, conn, orders)
		if err != nil {
			return err
		}
		var statements []string
		for _, table := range slices.Sorted(maps.Keys(conditions)) {
			if h.replica <= 1 {
				// What the sweep deleted is only masked, and a deletion passes over masked rows.
				statements = append(statements, "ALTER TABLE "+table+" APPLY DELETED MASK SETTINGS mutations_sync = 2",
					"ALTER TABLE "+table+" DELETE WHERE "+conditions[table]+" SETTINGS mutations_sync = 2")
			}
		}
		var detached []struct {
			Table string `ch:"table"`
			Name  string `ch:"name"`
		}
		if err := conn.Select(ctx, &detached, "SELECT table, name FROM system.detached_parts WHERE database = ?", s.database); err != nil {
			return err
		}
		for _, part := range detached {
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s.%s DROP DETACHED PART %s SETTINGS allow_drop_detached = 1", s.database, part.Table, query.Quote(part.Name)))
		}
		for _, statement := range statements {
			if err := conn.Exec(s.Pinned(ctx), statement); err != nil {
				return err
			}
		}
		// ClickHouse removes a replaced part some seconds later. Naming _state has it list those that it is removing.
		return waitUntilGone(ctx, func() (paths []string, err error) {
			err = conn.QueryRow(ctx, "SELECT groupArray(table || name) FROM system.parts WHERE _state != 'Active' AND database = ? AND has(?, database || '.' || table)",
				s.database, append(slices.Collect(maps.Keys(conditions)), s.local("observations"))).Scan(&paths)
			return paths, err
		})
	})
}
