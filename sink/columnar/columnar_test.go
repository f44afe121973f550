package columnar_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ClickHouse/ch-go/proto"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

func storeWith(t *testing.T, columns string) *sink.Store {
	t.Parallel()
	store, _ := stacktest.Store(t)
	stacktest.Must(t, store.Conn.Exec(t.Context(), "CREATE TABLE t ("+columns+") ENGINE = MergeTree ORDER BY tuple()"))
	return store
}

func TestEachRowKeepsItsValuesAcrossBlocks(t *testing.T) {
	store := storeWith(t, `n UInt32, at DateTime('UTC'), exact DateTime64(6, 'UTC'), run LowCardinality(String), own LowCardinality(String),
		coded LowCardinality(String), text String, odd Nullable(Int64), list Array(UInt8), same LowCardinality(String)`)
	numbers := make([]int, 3*columnar.BlockRows+7)
	for i := range numbers {
		numbers[i] = i
	}
	insert := store.BeginInsert(t.Context(), "t")
	for _, rows := range [][]int{numbers[:1], nil, numbers[1:]} {
		stacktest.Must(t, insert.Add(len(rows),
			columnar.Of("n", rows, func(n *int) uint32 { return uint32(*n) }),
			columnar.Of("at", rows, func(n *int) int64 { return 4e9 + int64(*n) }),
			columnar.Of("exact", rows, func(n *int) time.Time { return time.UnixMicro(int64(*n)) }),
			columnar.Of("run", rows, func(n *int) string { return strings.Repeat("\x00", *n/1000%3) }),
			columnar.Of("own", rows, func(n *int) string { return fmt.Sprint(*n) }),
			columnar.Coded("coded", rows, func(n *int) int { return *n % 10 }, func(key int) string { return fmt.Sprint(key % 5) }),
			columnar.Of("text", rows, func(n *int) string { return fmt.Sprint("'", *n) }),
			columnar.Of("odd", rows, func(n *int) proto.Nullable[int64] { return proto.Nullable[int64]{Set: *n%2 == 1, Value: int64(*n)} }),
			columnar.Of("list", rows, func(n *int) []uint8 { return []uint8{0, 1, 2}[:*n%4] }),
			columnar.Constant("same", "x")))
	}
	stacktest.Must(t, insert.Close())
	got := stacktest.Rows(t, store, `
		SELECT uniqExact(n), uniqExact(_part), countIf(toUInt32(at) = 4e9 + n AND toUnixTimestamp64Micro(exact) = n AND length(run) = intDiv(n, 1000) % 3 AND own = toString(n)
			AND coded = toString(n % 5) AND text = concat('''', own) AND ifNull(odd, -1) = if(n % 2, n, -1) AND list = range(n % 4) AND same = 'x') FROM t`)
	if want := fmt.Sprint(len(numbers), 1, len(numbers)); got != want {
		t.Errorf("got %s rows, parts and right rows, want %s", got, want)
	}
}

func TestAQueryThatFailsLeavesTheNextUnharmed(t *testing.T) {
	store := storeWith(t, "n UInt32")
	var numbers proto.ColUInt64
	readEndlessly := func(ctx context.Context, block func() error) error {
		return store.EachBlock(ctx, "SELECT number FROM system.numbers", []proto.ColResult{&numbers}, block)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for want, fail := range map[string]func() error{
		"of type UInt32, and not UInt64": func() error { return store.Insert(t.Context(), "t", 1, columnar.Constant("n", uint64(1))) },
		"UNKNOWN_TABLE":                  func() error { return store.Insert(t.Context(), "none", 1, columnar.Constant("n", uint32(1))) },
		"index out of range": func() error {
			return store.Insert(t.Context(), "t", 1, columnar.Of("n", [][]uint32{nil}, func(row *[]uint32) uint32 { return (*row)[0] }))
		},
		"enough":           func() error { return readEndlessly(t.Context(), func() error { return errors.New("enough") }) },
		"context canceled": func() error { return readEndlessly(ctx, func() error { cancel(); return nil }) },
	} {
		if err := fail(); !strings.Contains(cmp.Or(err, errors.New("no error")).Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		stacktest.Must(t, store.Insert(t.Context(), "t", 1, columnar.Constant("n", uint32(1))))
	}
	if got := stacktest.Rows(t, store, "SELECT count() FROM t"); got != "5" {
		t.Errorf("%s rows are stored", got)
	}
}
