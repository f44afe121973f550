package phrase

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// stemReach is how many words apart two stems may be and still make a feature.
const stemReach = 3

// AddGlossary makes NoteMeanings read wordings as the English words that they are listed under.
// Phrases are not affected.
func (m *Matcher) AddGlossary(glossary map[string][]string) error {
	var translated []symbol
	for _, english := range slices.Sorted(maps.Keys(glossary)) {
		terms, err := m.appendTerms(nil, glossary[english], nil)
		if err != nil {
			return fmt.Errorf("glossary: %s: %w", english, err)
		}
		var words []entry
		for word := range strings.FieldsSeq(english) {
			words = append(words, newEntry(appendFolded(nil, word)))
		}
		for _, t := range terms {
			m.terms[t].english = words
		}
		translated = append(translated, terms...)
	}
	m.newSet("the glossary", translated) // Find only looks for the terms of some set
	return nil
}

// NoteMeanings adds the features that outlast rewording and translation to a text that Find
// has seen: the English for its foreign words, and which stems are near each other, in either order.
func (m *Matcher) NoteMeanings(t *Text) {
	t.near = t.near[:0]
	for at := 0; at < len(t.Tokens); at++ {
		token := &t.Tokens[at]
		if token.class == classBreak || token.Advice {
			t.near = t.near[:0]
			continue
		}
		var english []entry
		for _, h := range t.hitsAt(at) { // the longest comes last
			if words := m.terms[h.term].english; words != nil {
				english, at = words, int(h.end)-1
			}
		}
		for _, e := range english {
			t.Features = append(t.Features, mix(featureWord, e.hash), mix(featureStem, e.stem))
			if n := len(t.near); n > 0 {
				t.Features = append(t.Features, mix(mix(featureStemPair, t.near[n-1]), e.stem))
			}
			t.noteNear(e.stem)
		}
		if english == nil && token.stem != 0 {
			t.noteNear(token.stem)
		}
	}
}

func (t *Text) noteNear(stem uint32) {
	for _, other := range t.near[max(0, len(t.near)-stemReach):] {
		t.Features = append(t.Features, mix(mix(featureNearStems, min(stem, other)), max(stem, other)))
	}
	t.near = append(t.near, stem)
}
