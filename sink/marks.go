package sink

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

type bucket = observation.Bucket

// A period's grain is its length in seconds.
const (
	grainBucket = observation.BucketSeconds
	grainHour   = 3600
)

// An extent is what must be known of a bucket's observations without reading them.
type extent struct {
	cost     uint64
	reach    uint32
	hasLines bool
}

// What settling a failure, and a further combination of names, costs in time and memory, against a success.
const (
	failureCost = 8
	seriesCost  = 16
)

func (e *extent) include(o *observation.Observation) {
	e.cost++
	if o.Failed() {
		e.cost += failureCost - 1
	}
	e.reach = max(e.reach, uint32(calls.Reach(o)/1e6)+1)
	e.hasLines = e.hasLines || calls.IsLine(o)
}

func (e *extent) add(other extent) {
	e.cost, e.reach, e.hasLines = e.cost+other.cost, max(e.reach, other.reach), e.hasLines || other.hasLines
}

// A mark says that a period must be settled. Its name is unique, so clearing the
// marks that a settler saw cannot clear one that it did not.
type mark struct {
	grain  uint16
	bucket bucket
	name   uint64
	extent
	pending int32
}

func newMark(grain uint16, b bucket, e extent) mark { return mark{grain, b, rand.Uint64(), e, 1} }

func (m mark) cleared() mark {
	m.pending = -m.pending
	return m
}

func (s *Store) insertMarks(ctx context.Context, marks []mark) error {
	return s.insert(ctx, "marks", len(marks),
		columnOf("grain", marks, func(m *mark) uint16 { return m.grain }),
		columnOf("bucket", marks, func(m *mark) int64 { return int64(m.bucket) }),
		columnOf("name", marks, func(m *mark) uint64 { return m.name }),
		columnOf("cost", marks, func(m *mark) uint64 { return m.cost }),
		columnOf("reach", marks, func(m *mark) int64 { return int64(m.reach) }),
		columnOf("has_lines", marks, func(m *mark) bool { return m.hasLines }),
		columnOf("pending", marks, func(m *mark) int32 { return m.pending }))
}

// maxMarks bounds what one round reads of a backlog.
const maxMarks = 20_000

// pendingMarks returns the newest marks that are ready to be settled. An hour is
// ready once it has been over for long enough that few calls are still running.
func (s *Store) pendingMarks(ctx context.Context) ([]mark, error) {
	var marks []mark
	var m mark
	err := s.each(ctx, `
		SELECT grain, toUInt32(bucket), name, cost, toUInt32(reach), has_lines, toInt32(sum(pending)) AS open
		FROM marks WHERE grain = 5 OR bucket + 3600 + 120 < now()
		GROUP BY grain, bucket, name, cost, reach, has_lines HAVING open > 0
		ORDER BY grain DESC, bucket DESC LIMIT `+strconv.Itoa(maxMarks),
		[]any{&m.grain, (*uint32)(&m.bucket), &m.name, &m.cost, &m.reach, &m.hasLines, &m.pending},
		func() error { marks = append(marks, m); return nil })
	return marks, err
}

// list writes numbers as an SQL list, which is never empty.
func list[N ~uint32 | ~uint64](numbers []N) string {
	if len(numbers) == 0 {
		return "(0)"
	}
	texts := make([]string, len(numbers))
	for i, n := range slices.Sorted(slices.Values(numbers)) {
		texts[i] = strconv.FormatUint(uint64(n), 10)
	}
	return "(" + strings.Join(texts, ",") + ")"
}
