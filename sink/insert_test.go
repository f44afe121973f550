package sink_test

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
)

// Replicated tables drop a repeated block by default. This table is made to do the same.
func TestARepeatedInsertIsStoredAgain(t *testing.T) {
	t.Parallel()
	store, _ := stacktest.Store(t)
	stacktest.Must(t, store.Conn.Exec(t.Context(), "ALTER TABLE marks MODIFY SETTING non_replicated_deduplication_window = 100"))
	marks := []sink.Mark{sink.NewMark(sink.GrainBucket, 3600, sink.Extent{})}
	stacktest.Must(t, store.InsertMarks(t.Context(), marks))
	stacktest.Must(t, store.InsertMarks(t.Context(), marks))
	var stored int64
	stacktest.Must(t, store.Conn.QueryRow(t.Context(), "SELECT sum(pending) FROM marks").Scan(&stored))
	if stored != 2 {
		t.Errorf("%d of 2 marks are stored", stored)
	}
}
