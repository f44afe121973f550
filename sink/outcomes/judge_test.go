package outcomes_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

// at is a call of one second.
func at(start time.Duration, category classify.Category) []observation.Observation {
	return call{id: uint64(start) + 1, caller: "ann", start: start, end: start + time.Second, category: category}.observations()
}

func TestAFailureWaitsUntilItsWindowHasClosed(t *testing.T) {
	t.Parallel()
	r := newRig(t, &outcomes.Recent{}, 0)
	r.now = midnight.Add(time.Minute)
	r.deliver(at(0, classify.Unavailable)...)
	r.want("outcome, reason", "unjudged waiting")

	r.now = midnight.Add(11 * time.Minute)
	must(t, r.judge.CatchUp(t.Context()))
	r.want("outcome", "not_retried")

	// It comes late, and began at the window's last instant.
	r.deliver(at(10*time.Minute+time.Second, classify.Unavailable)...)
	r.want("reason", "waiting\nwaiting")

	r.now = midnight.Add(21 * time.Minute)
	must(t, r.judge.CatchUp(t.Context()))
	r.want("outcome, retries", "gave_up 1\ngave_up 0")
}

func TestTheJudgeGivesWayToABusySettler(t *testing.T) {
	t.Parallel()
	r := newRig(t, &outcomes.Recent{}, 0)
	must(t, r.store.Write(t.Context(), at(0, classify.Unavailable)))
	must(t, r.settler.Settle(t.Context()))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var seen []string
	r.judge.Run(ctx, func() bool { return true }, func() bool {
		if seen = append(seen, stacktest.Rows(t, r.store, "SELECT outcome FROM "+allOutcomes)); len(seen) == 3 {
			stop()
		}
		return len(seen) == 1
	})
	sameLines(t, strings.Join(seen, " "), "unjudged unjudged not_retried")
}

func TestTheEndOfALongChainReachesItsBeginning(t *testing.T) {
	t.Parallel()
	r := newRig(t, &outcomes.Recent{}, 0)
	var loop []observation.Observation
	for i := range time.Duration(8) {
		loop = append(loop, at(i*9*time.Minute, classify.Unavailable)...)
	}
	r.deliver(loop...)
	r.deliver(at(70*time.Minute, "")...)
	r.want("outcome", strings.TrimSpace(strings.Repeat("recovered\n", 8)))
}

func TestOutcomesAreSweptAndExpireWithTheDetail(t *testing.T) {
	t.Parallel()
	r := newRig(t, &outcomes.Recent{}, 0)
	r.deliver(slices.Concat(at(0, classify.Unavailable), at(72*time.Hour, classify.Unavailable))...)
	r.deliver(at(time.Minute, "")...)
	stored := func(want string) {
		t.Helper()
		sameLines(t, stacktest.Rows(t, r.store, "SELECT state FROM outcome_versions ORDER BY bucket, version"), want)
	}
	stored("not_retried\nrecovered\nnot_retried")
	must(t, r.store.Sweep(t.Context(), 0))
	stored("recovered\nnot_retried")

	must(t, r.store.Expire(t.Context(), midnight.Add(73*time.Hour), sink.Retention{Detail: 24 * time.Hour, Rollups: 1000 * time.Hour}))
	stored("not_retried")
	got, err := query.SummarizeAll(t.Context(), r.store.Conn, query.Scope{})
	must(t, err)
	// The rate is of the one call whose detail is left.
	if got.Failures != 2 || got.Outcomes != (query.Outcomes{NotRetried: 1, Unjudged: 1}) || got.UnjudgedReasons[query.NoDetail] != 1 || *got.FailedForGoodRate != 1 {
		t.Errorf("past retention: %+v", got)
	}
}
