package sink

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

type bucket = observation.Bucket

// A period's grain is its length in seconds.
const (
	GrainBucket = observation.BucketSeconds
	GrainHour   = 3600
)

// Grains that are no lengths, for the judge of outcomes.
const (
	// GrainChanged marks a bucket that was settled anew, and commits its outcomes.
	GrainChanged = 1
	// GrainDue marks a bucket that must be judged again at the mark's Reach.
	GrainDue = 2
)

// An Extent is what must be known of a bucket's observations without reading them.
type Extent struct {
	// Cost is the effort of settling it, in successful observations.
	Cost uint64
	// Reach is when its last span ends, in Unix seconds.
	Reach    uint32
	HasLines bool
}

// What settling a failure, and a further combination of names, costs in time and memory, against a success.
const (
	failureCost = 8
	SeriesCost  = 16
	// tenantCost is for the row of counts that a call with a tenant may have to itself.
	tenantCost = 4
	// costBytes of a long failure's evidence cost as much as a success.
	costBytes = 64
)

// Include widens the extent by an observation.
func (e *Extent) Include(o *observation.Observation) {
	e.Cost++
	if o.Failed() {
		e.Cost += max(failureCost, uint64(len(o.Failure))/costBytes) - 1
	}
	if o.Tenant != "" {
		e.Cost += tenantCost
	}
	e.Reach = max(e.Reach, uint32(calls.Reach(o)/1e6)+1)
	e.HasLines = e.HasLines || calls.IsLine(o)
}

// Add widens the extent by another.
func (e *Extent) Add(other Extent) {
	e.Cost, e.Reach, e.HasLines = e.Cost+other.Cost, max(e.Reach, other.Reach), e.HasLines || other.HasLines
}

// A Mark says that a period must be settled. Its name is unique, so clearing the
// marks that a settler saw cannot clear one that it did not.
type Mark struct {
	Grain  uint16
	Bucket bucket
	name   uint64
	Extent
	pending int32
}

// NewMark returns a pending mark with a name of its own.
func NewMark(grain uint16, b bucket, e Extent) Mark { return Mark{grain, b, rand.Uint64(), e, 1} }

// Cleared returns the row that cancels m.
func (m Mark) Cleared() Mark {
	m.pending = -m.pending
	return m
}

// InsertMarks returns once the marks are on disk.
func (s *Store) InsertMarks(ctx context.Context, marks []Mark) error {
	return s.Insert(ctx, "marks", len(marks),
		columnar.Of("grain", marks, func(m *Mark) uint16 { return m.Grain }),
		columnar.Of("bucket", marks, func(m *Mark) int64 { return int64(m.Bucket) }),
		columnar.Of("name", marks, func(m *Mark) uint64 { return m.name }),
		columnar.Of("cost", marks, func(m *Mark) uint64 { return m.Cost }),
		columnar.Of("reach", marks, func(m *Mark) int64 { return int64(m.Reach) }),
		columnar.Of("has_lines", marks, func(m *Mark) bool { return m.HasLines }),
		columnar.Of("pending", marks, func(m *Mark) int32 { return m.pending }))
}

// MaxMarks bounds what one round reads of a backlog.
const MaxMarks = 20_000

// A Share is one of several settlers' part of the periods. The zero Share is all of them.
type Share struct{ Place, Of int }

// dealtSeconds is how much time goes to one settler before the next gets a turn. A call that crosses
// into another's bucket has that settled twice, so dealing single buckets would treble the work.
const dealtSeconds = 30

// readyMarks can be settled now. An hour is ready once it has been over for long enough that few calls are still running.
const readyMarks = "(grain = 5 OR grain = 3600 AND bucket + 3600 + 120 < now())"

// PendingMarks returns a share's newest marks that are ready to be settled.
func (s *Store) PendingMarks(ctx context.Context, share Share) ([]Mark, error) {
	return s.Marks(ctx, readyMarks+fmt.Sprintf(" AND intDiv(toUInt32(bucket), greatest(grain, %d)) %% %d = %d",
		dealtSeconds, max(share.Of, 1), share.Place), "bucket DESC, grain")
}

// Marks returns the first of the pending marks that meet a condition, up to MaxMarks.
func (s *Store) Marks(ctx context.Context, condition, order string) ([]Mark, error) {
	var marks []Mark
	var m Mark
	err := s.Each(ctx, `
		SELECT grain, toUInt32(bucket), name, cost, toUInt32(reach), has_lines, toInt32(sum(pending)) AS open
		FROM marks WHERE `+condition+`
		GROUP BY grain, bucket, name, cost, reach, has_lines HAVING open > 0
		ORDER BY `+order+` LIMIT `+strconv.Itoa(MaxMarks),
		[]any{&m.Grain, (*uint32)(&m.Bucket), &m.name, &m.Cost, &m.Reach, &m.HasLines, &m.pending},
		func() error { marks = append(marks, m); return nil })
	return marks, err
}

// List writes numbers as an SQL list, which is never empty.
func List[N ~uint32 | ~uint64](numbers []N) string {
	if len(numbers) == 0 {
		return "(0)"
	}
	texts := make([]string, len(numbers))
	for i, n := range slices.Sorted(slices.Values(numbers)) {
		texts[i] = strconv.FormatUint(uint64(n), 10)
	}
	return "(" + strings.Join(texts, ",") + ")"
}
