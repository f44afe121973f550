package emitter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A role is what a rule makes of a record's writer.
type role uint8

const (
	asItSeems role = iota
	asClient
	asGateway
	asServer
	asProxy
	asAgent
	asEvidence
	ignored
	// passedOver is ignored only for want of a case that knows it.
	passedOver
)

var roles = map[string]role{
	"client": asClient, "gateway": asGateway, "server": asServer, "proxy": asProxy, "agent": asAgent, "evidence": asEvidence, "ignore": ignored,
}

// A sight is how an emitter shows tool errors.
type sight uint8

const (
	unstated sight = iota
	unproven
	shown
	hidden
)

var sights = map[string]sight{"shown": shown, "hidden": hidden, "some": hidden, "unproven": unproven}

var traits = map[string]observation.Traits{
	"forwards": observation.Forwards, "joins": observation.Joins, "echo": observation.Echo, "vague": observation.Vague,
}

// The slots of what a record has beside its fields. Zero is no slot.
const (
	nameSlot = iota + 1
	scopeSlot
	kindSlot
	messageSlot
	serviceSlot
	firstKeySlot
)

var ownSlots = map[string]int{"$name": nameSlot, "$scope": scopeSlot, "$kind": kindSlot, "$message": messageSlot, "$service": serviceSlot}

const resourcePrefix = "$resource."

// A rule is a Rule made quick: its keys are slots, and its patterns are split.
type rule struct {
	match  [][]condition
	role   role
	sight  sight
	traits observation.Traits
	takes  []take
}

type profile struct {
	*Profile
	rule
	cases []rule
}

type condition struct {
	slot     int
	patterns []pattern
	// ifAbsent is whether it holds where the key has no value.
	ifAbsent bool
	// starts has the bytes with which a value that fits can start. That turns away most that do not.
	starts *[256]bool
}

// A take gives a meaning a fixed value, or else the first of its sources.
type take struct {
	meaning meaning
	fixed   *string
	sources []source
}

type source struct {
	slot    int
	key     *key
	pattern *pattern
}

var fixedByProfile = &key{written: "(the profile)"}

func (r *Reader) compile(from *Rule) rule {
	c := rule{role: roles[from.Role], sight: sights[from.ToolErrors]}
	for _, trait := range from.Traits {
		c.traits |= traits[trait]
	}
	for _, conditions := range from.Match {
		var all []condition
		for name, patterns := range conditions {
			one := condition{slot: r.slotFor(name), ifAbsent: slices.Contains(patterns, ""), starts: new([256]bool)}
			for _, text := range patterns {
				p := newPattern(text)
				one.patterns = append(one.patterns, p)
				for first := range one.starts {
					one.starts[first] = one.starts[first] || p.parts[0] == "" || p.parts[0][0] == byte(first)
				}
			}
			all = append(all, one)
		}
		// Most records lack most keys, which is the quickest thing to find out.
		slices.SortFunc(all, func(a, b condition) int { return cmp.Compare(b.slot, a.slot) })
		c.match = append(c.match, all)
	}
	for name, value := range from.Set {
		c.takes = append(c.takes, take{meaning: meaningNamed(name), fixed: &value})
	}
	for name, sources := range from.Keys {
		t := take{meaning: meaningNamed(name)}
		for _, s := range sources {
			one := source{slot: r.slotFor(s.Key), key: &key{written: s.Key, name: record.Fold(s.Key)}}
			if s.Pattern != "" {
				one.pattern = new(newPattern(s.Pattern))
			}
			t.sources = append(t.sources, one)
		}
		c.takes = append(c.takes, t)
	}
	return c
}

func (r *Reader) slotFor(name string) int {
	if slot, ok := ownSlots[name]; ok {
		return slot
	}
	if rest, ok := strings.CutPrefix(name, resourcePrefix); ok {
		name = resourcePrefix + record.Fold(rest)
	} else {
		name = record.Fold(name)
	}
	if r.slotOf[name] == 0 {
		r.slotOf[name] = firstKeySlot + len(r.slotOf)
		for i := range name {
			if name[i] == '.' {
				r.parents[name[:i]] = true
			}
		}
	}
	return r.slotOf[name]
}

// A layout is what many records share, and what rules out most profiles.
type layout struct {
	scope string
	kind  record.Kind
	// present is a sum that stands for the slots that have a value.
	present uint64
}

