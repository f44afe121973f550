// Package emitter finds out what a record says of a call. The general reader goes by what
// keys mean, and a profile then corrects it where one emitter is known to differ.
// To add an emitter, describe it in a file under profiles/.
package emitter

import (
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A Report is what a span, event or log line says of a call, not yet redacted.
type Report struct {
	Emitter string
	// Service is the reporter's own name.
	Service string
	Role    observation.Role
	Traits  observation.Traits
	observation.Names
	ServerFrom    observation.ServerFrom
	User, Session string
	// Arguments are only ever hashed.
	Arguments string
	// Evidence.Failed is final: it says whether this reporter saw a failure.
	Evidence classify.Evidence
	// Output is what an agent's tool returned without a sign of failure, where that is short enough to be an error's text.
	Output string
	// Keys and Profile are as in observation.Labels.
	Keys, Profile string
}

// A Reader reads one record at a time, and remembers what it has learnt of keys.
type Reader struct {
	profiles []profile
	mapping  rule
	// slotOf numbers the keys that profiles ask for, and parents holds their prefixes.
	slotOf  map[string]int
	parents map[string]bool

	keys   map[string]*key
	recent [256]*key
	senses map[string]sense

	shortlists map[layout]shortlist
	latest     shortlist

	// fields holds the resource's, from own the record's, and from ownEnd what was made of those.
	fields []field
	own    uint16
	ownEnd int
	slots  []uint16
	owned  []uint16

	resource       *record.Fields
	shared         index
	sharedSlots    []uint16
	serviceVersion string

	record *record.Record
	reading
}

// reading is what has been found out about the current record.
type reading struct {
	index
	name, message string
	overridden    uint64
	// runsTool is true of an agent's record of running a tool. handshake is a method that other protocols have too.
	runsTool  bool
	handshake string
	profile   *profile
	role      role
	sight     sight
	traits    observation.Traits
}

// NewReader returns a reader for a configuration that has passed its Check.
func NewReader(c *Config) *Reader {
	r := &Reader{
		slotOf: map[string]int{}, parents: map[string]bool{}, keys: map[string]*key{}, senses: map[string]sense{},
		shortlists: map[layout]shortlist{}, fields: []field{{key: noKey}}, own: 1,
	}
	profiles := c.profiles()
	for i := range profiles {
		p := profile{Profile: &profiles[i], rule: r.compile(&profiles[i].Rule)}
		if p.role == ignored && len(p.Cases) > 0 {
			p.role = passedOver
		}
		for _, c := range p.Cases {
			p.cases = append(p.cases, r.compile(&c))
		}
		r.profiles = append(r.profiles, p)
	}
	r.mapping = r.compile(c.Attributes.rule())
	r.slots, r.sharedSlots = make([]uint16, firstKeySlot+len(r.slotOf)), make([]uint16, firstKeySlot+len(r.slotOf))
	return r
}

// Read fills report from rec. It returns false for a record that has nothing to do with MCP.
func (r *Reader) Read(rec *record.Record, report *Report) bool {
	r.load(rec)
	r.readRequest()
	if r.profile = r.findProfile(); r.profile != nil {
		r.apply(&r.profile.rule)
		for i := range r.profile.cases {
			if c := &r.profile.cases[i]; slices.ContainsFunc(c.match, r.allHold) {
				r.apply(c)
			}
		}
	}
	if r.role == ignored || r.role == passedOver && !r.failedAsACall() {
		return false
	}
	r.apply(&r.mapping)
	if r.isOverridden(request) {
		r.readRequest()
	}
	*report = Report{Service: r.get(service), Traits: r.traits}
	switch r.recognise(report) {
	case aCall:
		r.readNames(report)
		r.readOutcome(report)
		// A request whose method is unknown is a call only if it was refused. A notification has no answer.
		return report.Evidence.Failed || report.Traits.Has(observation.Joins) || report.Method != "" && !strings.HasPrefix(report.Method, "notifications/")
	case evidence:
		return r.readEvidence(report)
	case notUnderstood:
		r.AsUnread(report)
		return true
	}
	return false
}

// joinTexts keeps both texts unless one repeats the other, as they mostly do.
func joinTexts(a, b string) string {
	switch {
	case strings.Contains(a, b):
		return a
	case strings.Contains(b, a):
		return b
	}
	return a + ": " + b
}
