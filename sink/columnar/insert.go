package columnar

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"
)

// BlockRows go to ClickHouse at a time, which joins them into one part.
const BlockRows = 8192

// An Insert takes rows bit by bit, so that they need not all be in memory. It is not safe for concurrent use.
type Insert struct {
	start   func(columns []Column)
	started bool
	blocks  chan block
	// sent says that a block's rows are no longer needed.
	sent chan struct{}
	done chan struct{}
	err  error
}

type block struct {
	columns  []Column
	from, to int
}

// Insert begins an insert, which must be closed. If ctx ends first, any of its rows may be stored.
func (p *Pool) Insert(ctx context.Context, table string, settings clickhouse.Settings) *Insert {
	in := &Insert{blocks: make(chan block), sent: make(chan struct{}, 1), done: make(chan struct{})}
	in.start = func(columns []Column) {
		defer close(in.done)
		spare, _ := p.buffers.LoadOrStore(table, &sync.Pool{New: func() any { return buffers{} }})
		buffers := spare.(*sync.Pool).Get().(buffers)
		defer spare.(*sync.Pool).Put(buffers)
		if err := p.do(ctx, in.query(table, settings, columns, buffers)); err != nil {
			in.err = fmt.Errorf("inserting into %s: %w", table, err)
		}
	}
	return in
}

// buffers hold the latest block of a table, by column.
type buffers map[string]proto.ColInput

// A header learns a column's type from ClickHouse, and has no rows.
type header struct {
	proto.ColStr
	kind proto.ColumnType
}

func (h *header) Infer(kind proto.ColumnType) error {
	h.kind = kind
	return nil
}

func (in *Insert) query(table string, settings clickhouse.Settings, columns []Column, buffers buffers) ch.Query {
	names, headers, input := make([]string, len(columns)), make([]header, len(columns)), make(proto.Input, len(columns))
	for i, c := range columns {
		names[i], input[i] = c.name, proto.InputColumn{Name: c.name, Data: &headers[i]}
	}
	next := func(ctx context.Context) (err error) {
		var b block
		select {
		case b = <-in.blocks:
		case <-ctx.Done():
			return ctx.Err()
		}
		if b.columns == nil {
			input[0].Data = proto.ColStr{}
			return io.EOF
		}
		defer func() {
			// This is a goroutine of ch-go's, where a panic would end the process.
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			in.sent <- struct{}{}
		}()
		for i, c := range b.columns {
			data := c.fill(buffers[c.name], headers[i].kind, b.from, b.to)
			if data.Type().Conflicts(headers[i].kind) {
				return fmt.Errorf("the column %s is of type %s, and not %s", c.name, headers[i].kind, data.Type())
			}
			input[i].Data, buffers[c.name] = data, data
		}
		return nil
	}
	return ch.Query{Body: "INSERT INTO " + table + " (" + strings.Join(names, ", ") + ") VALUES", Settings: settingsOf(settings), Input: input, OnInput: next}
}

// Add sends rows. Each call must have the same columns, in the same order.
func (in *Insert) Add(rows int, columns ...Column) error {
	for from := 0; from < rows; from += BlockRows {
		if !in.started {
			in.started = true
			go in.start(columns)
		}
		select {
		case in.blocks <- block{columns, from, min(rows, from+BlockRows)}:
			<-in.sent
		case <-in.done:
			return in.err
		}
	}
	return nil
}

// Close returns nil once all the rows are on disk.
func (in *Insert) Close() error {
	if !in.started {
		return nil
	}
	close(in.blocks)
	<-in.done
	return in.err
}
