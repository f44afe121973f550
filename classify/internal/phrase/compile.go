// Package phrase finds thousands of phrases in an error message in one pass.
//
// A phrase is a sequence of these, separated by spaces:
//
//	word        that word, in any case, with or without accents or a plural s
//	a|b_c       a, or b followed by c
//	<idea>      any of the wordings listed for the idea
//	(word)      the word, or nothing
//	-word       the word is not next; at the start, it did not come just before
//	^ or $      the edge of a clause: a colon, a full stop, either end of the text
//	..          up to 5 words of the same clause
//	...         up to 16 words of any clause
//	a ~ b       a .. b, or b .. a
//
// Quoted values, paths, addresses and ids are masked before matching, since
// they are usually what the caller sent. Phrases name them as <quoted>, <path>,
// <url>, <id>, <number>, <status>, <name>, <variable> and <markup>.
package phrase

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	nearWords = 5
	farWords  = 16
	// maxForms bounds what optional words multiply one phrase into.
	maxForms = 64
)

// A Language says how to read words, and what wordings express each idea.
type Language struct {
	// Fillers are left out of phrases and messages alike.
	Fillers []string
	// Spellings maps a word to the one or two that it stands for.
	Spellings map[string]string
	// Pairs maps two words to the one that they are read as, so that "cannot set" is not "not set".
	Pairs map[string]string
	// Reporting words announce that the quotation after them is an error, not a value.
	Reporting []string
	// Advising words, after the first sentence, start a message's advice.
	Advising []string
	// Ideas maps a name to its wordings. A wording may be another <idea>.
	Ideas map[string][]string
}

// A Matcher holds phrases. Once Finish is called, it is safe for concurrent use.
type Matcher struct {
	words    map[string]entry
	numbers  map[string]bool // the first digits of the long numbers among them
	tool     symbol
	learning bool
	ideas    map[string][]string

	// A term is a run of words. The first terms are the symbols themselves.
	terms  []term
	longer map[edge]symbol
	// A set is the terms that can fill one place in a phrase.
	setsByName map[string]int32
	members    [][]symbol // by set
	patterns   []pattern
	triggers   bitset
	triggered  [][]int32 // by set: the patterns to try when it is present
}

type term struct {
	sets      bitset // nil if it is only the start of a longer term
	hasLonger bool
	english   []entry // what the glossary says that it means
}

type edge struct{ term, word symbol }

type pattern struct {
	label int32
	steps []step
}

type step struct {
	set     int32
	gap     int8 // how many tokens may come before it
	negated bool
}

// New returns a Matcher with no phrases.
func New(language Language) *Matcher {
	m := &Matcher{
		words: map[string]entry{}, learning: true, ideas: language.Ideas,
		terms: make([]term, firstWord), longer: map[edge]symbol{}, setsByName: map[string]int32{},
	}
	mark := func(words []string, set func(*entry)) {
		for _, word := range words {
			e := m.lookup(word)
			set(&e)
			m.words[string(appendFolded(nil, word))] = e
		}
	}
	mark(language.Fillers, func(e *entry) { e.filler = true })
	mark(language.Reporting, func(e *entry) { e.reports = true })
	mark(language.Advising, func(e *entry) { e.advises = true })
	for pair, word := range language.Pairs {
		first, second, _ := strings.Cut(pair, " ")
		mark([]string{second}, func(e *entry) { e.after, e.becomes = m.lookup(first).first, m.lookup(word).first })
	}
	for word, meaning := range language.Spellings {
		first, second, isTwo := strings.Cut(meaning, " ")
		e := m.lookup(first)
		if isTwo {
			e.second = m.lookup(second).first
		}
		m.words[string(appendFolded(nil, word))] = e
	}
	m.tool = m.lookup("tool").first
	return m
}

func (m *Matcher) newTerm() symbol {
	m.terms = append(m.terms, term{})
	return symbol(len(m.terms) - 1)
}

func (m *Matcher) learn(word string) entry {
	e := newEntry([]byte(word))
	e.first = m.newTerm()
	m.words[word] = e
	return e
}

// Add makes Find report the phrase under the label.
func (m *Matcher) Add(phrase string, label int32) error {
	orders := []string{phrase}
	if left, right, ok := strings.Cut(phrase, " ~ "); ok {
		orders = []string{left + " .. " + right, right + " .. " + left}
	}
	for _, order := range orders {
		forms, err := m.forms(strings.Fields(strings.ReplaceAll(order, ": ", " ^ ")))
		if err != nil {
			return fmt.Errorf("phrase %q: %w", phrase, err)
		}
		for _, steps := range forms {
			if !slices.ContainsFunc(steps, func(s step) bool { return !s.negated }) {
				return fmt.Errorf("phrase %q: it needs a word that is not optional, negated or as common as \"the\"", phrase)
			}
			m.patterns = append(m.patterns, pattern{label, steps})
		}
	}
	return nil
}

