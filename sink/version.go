package sink

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// A version of ClickHouse is its year and month.
type version [2]uint64

func (v version) String() string { return fmt.Sprintf("%d.%d", v[0], v[1]) }

var (
	oldestVersion = version{26, 3}
	// testedVersion is the embedded engine's.
	testedVersion = version{26, 7}
)

// checkVersion refuses a server that is too old, and warns of one that is older than the tested one.
func checkVersion(conn driver.Conn) error {
	server, err := conn.ServerVersion()
	if err != nil {
		return err
	}
	warning, err := judgeVersion(version{server.Version.Major, server.Version.Minor})
	if warning != "" {
		slog.Warn(warning)
	}
	return err
}

func judgeVersion(v version) (warning string, err error) {
	switch {
	case slices.Compare(v[:], oldestVersion[:]) < 0:
		return "", fmt.Errorf("this is ClickHouse %v, and Faultline needs %v or later; it is tested with %v", v, oldestVersion, testedVersion)
	case slices.Compare(v[:], testedVersion[:]) < 0:
		return fmt.Sprintf("this is ClickHouse %v, and Faultline is tested with %v; on an older one, alerts and pages can be far slower", v, testedVersion), nil
	}
	return "", nil
}
