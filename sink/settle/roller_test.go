package settle

import (
	"slices"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/sink"
)

func TestAnHourThatKeepsChangingIsRolledUpSeldom(t *testing.T) {
	const quiet, changing = bucket(3600), bucket(7200)
	start := time.Now()
	p := pace{ended: start, took: 10 * time.Second}
	f := func(after time.Duration, late bool, want ...bucket) {
		t.Helper()
		marks := []sink.Mark{sink.NewMark(sink.GrainHour, quiet, sink.Extent{}), sink.NewMark(sink.GrainHour, changing, sink.Extent{})}
		if late {
			marks = append(marks, sink.NewMark(sink.GrainBucket, changing+3595, sink.Extent{}))
		}
		if got := distinct(p.ripe(marks, start.Add(after)), func(m sink.Mark) bucket { return m.Bucket }); !slices.Equal(got, want) {
			t.Errorf("after %v: got %v, want %v", after, got, want)
		}
	}
	f(time.Second, true, quiet)
	f(9*time.Second, false, quiet)
	f(12*time.Second, false, quiet, changing)
	f(199*time.Second, true, quiet)
	f(200*time.Second, true, quiet, changing)
}
