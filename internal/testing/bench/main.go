// Command bench measures Faultline as real processes with default settings, on Linux.
//
//	go run ./internal/testing/bench [flags] [SCENARIO...]
//
// docs/benchmarks.md has the method and the current figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

var (
	collector  = flag.String("collector", "", "an OpenTelemetry Collector with the ClickHouse exporter, to run as the peer")
	peerConfig = flag.String("peer-config", "", "the peer's configuration, which takes OTLP_ADDR, CLICKHOUSE_DSN and QUEUE_DIR and writes to the database peer")
	otlpload   = flag.String("otlpload", "", "a load generator to use in place of the built-in one, where it can make the traffic")
	calls      = flag.Int("calls", 1_000_000, "calls in a run; the scenarios growth and queries store ten times as many, and month a hundred")
	runs       = flag.Int("runs", 3, "runs of each workload, of which the median is shown")
	peerRuns   = flag.Int("peer-runs", 3, "how many of those the peer takes part in")
	linger     = flag.Duration("linger", 0, "go on measuring CPU, disk and memory for this long after every span shows")
	faultline  = flag.String("faultline", "", "the program to measure (default: built from this source)")
	steadyFor  = flag.Duration("steady-for", 10*time.Minute, "the length of the scenario steady")
	steadyRate = flag.Int("steady-rate", 0, "its spans a second (default: half of the peak, measured first)")
)

type scenario struct {
	name string
	run  func(*rig) error
}

var scenarios = func() (all []scenario) {
	for _, w := range workloads {
		all = append(all, scenario{w.name, w.compare})
	}
	return append(all, scenario{"shapes", shapes}, scenario{"growth", growth}, scenario{"month", month}, scenario{"queries", queries}, scenario{"steady", steady})
}()

func main() {
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: go run ./internal/testing/bench [flags]")
		for _, s := range scenarios {
			fmt.Fprintf(os.Stderr, " [%s]", s.name)
		}
		fmt.Fprintln(os.Stderr)
		flag.PrintDefaults()
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, flag.Args())
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	if (*collector == "") != (*peerConfig == "") {
		return errors.New("-collector and -peer-config go together")
	}
	for _, name := range names {
		if !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.name == name }) {
			return fmt.Errorf("there is no scenario %q; see -help", name)
		}
	}
	dir, err := os.MkdirTemp("", "faultline-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r := &rig{ctx: ctx, dir: dir, binary: *faultline}
	if r.binary == "" {
		r.binary = filepath.Join(dir, "faultline")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", r.binary, "github.com/mcp-faultline/faultline/cmd/faultline").CombinedOutput(); err != nil {
			return fmt.Errorf("building faultline: %w\n%s", err, output)
		}
	}
	if err := r.startClickHouse(); err != nil {
		return err
	}
	defer r.clickhouse.stop()
	defer r.conn.Close()
	for _, s := range scenarios {
		if len(names) == 0 || slices.Contains(names, s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			if err := s.run(r); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}
