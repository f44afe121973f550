package sink

import (
	"cmp"
	"context"

	"github.com/mcp-faultline/faultline/sink/columnar"
)

// Insert returns once the rows are on disk.
func (s *Store) Insert(ctx context.Context, table string, rows int, columns ...columnar.Column) error {
	insert := s.BeginInsert(ctx, table)
	return cmp.Or(insert.Add(rows, columns...), insert.Close())
}

// BeginInsert is Insert for rows that come bit by bit.
func (s *Store) BeginInsert(ctx context.Context, table string) *columnar.Insert {
	return s.columns.Insert(ctx, table, s.settings())
}
