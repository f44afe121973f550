// Package memo remembers the results of pure functions. Failures mostly repeat a few
// sentences with other ids and numbers in them, and once those are masked the work is the same.
package memo

import "github.com/cespare/xxhash/v2"

// These bound a table to a few megabytes, whatever it is shown.
const (
	maxEntries  = 1024
	maxKeyBytes = 2048
)

// A Table holds results by the whole of their input, never by a hash of it, so it cannot change one.
// The zero value is ready. It is not safe for concurrent use, which spares it a lock.
type Table[Result any] struct{ results map[string]Result }

// Get returns what work returned for the same key, and calls it if that is not known.
func (t *Table[Result]) Get(key []byte, work func() Result) Result {
	result, known := t.results[string(key)]
	if known {
		return result
	}
	result = work()
	if len(key) <= maxKeyBytes {
		if t.results == nil || len(t.results) >= maxEntries {
			t.results = map[string]Result{}
		}
		t.results[string(key)] = result
	}
	return result
}

// Recent tells the keys that come again. One that comes only once is not worth a place in a Table.
type Recent [1024]uint64

// Has reports whether the key was probably among the latest, and adds it.
func (r *Recent) Has(key []byte) bool { return r.has(xxhash.Sum64(key)) }

// HasText is Has for a string.
func (r *Recent) HasText(key string) bool { return r.has(xxhash.Sum64String(key)) }

func (r *Recent) has(hash uint64) bool {
	place := &r[hash%uint64(len(r))]
	had := *place == hash
	*place = hash
	return had
}
