package query_test

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestALullEndsWithTheNextCommit(t *testing.T) {
	t.Parallel()
	store, _ := stacktest.Store(t)
	commit := func(grain, age string) {
		stacktest.Must(t, store.Conn.Exec(t.Context(), "INSERT INTO commits (grain, bucket, committed) SELECT "+grain+", now(), now() - "+age))
	}
	var lull query.Lull
	want := func(when string, spared bool) {
		if lull.Spares(t.Context(), store.Conn) != spared {
			t.Errorf("%s, it is %t that the job is spared", when, !spared)
		}
	}
	commit("5", "40")
	commit("1", "0")
	want("at first", false)
	want("with no new counts", true)
	commit("5", "10")
	want("with new counts", false)
}
