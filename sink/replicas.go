package sink

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// ErrInexact is the cause when a ClickHouse is set up so that a query may miss what has just been inserted.
// A settler could then see a mark without its rows, and count too few for good.
var ErrInexact = errors.New("counts could not be exact")

// CheckExact returns ErrInexact unless every query will see every insert that was acknowledged before it.
func (s *Store) CheckExact(ctx context.Context) error {
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s", ErrInexact, fmt.Sprintf(format, args...))
	}
	const advice = "name one server in --clickhouse-url, or name their cluster with --clickhouse-cluster"
	if !s.Sharded() && len(s.options.Addr) > 1 {
		return refuse("the URL names %d servers; %s", len(s.options.Addr), advice)
	}
	// A load balancer shows itself by sending new connections elsewhere.
	connections := 8
	if s.Sharded() {
		connections = 1
	}
	var first string
	for range connections {
		err := s.onEachHost(ctx, func(conn driver.Conn, h host) error {
			var server string
			var cloud, copied, doubled bool
			err := conn.QueryRow(ctx, `
				SELECT concat(hostName(), ':', toString(tcpPort()), ' ', toString(serverUUID())), toBool(getSetting('cloud_mode')),
					toBool(assumeNotNull((SELECT count() FROM system.databases WHERE name = ? AND engine IN ('Replicated', 'Shared')))),
					toBool(assumeNotNull((SELECT count() FROM system.clusters WHERE cluster = ? AND replica_num > 1 AND NOT internal_replication)))`,
				s.database, s.cluster).Scan(&server, &cloud, &copied, &doubled)
			switch {
			case err != nil:
				return err
			case cloud:
				return refuse("this is ClickHouse Cloud, whose replicas may lag behind an insert; use a ClickHouse server or cluster")
			case copied:
				return refuse("the database %s copies itself to other servers; let Faultline create it, and %s", s.database, advice)
			case doubled:
				return refuse("the cluster %s has replicas without internal_replication; set that to true", s.cluster)
			case !s.Sharded() && first != "" && server != first:
				return refuse("the URL leads to several servers (%s and %s); %s", strings.Fields(first)[0], strings.Fields(server)[0], advice)
			}
			first = server
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
