package phrase

import (
	"bytes"
	"math/bits"
)

// The sorts of feature, which keep their hashes apart.
const (
	featureWord uint32 = iota + 1
	featurePair
	featureIdea
	featureIdeaPair
)

// AppendFeatures appends what a statistical model may know of a text that m has read, as
// hashes: its stems, each pair of neighbours, its ideas, and pairs of ideas that are near each other.
// Masked values count only by their class.
func (m *Matcher) AppendFeatures(dst []uint32, t *Text) []uint32 {
	m.findTerms(t)
	type idea struct {
		name uint32
		end  int32
	}
	var recent [4]idea
	var previous uint32
	ideas := 0
	for i, token := range t.Tokens {
		stem := token.stem
		if token.word != 0 {
			stem = m.terms[token.word].stem
		}
		if token.class != 0 && (token.span == 1 || stem == 0) {
			stem = uint32(token.class) //nolint:gosec // classes are small
		} else {
			dst = append(dst, mix(featureWord, stem))
		}
		if i > 0 {
			dst = append(dst, mix(mix(featurePair, previous), stem))
		}
		previous = stem
		for _, h := range t.hitsAt(i) {
			for _, name := range m.terms[h.term].ideas {
				dst = append(dst, mix(featureIdea, name))
				for _, before := range recent {
					if before.name != 0 && before.end <= h.start && h.start-before.end <= nearWords {
						dst = append(dst, mix(mix(featureIdeaPair, min(before.name, name)), max(before.name, name)))
					}
				}
				recent[ideas%len(recent)] = idea{name, h.end}
				ideas++
			}
		}
	}
	return dst
}

// Words counts the tokens that are neither breaks nor masked values.
func (t *Text) Words() int {
	words := 0
	for _, token := range t.Tokens {
		if token.class == 0 || token.span > 1 {
			words++
		}
	}
	return words
}

// NoteIdea makes the idea one of the features. It must be called before Finish.
func (m *Matcher) NoteIdea(name string) error {
	set, err := m.Set("<" + name + ">")
	if err != nil || set < 0 {
		return err
	}
	id := hash([]byte(name))
	for _, member := range m.members[set] {
		if t := &m.terms[member]; len(t.ideas) == 0 || t.ideas[len(t.ideas)-1] != id {
			t.ideas = append(t.ideas, id)
		}
	}
	return nil
}

// stemOf hashes as much of a folded word as its forms have in common: "resolv" of resolve, resolved and resolving.
func stemOf(word []byte) uint32 {
	const shortest, longest = 3, 6
	for _, ending := range [...]string{"ing", "ed", "ion", "e"} {
		if stem, ok := bytes.CutSuffix(word, []byte(ending)); ok && len(stem) >= shortest {
			word = stem
			break
		}
	}
	return hash(word[:min(len(word), longest)])
}

func hash(word []byte) uint32 {
	var h uint32
	for _, c := range word {
		h = mix(h, uint32(c))
	}
	return h
}

func mix(h, value uint32) uint32 { return (bits.RotateLeft32(h*0x85ebca6b, 13) ^ value) * 0x9e3779b1 }