// A shortlist is what is left to check of the profiles, for records of one layout.
type shortlist struct {
	layout     layout
	candidates []candidate
}

type candidate struct {
	profile    *profile
	conditions []condition
}

// findProfile returns the first that matches, or nil.
func (r *Reader) findProfile() *profile {
	if l := (layout{r.record.Scope, r.record.Kind, r.present}); l != r.latest.layout || r.latest.candidates == nil {
		r.latest = r.shortlistFor(l)
	}
	for _, c := range r.latest.candidates {
		if r.allHold(c.conditions) {
			return c.profile
		}
	}
	return nil
}

func (r *Reader) shortlistFor(l layout) shortlist {
	list, known := r.shortlists[l]
	if known {
		return list
	}
	ruledOut := func(c condition) bool {
		return (c.slot == scopeSlot || c.slot == kindSlot || c.slot >= firstKeySlot && r.slots[c.slot] == 0) && !r.holds(&c)
	}
	for i := range r.profiles {
		for _, all := range r.profiles[i].match {
			if !slices.ContainsFunc(all, ruledOut) {
				list.candidates = append(list.candidates, candidate{&r.profiles[i], all})
			}
		}
	}
	if len(r.shortlists) >= maxRemembered {
		clear(r.shortlists)
	}
	l.scope = strings.Clone(l.scope)
	if list.layout = l; len(l.scope) <= maxKeyBytes {
		r.shortlists[l] = list
	}
	return list
}

// fill gives a slot its field.
func (x *index) fill(slots []uint16, slot int, at uint16) {
	if slot != 0 {
		// Squaring keeps different sets from having one sum.
		mixed := uint64(slot) * 0x9e3779b97f4a7c15
		slots[slot], x.present = at, x.present+(mixed^mixed>>29)*mixed
	}
}

func (r *Reader) allHold(all []condition) bool {
	for i := range all {
		if !r.holds(&all[i]) {
			return false
		}
	}
	return true
}

func (r *Reader) holds(c *condition) bool {
	if r.slots[c.slot] == 0 {
		return c.ifAbsent
	}
	value := r.fields[r.slots[c.slot]].value
	if value != "" && !c.starts[value[0]] {
		return false
	}
	for i := range c.patterns {
		if _, ok := c.patterns[i].fit(value); ok {
			return true
		}
	}
	return false
}

func (r *Reader) apply(c *rule) {
	r.role, r.sight, r.traits = cmp.Or(c.role, r.role), cmp.Or(c.sight, r.sight), r.traits|c.traits
	for _, t := range c.takes {
		if t.fixed != nil {
			r.override(t.meaning, fixedByProfile, *t.fixed)
		}
		var found field
		for _, s := range t.sources {
			value := r.fields[r.slots[s.slot]].value
			if s.pattern != nil {
				value, _ = s.pattern.fit(value)
			}
			if value == "" {
				continue
			}
			// An error's text may be in several parts.
			found = field{cmp.Or(found.key, s.key), joinTexts(found.value, value)}
			if t.meaning != errorText {
				break
			}
		}
		if found.key != nil {
			r.override(t.meaning, found.key, found.value)
		}
	}
}

// A pattern is text in which * stands for anything, as does {} for the part to take.
type pattern struct {
	parts []string
	// taken is the part that follows {}.
	taken int
}

func newPattern(text string) pattern {
	before, _, takes := strings.Cut(text, "{}")
	p := pattern{parts: strings.Split(strings.Replace(text, "{}", "*", 1), "*")}
	if takes {
		p.taken = strings.Count(before, "*") + 1
	}
	return p
}

// fit gives each wildcard as little as it can, from the left.
func (p *pattern) fit(value string) (taken string, ok bool) {
	last := len(p.parts) - 1
	if last == 0 {
		return "", value == p.parts[0]
	}
	if value, ok = strings.CutPrefix(value, p.parts[0]); !ok {
		return "", false
	}
	for i := 1; i <= last; i++ {
		var skipped string
		if i == last {
			skipped, ok = strings.CutSuffix(value, p.parts[i])
		} else {
			skipped, value, ok = strings.Cut(value, p.parts[i])
		}
		if !ok {
			return "", false
		}
		if i == p.taken {
			taken = skipped
		}
	}
	return taken, true
}
