package phrase

import (
	"bytes"
	"math/bits"
	"strings"
)

// The sorts of feature, which keep their hashes apart.
const (
	featureWord uint32 = iota + 1
	featureWordPair
	featureStem
	featureStemPair
	featureAdvice
	featureNearStems
)

// A trail is the words that the next one pairs with.
type trail struct{ word, stem uint32 }

// noteWord adds a word to t.Features. Fillers count as words, since "your" and "was" say who did what,
// but have no stem, so that "token has expired" and "token expired" share a pair.
func (t *Text) noteWord(e entry) {
	if t.at.Advice { // it names every cause that it can think of, so it is learnt apart
		t.Features = append(t.Features, mix(featureAdvice, e.stem))
		return
	}
	t.Features = append(t.Features, mix(featureWord, e.hash), mix(mix(featureWordPair, t.trail.word), e.hash))
	if t.trail.word = e.hash; !e.filler {
		t.Features = append(t.Features, mix(featureStem, e.stem), mix(mix(featureStemPair, t.trail.stem), e.stem))
		t.trail.stem = e.stem
		t.Words++
	}
}

// noteClass adds a break or a masked value, which counts only by what it stands next to. A run of one class counts once.
func (t *Text) noteClass(class symbol) {
	if class == classNumber || class == classStatus { // redaction turns numbers into ids, and one like 404 may be either
		class = classID
	}
	if id := uint32(class); !t.at.Advice && t.trail.word != id { //nolint:gosec // classes are small
		t.Features = append(t.Features, mix(mix(featureWordPair, t.trail.word), id), mix(mix(featureStemPair, t.trail.stem), id))
		t.trail = trail{id, id}
	}
}

// isSetting reports a word of "user=kim" or "kim:secret@host". It is data, and redaction may take it away.
func isSetting(s string, l lexeme) bool {
	before, after := s[:l.start], s[l.end:]
	return l.shape&^letter == 0 && (strings.HasSuffix(before, "=") || strings.HasSuffix(before, "@") ||
		strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":["))
}

func newEntry(folded []byte) entry { return entry{hash: Hash(folded), stem: stemOf(folded)} }

// stemOf hashes as much of a folded word as its forms have in common: "resolv" of resolve, resolved and resolving.
func stemOf(word []byte) uint32 {
	const shortest, longest = 3, 6
	for _, ending := range [...]string{"ing", "ed", "ion", "e"} {
		if stem, ok := bytes.CutSuffix(word, []byte(ending)); ok && len(stem) >= shortest {
			word = stem
			break
		}
	}
	return Hash(word[:min(len(word), longest)])
}

// Hash makes a feature of a name.
func Hash(name []byte) uint32 {
	var h uint32
	for _, c := range name {
		h = mix(h, uint32(c))
	}
	return h
}

func mix(h, value uint32) uint32 { return (bits.RotateLeft32(h*0x85ebca6b, 13) ^ value) * 0x9e3779b1 }
