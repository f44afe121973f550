package settle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/sink"
)

type period struct {
	grain uint16
	start bucket
}

func periodOf(m sink.Mark) period { return period{m.Grain, m.Bucket} }

// A suspect is a period that failed to settle on its own, while ClickHouse answered. Its
// marks stay, and it is tried again apart from the others, at ever longer intervals.
type suspect struct {
	failures int
	retryAt  time.Time
}

const (
	// setAsideAfter is the number of failures at which a suspect is reported.
	setAsideAfter = 3
	// searchFailures is enough to find one period among all of a round's.
	searchFailures = 20
	// stalledAfter is how many periods or rounds may fail in a row before the fault is taken to be the settler's.
	stalledAfter = 12
	// attemptLimit ends an attempt that hangs.
	attemptLimit = 10 * time.Minute
)

// settleAround settles the marks of every period that will, so that none can hold up the rest.
func (s *Settler) settleAround(ctx context.Context, marks []sink.Mark) (progress, error) {
	var usual, due []sink.Mark
	marked, now := map[period]bool{}, time.Now()
	for _, m := range marks {
		marked[periodOf(m)] = true
		if suspected, ok := s.suspects[periodOf(m)]; !ok {
			usual = append(usual, m)
		} else if now.After(suspected.retryAt) {
			due = append(due, m)
		}
	}
	maps.DeleteFunc(s.suspects, func(p period, _ suspect) bool { return !marked[p] })
	if len(marks) == 0 {
		s.failing.Store(nil)
	}
	done, err := s.search(ctx, usual, new(searchFailures))
	if err == nil {
		_, err = s.search(ctx, due, new(searchFailures))
	}
	return done, err
}

// search attempts the marks and, if that fails, each half of their periods, until it has had its number of failures.
func (s *Settler) search(ctx context.Context, marks []sink.Mark, failures *int) (progress, error) {
	if len(marks) == 0 || *failures == 0 {
		return progress{}, nil
	}
	done, err := s.attempt(ctx, marks)
	if err == nil {
		s.failing.Store(nil)
		for _, p := range done.periods {
			delete(s.suspects, p)
		}
		return done, nil
	}
	if ctx.Err() != nil || s.store.Check(ctx) != nil {
		return progress{}, err
	}
	*failures--
	periods := periodsOf(marks)
	if len(periods) == 1 {
		return progress{}, s.blame(ctx, periods[0], err)
	}
	// Marks come in order of their periods.
	middle := slices.IndexFunc(marks, func(m sink.Mark) bool { return periodOf(m) == periods[len(periods)/2] })
	done, err = s.search(ctx, marks[:middle], failures)
	if err != nil {
		return done, err
	}
	rest, err := s.search(ctx, marks[middle:], failures)
	return progress{periods: append(done.periods, rest.periods...), more: true}, err
}

func periodsOf(marks []sink.Mark) []period {
	periods := make([]period, len(marks))
	for i, m := range marks {
		periods[i] = periodOf(m)
	}
	return slices.Compact(periods)
}

func (s *Settler) blame(ctx context.Context, p period, cause error) error {
	failures := s.suspects[p].failures + 1
	s.suspects[p] = suspect{failures, time.Now().Add(time.Second << min(failures-1, 6))}
	about := []any{"start", p.start.Time().Format(time.RFC3339), "seconds", p.grain, "error", cause}
	switch failures {
	case 1:
		s.noteFailure(cause)
		slog.Warn("a bucket failed to settle, and will be tried again", about...)
	case setAsideAfter:
		slog.Error("a bucket is set aside: its calls are missing from the counts until it settles", about...)
	}
	if failures < setAsideAfter {
		return nil
	}
	return s.store.SetAside(ctx, p.grain, p.start, cause)
}

// A streak is the failures since anything was last settled.
type streak struct {
	length int
	latest error
}

func (s *Settler) noteFailure(err error) {
	s.failing.Store(&streak{cmp.Or(s.failing.Load(), &streak{}).length + 1, err})
}

// Stalled returns why nothing at all is being settled, if that is so. Any goroutine may call it.
func (s *Settler) Stalled() error {
	if failing := s.failing.Load(); failing != nil && failing.length > stalledAfter {
		return fmt.Errorf("settling keeps failing: %w", failing.latest)
	}
	return nil
}

// recovering, deferred, turns a panic into an error: one bucket's data must not end the process.
func recovering(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("settling panicked; please report this", "panic", cause, "stack", string(debug.Stack()))
		*err = errors.New(fmt.Sprint("panic: ", cause))
	}
}
