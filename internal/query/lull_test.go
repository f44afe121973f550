package query_test

import (
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestALullEndsWithTheNextCommit(t *testing.T) {
	t.Parallel()
	store, _ := stacktest.Store(t)
	commit := func(grain, age string) {
		stacktest.Must(t, store.Conn.Exec(t.Context(), "INSERT INTO commits (grain, bucket, committed) SELECT "+grain+", now(), now() - "+age))
	}
	lull := query.Lull{Conn: store.Conn}
	want := func(when string, ran time.Time, spared bool) {
		if lull.Spares(t.Context(), ran) != spared {
			t.Errorf("%s, it is %t that the job is spared", when, !spared)
		}
	}
	commit("5", "40")
	commit("1", "0")
	want("at first", time.Time{}, false)
	want("with no new counts", time.Now(), true)
	commit("5", "10")
	time.Sleep(2 * query.ReadDelay)
	want("with new counts", time.Now(), false)
}