// forms spells a phrase out with and without each optional word.
func (m *Matcher) forms(fields []string) ([][]step, error) {
	forms, gap := [][]step{nil}, int8(0)
	for _, field := range fields {
		switch field {
		case "..":
			gap = nearWords
			continue
		case "...":
			gap = farWords
			continue
		case "~":
			return nil, errors.New("~ can be used once, between two parts")
		}
		s := step{gap: gap}
		optional := strings.HasPrefix(field, "(") && strings.HasSuffix(field, ")")
		if optional {
			field = field[1 : len(field)-1]
		} else if len(field) > 1 && field[0] == '-' && shapes[field[1]] != digit {
			field, s.negated = field[1:], true
		}
		if gap > 0 && (optional || s.negated) {
			return nil, errors.New("a gap must be followed by a word that is neither optional nor negated")
		}
		var err error
		if s.set, err = m.Set(field); err != nil {
			return nil, err
		} else if s.set < 0 {
			continue
		}
		for i, form := range forms {
			if optional {
				forms = append(forms, form)
			}
			forms[i] = append(slices.Clip(form), s)
		}
		if gap = 0; len(forms) > maxForms {
			return nil, errors.New("it has more than 6 optional words")
		}
	}
	return forms, nil
}

// Set returns the number of a set of alternatives such as "a|<idea>", or -1 if they are all fillers.
func (m *Matcher) Set(alternatives string) (int32, error) {
	if set, ok := m.setsByName[alternatives]; ok {
		return set, nil
	}
	terms, err := m.appendTerms(nil, strings.Split(alternatives, "|"), nil)
	if err != nil || len(terms) == 0 {
		return -1, err
	}
	return m.newSet(alternatives, terms), nil
}

func (m *Matcher) newSet(name string, terms []symbol) int32 {
	set := int32(len(m.members))
	m.setsByName[name], m.members = set, append(m.members, terms)
	return set
}

func (m *Matcher) appendTerms(terms []symbol, wordings, within []string) ([]symbol, error) {
	var text Text
	for _, wording := range wordings {
		var err error
		if name, isIdea := strings.CutPrefix(wording, "<"); isIdea {
			terms, err = m.appendIdea(terms, strings.TrimSuffix(name, ">"), within)
		} else if wording == "^" || wording == "$" {
			terms = append(terms, classBreak)
		} else {
			terms, err = m.appendWording(terms, wording, &text)
		}
		if err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func (m *Matcher) appendIdea(terms []symbol, name string, within []string) ([]symbol, error) {
	if class, ok := classes[name]; ok {
		return append(terms, class...), nil
	}
	wordings, ok := m.ideas[name]
	if !ok {
		return nil, fmt.Errorf("there is no idea <%s>", name)
	}
	if slices.Contains(within, name) {
		return nil, fmt.Errorf("the idea <%s> includes itself", name)
	}
	return m.appendTerms(terms, wordings, append(within, name))
}

func (m *Matcher) appendWording(terms []symbol, wording string, text *Text) ([]symbol, error) {
	m.Read(text, strings.ReplaceAll(wording, "_", " "), "")
	var t symbol
	for _, token := range text.Tokens {
		switch {
		case token.class == classBreak:
		case token.word == 0:
			return nil, fmt.Errorf("%s is masked in messages: write <quoted>, <path> or <url> in its place", wording)
		case t == 0:
			t = token.word
		default:
			e := edge{t, token.word}
			if m.longer[e] == 0 {
				m.longer[e] = m.newTerm()
				m.terms[t].hasLonger = true
			}
			t = m.longer[e]
		}
	}
	if t != 0 {
		terms = append(terms, t)
	}
	return terms, nil
}

// Finish indexes each phrase under its rarest part. No phrase may be added afterwards.
func (m *Matcher) Finish() {
	m.learning, m.numbers = false, map[string]bool{}
	for word := range m.words {
		m.noteNumbers(word)
	}
	m.triggers, m.triggered = make(bitset, len(m.members)/64+1), make([][]int32, len(m.members))
	m.giveTermsTheirSets()
	commonness := m.commonness()
	for i, p := range m.patterns {
		rarest := int32(-1)
		for _, s := range p.steps {
			if !s.negated && (rarest < 0 || commonness[s.set] < commonness[rarest]) {
				rarest = s.set
			}
		}
		m.triggers.add(rarest)
		m.triggered[rarest] = append(m.triggered[rarest], int32(i))
	}
	m.ideas, m.setsByName, m.members = nil, nil, nil // Only Add needs them.
}

// giveTermsTheirSets shares one bitset among the terms that are in the same sets, as an idea's synonyms are.
func (m *Matcher) giveTermsTheirSets() {
	setsOf := make([][]int32, len(m.terms))
	for set, members := range m.members {
		for _, member := range members {
			setsOf[member] = append(setsOf[member], int32(set))
		}
	}
	shared := map[string]bitset{"": nil}
	for term, sets := range setsOf {
		key, _ := binary.Append(nil, binary.LittleEndian, sets) // Their size is fixed.
		bits, known := shared[string(key)]
		if !known {
			bits = make(bitset, len(m.triggers))
			for _, set := range sets {
				bits.add(set)
			}
			shared[string(key)] = bits
		}
		m.terms[term].sets = bits
	}
}

// commonness rates each set by its most used term: one that many phrases use is likely to be common in messages too.
func (m *Matcher) commonness() []int {
	setUses, termUses := make([]int, len(m.members)), make([]int, len(m.terms))
	for _, p := range m.patterns {
		for _, s := range p.steps {
			setUses[s.set]++
		}
	}
	for set, members := range m.members {
		for _, t := range members {
			termUses[t] += setUses[set]
		}
	}
	commonness := make([]int, len(m.members))
	for set, members := range m.members {
		for _, t := range members {
			commonness[set] = max(commonness[set], termUses[t])
		}
	}
	return commonness
}
