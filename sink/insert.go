package sink

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// A Column is a name and a function that gives a stretch of its values.
type Column struct {
	name   string
	values func(from, to int) any
}

// ColumnOf is a column with a value from each of rows.
func ColumnOf[Row, Value any](name string, rows []Row, value func(*Row) Value) Column {
	var values []Value
	return Column{name, func(from, to int) any {
		values = slices.Grow(values[:0], to-from)
		for i := from; i < to; i++ {
			values = append(values, value(&rows[i]))
		}
		return values
	}}
}

// Constant is a column with one value in every row.
func Constant[Value any](name string, value Value) Column {
	return Column{name, func(from, to int) any { return slices.Repeat([]Value{value}, to-from) }}
}

// blockValues is how many values go to ClickHouse at a time. The driver then reuses
// its buffers, and ClickHouse joins the blocks into one part.
const blockValues = 80_000

// Insert returns once the rows are on disk.
func (s *Store) Insert(ctx context.Context, table string, rows int, columns ...Column) error {
	if rows == 0 {
		return nil
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	// ClickHouse builds dictionaries faster than the driver does, except of an
	// observation's labels, which are long.
	settings := s.settings()
	settings["low_cardinality_allow_in_native_format"] = table == "observations"
	// Settling ignores copies, so it does not pay to look for them in each insert.
	settings["optimize_on_insert"] = table != "observations"
	batch, err := s.Conn.PrepareBatch(clickhouse.Context(ctx, clickhouse.WithSettings(settings)), "INSERT INTO "+table+" ("+strings.Join(names, ", ")+")")
	if err != nil {
		return fmt.Errorf("inserting into %s: %w", table, err)
	}
	defer batch.Close()
	for from, step := 0, blockValues/len(columns); from < rows && err == nil; from += step {
		to := min(rows, from+step)
		for i, c := range columns {
			err = cmp.Or(err, batch.Column(i).Append(c.values(from, to)))
		}
		if err == nil && to < rows {
			err = batch.Flush()
		}
	}
	if err == nil {
		err = batch.Send()
	}
	if err != nil {
		return fmt.Errorf("inserting into %s: %w", table, err)
	}
	return nil
}
