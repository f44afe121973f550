package phrase

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/mcp-faultline/faultline/classify/internal/memo"
)

// A Match is one occurrence of a phrase: the tokens from Start up to End.
type Match struct {
	Label      int32
	Start, End int
}

// A hit is a term that occurs in a text.
type hit struct {
	term       symbol
	start, end int32
}

// A bitset holds numbers of sets.
type bitset []uint64

func (b bitset) has(set int32) bool { return b[set>>6]&(1<<(set&63)) != 0 }

func (b bitset) add(set int32) { b[set>>6] |= 1 << (set & 63) }

// A finding is what Find found in a text. It is shared, and never changed.
type finding struct {
	hits     []hit
	firstHit []int32 // by token: the index of the first hit that starts there or later
	matches  []Match
}

// scan is what Find works with.
type scan struct {
	finding
	draft   finding
	present bitset // the sets that occur
	key     []byte
	known   memo.Table[finding]
}

// Find returns every occurrence of every phrase in a text that m has read.
// The result must not be changed, and t must be used with no other Matcher.
func (m *Matcher) Find(t *Text) []Match {
	// The terms and patterns see no more of a token than this.
	t.key = t.key[:0]
	for i := range t.Tokens {
		token := &t.Tokens[i]
		t.key = binary.LittleEndian.AppendUint64(t.key, uint64(token.word)<<32|uint64(token.span)<<4|uint64(token.class))
	}
	t.finding = t.known.Get(t.key, func() finding {
		t.finding = t.draft
		m.findTerms(t)
		m.findPatterns(t)
		t.draft = t.finding
		return finding{slices.Clone(t.hits), slices.Clone(t.firstHit), slices.Clone(t.matches)}
	})
	return t.matches
}

func (m *Matcher) findPatterns(t *Text) {
	t.matches = t.matches[:0]
	for word, present := range t.present {
		for sets := present & m.triggers[word]; sets != 0; sets &= sets - 1 {
			for _, i := range m.triggered[word*64+bits.TrailingZeros64(sets)] {
				if p := &m.patterns[i]; t.hasEveryPart(p) {
					m.findPattern(t, p)
				}
			}
		}
	}
}

// IsWithinName reports a match that lies inside a name used in a sentence, such as
// "timeout" in "idle_timeout is not supported". A name that stands alone is a code.
func (m Match) IsWithinName(tokens []Token) bool {
	for i := m.Start; i >= 0 && tokens[i].Start == tokens[m.Start].Start; i-- {
		if name := tokens[i]; name.class == className && name.span > 1 {
			end := i + int(name.span)
			return m.End <= end && tokens[end].class != classBreak && !tokens[end].IsNumber()
		}
	}
	return false
}

// Covers reports whether every word of a text that Find has seen is in the set.
func (m *Matcher) Covers(t *Text, set int32) bool {
	for at := 0; at < len(t.Tokens); {
		end := at
		for _, h := range t.hitsAt(at) {
			if m.inSet(h, set) {
				end = max(end, int(h.end))
			}
		}
		if end == at {
			return false
		}
		at = end
	}
	return true
}

func (m *Matcher) findTerms(t *Text) {
	t.hits, t.firstHit, t.present = t.hits[:0], t.firstHit[:0], append(t.present[:0], m.triggers...)
	clear(t.present)
	for i, token := range t.Tokens {
		start := int32(i)
		t.firstHit = append(t.firstHit, int32(len(t.hits)))
		if token.class != 0 {
			m.addHit(t, hit{token.class, start, start + token.span})
		}
		// The text ends in a break, which no term includes, so end stays in range.
		for term, end := token.word, start+1; term != 0; end++ {
			m.addHit(t, hit{term, start, end})
			if !m.terms[term].hasLonger || t.Tokens[end].word == 0 {
				break
			}
			term = m.longer[edge{term, t.Tokens[end].word}]
		}
	}
	t.firstHit = append(t.firstHit, int32(len(t.hits)))
}

func (m *Matcher) addHit(t *Text, h hit) {
	sets := m.terms[h.term].sets
	if sets == nil {
		return
	}
	t.hits = append(t.hits, h)
	present := t.present[:len(sets)]
	for i, word := range sets {
		present[i] |= word
	}
}

func (t *Text) hasEveryPart(p *pattern) bool {
	for _, s := range p.steps {
		if !t.present.has(s.set) && !s.negated {
			return false
		}
	}
	return true
}

func (t *Text) hitsAt(at int) []hit { return t.hits[t.firstHit[at]:t.firstHit[at+1]] }

func (m *Matcher) inSet(h hit, set int32) bool { return m.terms[h.term].sets.has(set) }

func (m *Matcher) findPattern(t *Text, p *pattern) {
	first := 0
	for p.steps[first].negated {
		first++
	}
	set := p.steps[first].set
	for _, h := range t.hits {
		if !m.inSet(h, set) {
			continue
		}
		if end, ok := m.follows(t, p.steps[first+1:], int(h.end)); ok && !m.precedes(t, p.steps[:first], h.start) {
			t.matches = append(t.matches, Match{p.label, int(h.start), end})
		}
	}
}

// precedes reports whether a term of any step ends at the token.
func (m *Matcher) precedes(t *Text, steps []step, at int32) bool {
	for _, s := range steps {
		for _, h := range t.hits[t.firstHit[max(0, at-nearWords)]:t.firstHit[at]] {
			if h.end == at && m.inSet(h, s.set) {
				return true
			}
		}
	}
	return false
}

// follows matches the steps from the token on, and returns where they end.
func (m *Matcher) follows(t *Text, steps []step, at int) (int, bool) {
	if len(steps) == 0 {
		return at, true
	}
	s := steps[0]
	for i := at; i <= at+int(s.gap) && i < len(t.Tokens); i++ {
		for _, h := range t.hitsAt(i) {
			if !m.inSet(h, s.set) {
				continue
			}
			if s.negated {
				return 0, false
			}
			if end, ok := m.follows(t, steps[1:], int(h.end)); ok {
				return end, true
			}
		}
		if s.gap == nearWords && t.Tokens[i].class == classBreak {
			break
		}
	}
	if s.negated {
		return m.follows(t, steps[1:], at)
	}
	return 0, false
}
