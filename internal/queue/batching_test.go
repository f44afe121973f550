package queue

import (
	"testing"
	"time"
)

func TestBatchesDoubleOnlyWhileAFloodLasts(t *testing.T) {
	t.Parallel()
	f := flow{usual: Batching{Bytes: 100, Linger: time.Second}}
	for i, batch := range []struct{ size, thenTimes int }{
		{100, 1}, {100, 1}, {100, 1}, {0, 1},
		{60, 1}, {60, 1}, {60, 1}, {60, 2}, {120, 2}, {200, 2},
		{60, 1}, {100, 1},
	} {
		f.note(batch.size)
		if got := f.batching(); got.Bytes != 100*batch.thenTimes || got.Linger != time.Duration(batch.thenTimes)*time.Second {
			t.Errorf("after batch %d, the next takes %d bytes in %v", i, got.Bytes, got.Linger)
		}
	}
}
