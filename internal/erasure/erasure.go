// Package erasure says whose data is to be forgotten, without keeping their names.
//
// One hop of a call may name the tenant and the next not. So a forgotten observation is
// not dropped, which would leave the other hops to count as a call of nobody's. It is
// replaced by a stub that holds only what ties a call together, and a call with a stub
// in it is not counted.
package erasure

import (
	"bytes"
	"slices"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// A Subject is a tenant or a user, known by the hash and length of the name as it is stored.
type Subject struct {
	// Column is where tables hold such names: Tenant or Caller.
	Column string `json:"column"`
	Hash   uint64 `json:"hash"`
	Length int    `json:"length"`
}

// The columns that name a subject.
const (
	Tenant = "tenant"
	Caller = "caller"
)

// Named returns the subject that a column calls by this name.
func Named(column, name string) Subject { return Subject{column, xxhash.Sum64String(name), len(name)} }

// An Order is the latest word on a subject.
type Order struct {
	Subject
	State   State     `json:"state"`
	Changed time.Time `json:"changed"`
}

// A State is how far an order has come.
type State string

// A subject's new data is dropped in all but the last.
const (
	Asked   State = "asked"
	Erasing State = "erasing"
	Erased  State = "erased"
	Lifted  State = "lifted"
)

// A List holds the subjects that are forgotten. A nil one is empty.
type List struct {
	subjects map[Subject]bool
	lengths  []int
}

// NewList returns nil if no order is in force.
func NewList(orders ...Order) *List {
	l := &List{subjects: map[Subject]bool{}}
	for _, o := range orders {
		if o.State != Lifted {
			l.subjects[o.Subject], l.lengths = true, append(l.lengths, o.Length)
		}
	}
	if len(l.subjects) == 0 {
		return nil
	}
	slices.Sort(l.lengths)
	l.lengths = slices.Compact(l.lengths)
	return l
}

// Covers reports whether an observation names a forgotten tenant or user.
func (l *List) Covers(o *observation.Observation) bool {
	return l != nil && (l.subjects[Named(Tenant, o.TenantName())] || l.subjects[Named(Caller, o.Caller)])
}

// stubTenant marks a stub. No sender can choose it, since names lose their control characters.
const stubTenant = "(forgotten)\x7f"

var noEvidence = string(new(observation.Failure).Append(nil))

// IsStub reports whether an observation stands for one that was forgotten.
func IsStub(o *observation.Observation) bool { return o.Labels.Tenant == stubTenant }

// Stubs makes stubs, with their labels shared.
type Stubs map[observation.Labels]*observation.Labels

// Of returns o with only what the hops of a call find each other by: ids, times, some names, and whether it failed.
func (s Stubs) Of(o *observation.Observation) observation.Observation {
	labels := *o.Labels
	labels.Names = observation.Names{Tenant: stubTenant, Gateway: labels.Gateway, Server: labels.Server, Method: labels.Method, Tool: labels.Tool}
	if s[labels] == nil {
		s[labels] = new(labels)
	}
	stub := observation.Observation{Trace: o.Trace, Span: o.Span, Parent: o.Parent, Origin: o.Origin, Start: o.Start, Duration: o.Duration, Labels: s[labels]}
	if o.Failed() {
		stub.Failure = noEvidence
	}
	return stub
}

// Apply replaces the observations that the list covers by stubs, and returns their number.
func (l *List) Apply(observations []observation.Observation) (replaced int) {
	if l == nil {
		return 0
	}
	stubs := Stubs{}
	for i := range observations {
		if o := &observations[i]; l.Covers(o) {
			*o, replaced = stubs.Of(o), replaced+1
		}
	}
	return replaced
}

// Scrub returns what is left of a dead letter's data: its observations with stubs among
// them or, of anything else, the lines in which no forgotten name stands.
func (l *List) Scrub(data []byte) (left []byte) {
	if l == nil {
		return data
	}
	observations, err := observation.Dictionary{}.Decode(nil, data)
	if err != nil {
		for line := range bytes.Lines(data) {
			if !l.Mentioned(line) {
				left = append(left, line...)
			}
		}
		return left
	}
	if l.Apply(observations) == 0 {
		return data
	}
	var encoder observation.Encoder
	for i := range observations {
		encoder.Add(&observations[i])
	}
	return bytes.Join(encoder.Chunks(), nil)
}

// Mentioned reports whether a forgotten name stands in text, and not as part of a longer one.
func (l *List) Mentioned(text []byte) bool {
	if l == nil {
		return false
	}
	inName := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < 0x80 &&
			(unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])) || text[i] == '-' || text[i] == '_')
	}
	for start := range text {
		if inName(start - 1) {
			continue
		}
		for _, length := range l.lengths {
			if end := start + length; end <= len(text) && !inName(end) {
				if hash := xxhash.Sum64(text[start:end]); l.subjects[Subject{Tenant, hash, length}] || l.subjects[Subject{Caller, hash, length}] {
					return true
				}
			}
		}
	}
	return false
}
