package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/sink"
)

const (
	day  = 24 * time.Hour
	days = 30
)

// month measures a store that holds thirty days, once nothing more arrives.
func month(r *rig) error {
	p, err := r.startFaultline()
	if err != nil {
		return err
	}
	defer p.remove()
	l := usual()
	// The first day is whole hours, and long enough ago for all of them to be rolled up.
	first := time.Now().Truncate(time.Hour).Add(-day - time.Hour)
	l.Window = time.Since(first) - 10*time.Second
	l.Calls = int(100 * float64(l.Calls) / days * l.Window.Hours() / 24)
	if _, err := l.run(p); err != nil {
		return err
	}
	if err := p.waitForRest(sink.GrainChanged); err != nil {
		return err
	}
	if err := p.repeatDay(first); err != nil {
		return err
	}
	if err := p.waitForRest(sink.GrainChanged); err != nil {
		return err
	}
	stored, err := r.number("SELECT sum(calls) FROM faultline.calls(since = now() - INTERVAL 31 DAY, until = now(), step = 0)")
	if err != nil {
		return err
	}
	fmt.Printf("%.0f calls are stored.\n\n", stored)
	p.idle("While the last calls may still be retried", 2*time.Minute)
	if err := p.timePages(); err != nil {
		return err
	}
	if err := p.waitForRest(sink.GrainDue); err != nil {
		return err
	}
	err = r.until("the sweep", func() (bool, error) {
		time.Sleep(5 * time.Second)
		replaced, err := r.number("SELECT count() - uniqExact(grain, bucket) FROM faultline.commits")
		return replaced == 0, err
	})
	if err != nil {
		return err
	}
	time.Sleep(time.Minute)              // For the parts that it has replaced to be removed.
	p.idle("After that", 10*time.Minute) // Some jobs run only that often.
	return p.timeNewCalls()
}

// timeNewCalls sends single calls while twenty clients keep asking for the month's report.
func (p *pipeline) timeNewCalls() error {
	reading, stop := context.WithCancel(p.rig.ctx)
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	for range 20 {
		readers.Go(func() {
			for pause.For(reading, 100*time.Millisecond) {
				p.get("/api/v1/report?since=30d")
			}
		})
	}
	w := &probes{acknowledged: map[string]time.Time{}}
	var watcher errgroup.Group
	watcher.Go(func() error { return w.watch(reading, p) })
	for i := 1; i <= 20 && pause.For(reading, 2*time.Second); i++ {
		if err := w.send(p, i, time.Now()); err != nil {
			return err
		}
	}
	time.Sleep(20 * time.Second)
	stop()
	if err := watcher.Wait(); err != nil {
		return err
	}
	fmt.Print("With twenty clients reading the month's report. ")
	return w.print()
}

func (p *pipeline) idle(when string, length time.Duration) {
	ownBefore, storeBefore := p.cpu()
	time.Sleep(length)
	own, store := p.cpu()
	fmt.Printf("\n%s, serve uses %.1f%% of a core and ClickHouse %.1f%%.\n\n", when, 100*(own-ownBefore)/length.Seconds(), 100*(store-storeBefore)/length.Seconds())
}

// waitForRest waits until nothing is left to settle or merge, and the judge has no marks up to a grain.
func (p *pipeline) waitForRest(grain int) error {
	return p.rig.until("the store to come to rest", func() (bool, error) {
		time.Sleep(time.Second)
		work, err := p.rig.number(fmt.Sprintf(`SELECT (SELECT count() FROM system.merges) + (SELECT count() FROM system.mutations WHERE NOT is_done) +
			(SELECT sum(pending) FROM faultline.marks WHERE grain <= %d OR grain = 5 OR grain = 3600 AND bucket < now() - 7200)`, grain))
		return work == 0, err
	})
}

// repeatDay copies a day's rows into each of the days before it, which is many times quicker than sending them.
func (p *pipeline) repeatDay(first time.Time) error {
	rows := fmt.Sprintf("bucket BETWEEN %d AND %d", first.Unix(), first.Add(day).Unix()-1)
	for back := 1; back < days; back++ {
		for _, table := range []string{"observations", "failure_versions", "outcome_versions", "call_versions", "source_versions", "commits"} {
			moved := fmt.Sprintf("bucket - %d * 86400 AS bucket", back)
			if table == "source_versions" {
				moved += fmt.Sprintf(", last_seen - %d * 86400 AS last_seen", back)
			}
			err := p.rig.conn.Exec(p.rig.ctx, fmt.Sprintf("INSERT INTO faultline.%[1]s SELECT * REPLACE (%[2]s) FROM (SELECT * FROM faultline.%[1]s WHERE %[3]s)", table, moved, rows))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// timePages loads each page whole, over HTTP.
func (p *pipeline) timePages() error {
	paths := []string{dashboards.ProblemsPage}
	for _, d := range new(config.Config).Dashboards() {
		paths = append(paths, "/d/"+d.UID)
	}
	fmt.Println("| page | as it opens, ms | for a day | for the month |\n|---|---|---|---|")
	for _, path := range paths {
		fmt.Printf("| %s |", path)
		for _, parameters := range []string{"", "?since=1d", "?since=30d"} {
			millis, err := medianMillis(3, func() error {
				if page := p.get(path + parameters); !strings.Contains(page, "</html>") || strings.Contains(page, `class="failed"`) {
					return fmt.Errorf("%s%s did not load whole", path, parameters)
				}
				return nil
			})
			if err != nil {
				fmt.Print(" failed |")
			} else {
				fmt.Printf(" %.0f |", millis)
			}
		}
		fmt.Println()
	}
	return nil
}
