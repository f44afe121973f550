package outcomes

import (
	"cmp"
	"slices"

	"github.com/mcp-faultline/faultline/internal/redact"
)

// A matcher is shown calls in order of time, and finds for each failure the first that can be its retry.
// Its work is linear, however many calls one caller has running.
type matcher struct {
	// coming holds the failures that have not ended yet, in the order in which they will.
	coming []*failure
	// ended has an entry for the key of every failure, which is nil while none of them waits.
	ended map[uint64]*waiters
}

type waiters struct {
	forAny []*failure
	// forSame is by the form of the arguments' hash, and then by the hash.
	forSame map[uint32]map[uint32][]*failure
}

func newMatcher(failures []*failure) *matcher {
	m := &matcher{slices.Clone(failures), make(map[uint64]*waiters, len(failures))}
	slices.SortFunc(m.coming, func(a, b *failure) int { return cmp.Compare(a.opens(), b.opens()) })
	for _, f := range failures {
		m.ended[f.key] = nil
	}
	return m
}

func (m *matcher) watches(key uint64) bool {
	_, ok := m.ended[key]
	return ok
}

// show passes to retried each failure whose retry this call is.
func (m *matcher) show(key uint64, start int64, arguments uint32, retried func(*failure)) {
	for ; len(m.coming) > 0 && m.coming[0].opens() <= start; m.coming = m.coming[1:] {
		m.admit(m.coming[0])
	}
	w := m.ended[key]
	if w == nil {
		return
	}
	release := func(failures []*failure) {
		for _, f := range failures {
			if start <= f.deadline {
				retried(f)
			}
		}
	}
	release(w.forAny)
	w.forAny = w.forAny[:0]
	for form, byHash := range w.forSame {
		if arguments != 0 && form == redact.ArgumentsForm(arguments) {
			release(byHash[arguments])
			delete(byHash, arguments)
			continue
		}
		for _, failures := range byHash {
			release(failures)
		}
		delete(w.forSame, form)
	}
}

func (m *matcher) admit(f *failure) {
	w := m.ended[f.key]
	if w == nil {
		w = &waiters{}
		m.ended[f.key] = w
	}
	if f.arguments == 0 || f.callerOwns {
		w.forAny = append(w.forAny, f)
		return
	}
	form := redact.ArgumentsForm(f.arguments)
	if w.forSame == nil {
		w.forSame = map[uint32]map[uint32][]*failure{}
	}
	if w.forSame[form] == nil {
		w.forSame[form] = map[uint32][]*failure{}
	}
	w.forSame[form][f.arguments] = append(w.forSame[form][f.arguments], f)
}

// showSuccesses gives each failure the first of a bucket's successes that can be its retry, unless it has an earlier one.
func (m *matcher) showSuccesses(b bucket, all Successes) {
	type keyed struct {
		key uint64
		found
	}
	var watched []keyed
	for i, list := range []chunks{all.seen, all.blind} {
		for _, chunk := range list {
			for _, s := range chunk {
				if m.watches(s.key) {
					watched = append(watched, keyed{s.key, found{micros(b) + int64(s.offset), s.arguments, i == 1}})
				}
			}
		}
	}
	slices.SortFunc(watched, func(a, b keyed) int { return a.compare(b.found) })
	for _, s := range watched {
		m.show(s.key, s.start, s.arguments, func(f *failure) {
			if f.success.start == 0 || s.compare(f.success) < 0 {
				f.success = s.found
			}
		})
	}
}

// linkFailures gives each failure its retry, if that failed too. They are in order of time, and have their successes.
func linkFailures(failures []*failure) {
	m := newMatcher(failures)
	for _, next := range failures {
		m.show(next.key, next.start, next.arguments, func(f *failure) {
			if f.success.start == 0 || next.start < f.success.start {
				f.next = next
			}
		})
	}
}
