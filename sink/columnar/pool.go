// Package columnar moves rows to and from ClickHouse a column at a time.
//
// clickhouse-go, which every other query uses, boxes and converts each value. For
// the rows that every span passes through, that was a fifth of the pipeline's CPU.
package columnar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"
)

// A Pool connects lazily, and is safe for concurrent use. It has no limit on open
// connections, since an insert may be made while a query is being read.
type Pool struct {
	options *clickhouse.Options
	idle    chan *ch.Client
	// buffers has a sync.Pool of them for each table.
	buffers sync.Map
}

// NewPool returns a pool whose queries have the options' settings.
func NewPool(options *clickhouse.Options) *Pool {
	return &Pool{options: options, idle: make(chan *ch.Client, options.MaxIdleConns)}
}

// Close ends the idle connections.
func (p *Pool) Close() {
	for client := p.takeIdle(); client != nil; client = p.takeIdle() {
		client.Close()
	}
}

func (p *Pool) takeIdle() *ch.Client {
	select {
	case client := <-p.idle:
		return client
	default:
		return nil
	}
}

// connect tries an idle connection before it is used. ClickHouse may have restarted, and not every insert is safe to repeat.
func (p *Pool) connect(ctx context.Context) (*ch.Client, error) {
	for client := p.takeIdle(); client != nil; client = p.takeIdle() {
		if client.Ping(ctx) == nil {
			return client, nil
		}
		client.Close()
	}
	o := p.options
	options := ch.Options{
		Database: o.Auth.Database, User: o.Auth.Username, Password: o.Auth.Password, TLS: o.TLS,
		DialTimeout: o.DialTimeout, HandshakeTimeout: o.DialTimeout, ReadTimeout: o.DialTimeout, Settings: settingsOf(o.Settings),
	}
	if o.Compression != nil && o.Compression.Method != clickhouse.CompressionNone {
		options.Compression = ch.CompressionLZ4
	}
	var failures []error
	for _, options.Address = range o.Addr {
		client, err := ch.Dial(ctx, options)
		if err == nil {
			return client, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

func settingsOf(named clickhouse.Settings) (settings []ch.Setting) {
	for name, value := range named {
		settings = append(settings, ch.Setting{Key: name, Value: fmt.Sprint(value), Important: true})
	}
	return settings
}

// longestQuery is clickhouse-go's default too.
const longestQuery = 5 * time.Minute

// do gives up on a query by closing its connection, which also ends a read or write that is stuck.
// ch-go would send a stray byte before its request to cancel.
func (p *Pool) do(ctx context.Context, q ch.Query) error {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cmp.Or(p.options.ReadTimeout, longestQuery))
		defer cancel()
	}
	client, err := p.connect(ctx)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	keep := context.AfterFunc(ctx, func() { client.Close() })
	var refusal error
	closing := func(ctx context.Context, err error) error {
		// EOF ends an insert. Once ctx has ended, a callback only repeats what went wrong elsewhere.
		if err != nil && ctx.Err() == nil && (q.OnInput == nil || !errors.Is(err, io.EOF)) {
			refusal = err
			client.Close()
		}
		return err
	}
	if read, fill := q.OnResult, q.OnInput; read != nil {
		q.OnResult = func(ctx context.Context, b proto.Block) error { return closing(ctx, read(ctx, b)) }
	} else {
		q.OnInput = func(ctx context.Context) error { return closing(ctx, fill(ctx)) }
	}
	err = client.Do(context.WithoutCancel(ctx), q)
	if keep() && err == nil {
		select {
		case p.idle <- client:
			return nil
		default:
		}
	}
	if client.Close(); err != nil {
		return cmp.Or(refusal, ctx.Err(), err)
	}
	return nil
}

// Select fills into with each block of a query's rows, and then calls block on another goroutine.
func (p *Pool) Select(ctx context.Context, query string, settings clickhouse.Settings, into []proto.ColResult, block func() error, tables ...ch.ExternalTable) error {
	results := make(proto.Results, len(into))
	for i, column := range into {
		results[i].Data = column
	}
	read := func(context.Context, proto.Block) error { return block() }
	return p.do(ctx, ch.Query{Body: query, Settings: settingsOf(settings), ExternalTables: tables, Result: results, OnResult: read})
}
