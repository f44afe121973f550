package outcomes

import (
	"cmp"

	"github.com/mcp-faultline/faultline/internal/redact"
)

// A failure is a failed call, as far as retries go. Its times are in Unix microseconds.
type failure struct {
	bucket  bucket
	attempt uint64
	key     uint64
	// route and category are hashes: of the source and server, and of the category's name.
	route, category               uint64
	start, end, waitEnd, deadline int64
	arguments                     uint32
	fatal, benign, callerOwns     bool
	doubt                         state

	// success is the first that can be its retry. next is its retry if a failure came before that.
	success found
	next    *failure
	// The ending is empty until it has been judged.
	ending
	standing
}

// opens is the earliest start of a retry. A call that took no time is not its own.
func (f *failure) opens() int64 { return max(f.end, f.start+1) }

// found is a success. A start of zero means none.
type found struct {
	start     int64
	arguments uint32
	blind     bool
}

// compare orders the calls of one instant too, so that the order of arrival decides nothing.
func (s found) compare(other found) int {
	switch {
	case s.start != other.start:
		return cmp.Compare(s.start, other.start)
	case s.blind == other.blind:
		return cmp.Compare(s.arguments, other.arguments)
	case s.blind:
		return 1
	}
	return -1
}

// An ending is what the rest of a failure's chain says of it. An unjudged one has only its
// state, so that a chain that goes on does not change its earlier failures with every call.
type ending struct {
	state   state
	retries uint32
	// recovery is the time from the failure's end to the start of the success.
	recovery int64
}

// A standing is what the calls before it say of a failure.
type standing struct {
	isRetry bool
	wasted  string
}

// The ways in which a retry that failed was bound to.
const (
	repeated = "repeated"
	early    = "early"
)

// follow notes that f is the retry of before. A chain does not begin with a benign call, such as a handshake.
func (s *standing) follow(before, f *failure) {
	s.isRetry = s.isRetry || before.isRetry || !before.benign
	switch {
	case f.benign || before.benign:
	case before.fatal && f.fatal && before.category == f.category && before.unchangedIn(f.arguments):
		s.wasted = repeated
	case f.start < before.waitEnd:
		s.wasted = cmp.Or(s.wasted, early)
	}
}

// How a retry's arguments compare with the failure's.
const (
	same    = "same"
	changed = "changed"
	unknown = "unknown"
)

func (f *failure) compareArguments(arguments uint32) string {
	switch {
	case redact.ArgumentsDiffer(f.arguments, arguments):
		return changed
	case f.arguments != 0 && f.arguments == arguments:
		return same
	}
	return unknown
}

// unchangedIn takes arguments that are not known to be the same, unless changing them was the fix.
func (f *failure) unchangedIn(arguments uint32) bool {
	how := f.compareArguments(arguments)
	return how == same || how == unknown && !f.callerOwns
}

// hidden is true if calls may be missing from what we see of a chain, or have failed unseen.
func (f *failure) hidden() bool { return f.doubt != "" && f.doubt != noCaller }

// conclude needs the ending of the failure's retry, if that failed. open says whether a retry may still come.
func (f *failure) conclude(open bool) ending {
	switch next := f.next; {
	case f.hidden():
		return ending{state: f.doubt}
	case next != nil && next.state == recovered:
		return ending{recovered, next.retries + 1, next.end - f.end + next.recovery}
	case next != nil && (next.state == gaveUp || next.state == notRetried):
		return ending{state: gaveUp, retries: next.retries + 1}
	case next != nil:
		return ending{state: cmp.Or(next.state, waiting)}
	case f.success.blind:
		return ending{state: blind}
	case f.success.start != 0:
		return ending{recovered, 1, f.success.start - f.end}
	case f.doubt == noCaller && !f.isRetry:
		return ending{state: noCaller}
	case open:
		return ending{state: waiting}
	case f.isRetry:
		return ending{state: gaveUp}
	}
	return ending{state: notRetried}
}

// A trial is how a failure's own retry went. It is empty if there was none, or if it proves nothing.
type trial struct {
	result, arguments string
	gap               int64
}

func (f *failure) trial() trial {
	switch next := f.next; {
	case f.hidden():
	case next != nil && !next.benign:
		return trial{"failed", f.compareArguments(next.arguments), next.start - f.end}
	case next == nil && f.success.start != 0 && !f.success.blind:
		return trial{"worked", f.compareArguments(f.success.arguments), f.success.start - f.end}
	}
	return trial{}
}
