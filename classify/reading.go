package classify

import (
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify/internal/memo"
	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// A reading is what the words of a passage are. It holds offsets and no text, so
// passages that differ only in their long numbers share one. It must not be changed.
type reading struct {
	tokens, identifiers []phrase.Token
	matches             []phrase.Match
	vacuous             bool
	// features and words are as in phrase.Text.
	features []uint32
	words    int
	// usesZeros says that some number was read as a word, so that zeros cannot stand in for it.
	usesZeros bool
}

// A reader remembers the readings of passages that come again and again.
type reader struct {
	text   phrase.Text
	key    []byte
	recent memo.Recent
	known  memo.Table[reading]
}

// read returns what is valid until the next read.
func (c *Classifier) read(r *reader, p *passage, tool string) reading {
	isCode := p.role.isCode()
	// The tool's name bears on the reading only of a passage that has it.
	if isCode || !strings.Contains(p.text, tool) {
		tool = ""
	}
	r.key = append(r.key[:0], byte(p.role))
	if isCode || tool != "" {
		r.key = append(append(r.key, p.text...), tool...)
	} else {
		r.key = c.phrases.AppendZeroed(r.key, p.text)
	}
	r.key = append(r.key, byte(len(tool)), byte(len(tool)>>8))
	if r.recent.Has(r.key) {
		known := r.known.Get(r.key, func() reading {
			own := c.readAnew(&r.text, string(r.key[1:][:len(p.text)]), isCode, tool)
			own.tokens, own.identifiers, own.features = slices.Clone(own.tokens), slices.Clone(own.identifiers), slices.Clone(own.features)
			return own
		})
		if !known.usesZeros {
			return known
		}
	}
	return c.readAnew(&r.text, p.text, isCode, tool)
}

func (c *Classifier) readAnew(t *phrase.Text, text string, isCode bool, tool string) reading {
	if isCode {
		c.phrases.ReadCode(t, text)
	} else {
		c.phrases.Read(t, text, tool)
	}
	matches, usesZeros := c.phrases.Find(t), t.UsesZeros
	if kept, found := withoutDenials(text, t.Tokens, matches); found && !isCode {
		c.phrases.Read(t, kept, tool)
		matches, usesZeros = c.phrases.Find(t), true // A denial may end within a number.
	}
	vacuous := c.phrases.Covers(t, c.vacuous)
	if !vacuous {
		c.phrases.NoteMeanings(t)
	}
	return reading{t.Tokens, t.Identifiers, matches, vacuous, t.Features, t.Words, usesZeros}
}
