package sink

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"net"
	"strconv"
	"strings"
	"text/template"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A released migration never changes. Its number is its place in its folder.
//
//go:embed migrations/*.sql views.sql
var schemaFiles embed.FS

// A host is one ClickHouse server that holds our tables.
type host struct {
	addr       []string
	shard      uint32
	replica    uint32
	replicated bool
}

var migrationFiles, _ = fs.Glob(schemaFiles, "migrations/*.sql")

// Migrate brings the tables up to date, and makes the views anew. An interrupted run is finished by the next.
func (s *Store) Migrate(ctx context.Context) error {
	// Every host gets the tables before any gets a view, since a view looks at all of them.
	if err := s.onEachHost(ctx, func(conn driver.Conn, h host) error { return s.migrateHost(ctx, conn, h) }); err != nil {
		return err
	}
	return s.onEachHost(ctx, func(conn driver.Conn, h host) error { return s.apply(ctx, conn, h, "views.sql") })
}

// A NewerSchemaError means that a later release has written to this database.
type NewerSchemaError struct{ Found, Known int }

func (e NewerSchemaError) Error() string {
	return fmt.Sprintf("the database has schema version %d, and this release knows only up to %d; upgrade faultline", e.Found, e.Known)
}

func (s *Store) migrateHost(ctx context.Context, conn driver.Conn, h host) error {
	if err := checkVersion(conn); err != nil {
		return err
	}
	var exists uint8
	if err := conn.QueryRow(ctx, "EXISTS DATABASE "+s.database).Scan(&exists); err != nil {
		return err
	}
	if exists == 0 {
		if err := conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS "+s.database); err != nil {
			return err
		}
	}
	applied := s.database + ".schema_versions"
	if err := conn.Exec(ctx, "CREATE TABLE IF NOT EXISTS "+applied+" (version UInt32) ENGINE = MergeTree ORDER BY version SETTINGS "+tableSettings); err != nil {
		return err
	}
	var current uint32
	if err := conn.QueryRow(ctx, "SELECT max(version) FROM "+applied).Scan(&current); err != nil {
		return err
	}
	if int(current) > len(migrationFiles) {
		return NewerSchemaError{int(current), len(migrationFiles)}
	}
	for version := int(current) + 1; version <= len(migrationFiles); version++ {
		if err := s.apply(ctx, conn, h, migrationFiles[version-1]); err != nil {
			return err
		}
		if err := conn.Exec(ctx, fmt.Sprintf("INSERT INTO %s SELECT %d SETTINGS async_insert = 0", applied, version)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) apply(ctx context.Context, conn driver.Conn, h host, file string) error {
	statements, err := s.render(file, h)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		if err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// tableSettings make writes durable. Merged parts are synced too, so that the parts
// they replace can go soon. Column statistics would double the cost of a merge.
const tableSettings = "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, " +
	"old_parts_lifetime = 10, cleanup_delay_period = 5, max_cleanup_delay_period = 30, auto_statistics_types = ''"

func (s *Store) render(file string, h host) ([]string, error) {
	name := file[strings.LastIndex(file, "/")+1:]
	var table string
	script, err := template.New(name).Funcs(template.FuncMap{
		"db":         func() string { return s.database },
		"settings":   func() string { return tableSettings },
		"in":         s.In,
		"dimensions": viewDimensions,
		"sureFrom":   func() float64 { return classify.SureFrom },
		"readDelay":  query.ReadDelay.Milliseconds,
		"alter":      s.alter,
		"local":      func(name string) string { table = name; return s.local(name) },
		"engine": func(kind string, args ...string) string {
			if h.replicated {
				path := fmt.Sprintf("'/faultline/%s/%s/%d/%s', '%d'", s.cluster, s.database, h.shard, table, h.replica)
				kind, args = "Replicated"+kind, append([]string{path}, args...)
			}
			return kind + "(" + strings.Join(args, ", ") + ")"
		},
		"distribute": func(name, key string) string {
			if s.cluster == "" {
				return ""
			}
			return fmt.Sprintf("CREATE TABLE IF NOT EXISTS %[1]s.%[2]s AS %[1]s.%[2]s_local ENGINE = Distributed(%[3]s, %[1]s, %[2]s_local, %[4]s);",
				s.database, name, s.cluster, key)
		},
	}).ParseFS(schemaFiles, file)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := script.Execute(&text, nil); err != nil {
		return nil, err
	}
	var statements []string
	var statement strings.Builder
	for line := range strings.Lines(text.String()) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "--") {
			statement.WriteString(line + "\n")
			if strings.HasSuffix(line, ";") {
				statements = append(statements, statement.String())
				statement.Reset()
			}
		}
	}
	return statements, nil
}

func viewDimensions() string {
	var columns []string
	for _, d := range observation.Dimensions {
		columns = append(columns, "v."+d.Column+" AS "+d.Name)
	}
	return strings.Join(columns, ", ")
}

// alter changes a table and, in a cluster, the Distributed one in front of it.
func (s *Store) alter(table, change string) string {
	statement := fmt.Sprintf("ALTER TABLE %s %s;", s.local(table), change)
	if s.Sharded() {
		statement += fmt.Sprintf("\nALTER TABLE %s.%s %s;", s.database, table, change)
	}
	return statement
}

// local names the table that holds a host's own rows.
func (s *Store) local(table string) string {
	if s.cluster != "" {
		table += "_local"
	}
	return s.database + "." + table
}

// onEachHost connects to every server of the cluster in turn, with the URL's
// credentials. Unlike ON CLUSTER, that needs no Keeper where nothing is replicated.
func (s *Store) onEachHost(ctx context.Context, do func(driver.Conn, host) error) error {
	on := func(h host, do func(driver.Conn, host) error) error {
		options := *s.options
		options.Addr, options.Auth.Database = h.addr, "" // Ours may not exist yet.
		conn, err := clickhouse.Open(&options)
		if err != nil {
			return err
		}
		defer conn.Close()
		return do(conn, h)
	}
	entry := host{addr: s.options.Addr}
	if s.cluster == "" {
		return on(entry, do)
	}
	var hosts []host
	err := on(entry, func(conn driver.Conn, _ host) (err error) {
		hosts, err = s.listHosts(ctx, conn)
		return err
	})
	for _, h := range hosts {
		if err := on(h, do); err != nil {
			return fmt.Errorf("%s: %w", h.addr[0], err)
		}
	}
	return err
}

func (s *Store) listHosts(ctx context.Context, conn driver.Conn) ([]host, error) {
	var rows []struct {
		Host       string `ch:"host_name"`
		Port       uint16 `ch:"port"`
		Shard      uint32 `ch:"shard_num"`
		Replica    uint32 `ch:"replica_num"`
		Replicated bool   `ch:"replicated"`
	}
	if err := conn.Select(ctx, &rows, `
		SELECT host_name, port, shard_num, replica_num, toBool(count() OVER (PARTITION BY shard_num) > 1) AS replicated
		FROM system.clusters WHERE cluster = ?`, s.cluster); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("ClickHouse knows no cluster %q; see system.clusters", s.cluster)
	}
	var hosts []host
	for _, r := range rows {
		hosts = append(hosts, host{[]string{net.JoinHostPort(r.Host, strconv.Itoa(int(r.Port)))}, r.Shard, r.Replica, r.Replicated})
	}
	return hosts, nil
}
