package engine_test

import (
	"context"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/engine"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

func TestCarelessClientsDoNotEndTheEngine(t *testing.T) {
	e, err := engine.Start(t.Context(), t.TempDir(), "")
	stacktest.Must(t, err)
	defer e.Stop()
	exec := func(ctx context.Context, dsn, statement string) error {
		options, err := clickhouse.ParseDSN(dsn)
		stacktest.Must(t, err)
		options.DialContext = func(ctx context.Context, addr string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
			if err == nil {
				err = conn.(*net.TCPConn).SetLinger(0) // Closing then resets.
			}
			return conn, err
		}
		conn, err := clickhouse.Open(options)
		stacktest.Must(t, err)
		defer conn.Close()
		return conn.Exec(ctx, statement)
	}
	// This row is gone if the engine has been restarted.
	stacktest.Must(t, exec(t.Context(), e.URL, "CREATE TABLE witness ENGINE = Memory AS SELECT 1"))

	address, err := url.Parse(e.URL)
	stacktest.Must(t, err)
	for dsn, want := range map[string]string{
		"clickhouse://faultline:wrong@" + address.Host: "Authentication failed",
		e.URL + "/missing":      "does not exist",
		e.ReaderURL + "/system": "",
	} {
		if err := exec(t.Context(), dsn, "SELECT 1"); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for limit := 100 * time.Microsecond; limit < 100*time.Millisecond; limit += limit / 5 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		_ = exec(ctx, e.URL, "SELECT * FROM numbers(1000000)")
		cancel()
	}
	stacktest.Must(t, exec(t.Context(), e.URL, "SELECT throwIf(count() = 0) FROM witness"))
}
