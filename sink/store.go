// Package sink keeps observations in ClickHouse and settles them into counted calls.
//
// The promise is that what was acknowledged is counted, once. The worker inserts
// observations, then a mark for each bucket that they touch, and only then
// acknowledges. The settler turns marked buckets into calls, writes their absolute
// counts under a new version, commits it, and only then clears those marks. Every
// step may be repeated, or run twice at once, without changing a count.
package sink

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"time"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mcp-faultline/faultline/sink/columnar"
)

// DefaultDatabase is used when the URL names none.
const DefaultDatabase = "faultline"

// Options say how to reach ClickHouse.
type Options struct {
	// URL is a clickhouse-go DSN for the native protocol.
	URL string
	// Cluster, if set, names the cluster that the tables are sharded over.
	Cluster string
	// TLS, if set, replaces what the URL says about it.
	TLS *tls.Config
}

// A Store is Faultline's database.
type Store struct {
	// Conn's queries name the tables and views without a database.
	Conn driver.Conn

	columns  *columnar.Pool
	options  *clickhouse.Options
	database string
	cluster  string
	// proven holds the proofs that are known to be stored.
	proven *lru.Cache[proof, struct{}]
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Open connects lazily: ClickHouse need not be up yet, nor the database exist.
func Open(o Options) (*Store, error) {
	options, err := clickhouse.ParseDSN(o.URL)
	if err != nil || len(options.Addr) == 0 || options.Protocol != clickhouse.Native {
		// The parser's error may quote the password.
		return nil, errors.New("the ClickHouse URL is not valid; want clickhouse://USER:PASSWORD@HOST:9000/DATABASE")
	}
	s := &Store{options: options, database: cmp.Or(options.Auth.Database, DefaultDatabase), cluster: o.Cluster}
	s.proven, _ = lru.New[proof, struct{}](4096) // The size is valid.
	for _, name := range []string{s.database, cmp.Or(s.cluster, "none")} {
		if !identifier.MatchString(name) {
			return nil, fmt.Errorf("%q cannot name a ClickHouse database or cluster; use letters, digits and underscores", name)
		}
	}
	options.Auth.Database = s.database
	options.TLS = cmp.Or(o.TLS, options.TLS)
	options.DialTimeout = cmp.Or(options.DialTimeout, 10*time.Second)
	options.MaxOpenConns, options.MaxIdleConns = cmp.Or(options.MaxOpenConns, 16), cmp.Or(options.MaxIdleConns, 4)
	options.BlockBufferSize = cmp.Or(options.BlockBufferSize, 1)
	if s.Sharded() {
		// A replica that is behind must fail, and not show a commit without its rows.
		options.Settings["select_sequential_consistency"] = 1
	}
	return s.Apart()
}

// Apart returns the same store with connections of its own, so that neither one's users wait for the other's.
func (s *Store) Apart() (_ *Store, err error) {
	apart := *s
	apart.columns = columnar.NewPool(s.options)
	apart.Conn, err = clickhouse.Open(s.options)
	return &apart, err
}

// Close ends the connections.
func (s *Store) Close() error {
	s.columns.Close()
	return s.Conn.Close()
}

// Query runs a user's statement: in our database or, before a worker has made that, in the default one.
func (s *Store) Query(ctx context.Context, statement string) (driver.Rows, error) {
	const unknownDatabase = 81
	if refusal, ok := errors.AsType[*clickhouse.Exception](s.Conn.Ping(ctx)); ok && refusal.Code == unknownDatabase {
		options := *s.options
		options.Auth.Database = ""
		conn, err := clickhouse.Open(&options)
		if err != nil {
			return nil, err
		}
		s.Conn.Close()
		s.Conn = conn
	}
	return s.Conn.Query(ctx, statement)
}

// Pinned sets what delivery relies on, since defaults differ between versions.
func (s *Store) Pinned(ctx context.Context) context.Context {
	return clickhouse.Context(ctx, clickhouse.WithSettings(s.settings()))
}

func (s *Store) settings() clickhouse.Settings {
	settings := clickhouse.Settings{
		"async_insert": 0,
		// A repeated block of marks or commits is meant. The first is for INSERT SELECT, and the second for rows that are sent.
		"insert_deduplicate": 0, "deduplicate_insert": "disable",
		"max_partitions_per_insert_block": 0,
		"max_query_size":                  16 << 20,
		"max_block_size":                  8192,
		"skip_unavailable_shards":         0,
		// An insert would be told its own statistics after each block.
		"send_profile_events": 0,
		// Compiling takes longer than these queries do.
		"compile_expressions": 0, "compile_aggregate_expressions": 0, "compile_sort_description": 0,
	}
	if s.cluster != "" {
		maps.Copy(settings, clickhouse.Settings{
			"distributed_foreground_insert":      1,
			"parallel_distributed_insert_select": 0,
			"insert_quorum":                      "auto",
			"insert_quorum_parallel":             0,
			"select_sequential_consistency":      1,
		})
	}
	return settings
}

// Sharded reports whether the tables are spread over a cluster.
func (s *Store) Sharded() bool { return s.cluster != "" }

// In is the operator for a subquery. GLOBAL is needed across shards, and slower without them.
func (s *Store) In() string {
	if s.cluster != "" {
		return "GLOBAL IN"
	}
	return "IN"
}

// Each runs a query, scanning every row into dest and then calling row.
func (s *Store) Each(ctx context.Context, query string, dest []any, row func() error) error {
	ctx, cancel := context.WithCancel(ctx)
	rows, err := s.Conn.Query(s.Pinned(ctx), query)
	if err != nil {
		cancel()
		return err
	}
	defer rows.Close()
	defer cancel() // First, so that closing early does not read the rest.
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := row(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// EachBlock is Each for very many rows. It fills the columns with a block of them, and then calls block on another goroutine.
func (s *Store) EachBlock(ctx context.Context, query string, columns []proto.ColResult, block func() error, tables ...ch.ExternalTable) error {
	return s.columns.Select(ctx, query, s.settings(), columns, block, tables...)
}
