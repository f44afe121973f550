package memo

import (
	"strconv"
	"testing"
)

func TestWorkIsDoneOnceAndMemoryIsBounded(t *testing.T) {
	var table Table[int]
	worked := 0
	for i := range 3 * maxEntries {
		for range 2 {
			if got := table.Get([]byte(strconv.Itoa(i)), func() int { worked++; return i }); got != i {
				t.Fatalf("got %d for %d", got, i)
			}
		}
	}
	if worked != 3*maxEntries || len(table.results) > maxEntries {
		t.Errorf("worked %d times, and kept %d results", worked, len(table.results))
	}
	long := make([]byte, maxKeyBytes+1)
	table.Get(long, func() int { return 1 })
	if _, kept := table.results[string(long)]; kept {
		t.Error("a long key was kept")
	}
}
