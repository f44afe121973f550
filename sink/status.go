package sink

import (
	"context"
	"errors"
	"slices"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
)

// Check returns nil if ClickHouse answers and has the schema.
func (s *Store) Check(ctx context.Context) error {
	var n uint64
	return s.Conn.QueryRow(ctx, "SELECT count() FROM failures(since = now(), until = now())").Scan(&n)
}

// LacksSchema reports whether an error of Check means that the database or its views are not there.
func LacksSchema(err error) bool {
	refusal, ok := errors.AsType[*clickhouse.Exception](err)
	return ok && slices.Contains([]proto.Error{proto.ErrUnknownDatabase, proto.ErrUnknownTable, proto.ErrUnknownFunction}, proto.Error(refusal.Code))
}

// WaitSettled waits for a running settler to have nothing left to do, and for the views to show it.
func (s *Store) WaitSettled(ctx context.Context) error {
	for {
		marks, err := s.PendingMarks(ctx, Share{})
		pause.For(ctx, query.ReadDelay)
		if err != nil || len(marks) == 0 {
			return err
		}
	}
}
