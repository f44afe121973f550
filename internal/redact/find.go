package redact

import (
	"strings"
	"unicode/utf8"
)

type kind uint8

const (
	nothing kind = iota
	credential
	email
	phone
)

// A finding is a stretch of text to replace.
type finding struct {
	start, end int
	kind       kind
}

func secret(start, end int) finding {
	if end <= start {
		return finding{}
	}
	return finding{start, end, credential}
}

// A class is the set of roles that a byte can have.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	dash    // - and _
	base64  // the other characters of tokens
	mailbox // the other characters of an address's local part
	notable // may start a symbol that starts a finding, or that ends a record
	escape  // may start a symbol of several bytes

	letter   = lower | upper
	wordPart = letter | digit | dash
)

var classes = func() (table [256]class) {
	for characters, c := range map[string]class{
		"abcdefghijklmnopqrstuvwxyz": lower, "ABCDEFGHIJKLMNOPQRSTUVWXYZ": upper, "0123456789": digit,
		"-_": dash, ".+/=~%*": base64, ".+": mailbox, "@%&\\+(:}'\x1b": notable, `\%&`: escape,
	} {
		for _, character := range characters {
			table[character] |= c
		}
	}
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = notable | escape
	}
	return table
}()

func is(s string, i int, c class) bool { return i >= 0 && i < len(s) && classes[s[i]]&c != 0 }

// skip returns the end of the run of a class that starts at i.
func skip(s string, i int, c class) int {
	for i < len(s) && classes[s[i]]&c != 0 {
		i++
	}
	return i
}

func skipAny(s string, i int, characters string) int {
	for i < len(s) && strings.IndexByte(characters, s[i]) >= 0 {
		i++
	}
	return i
}

// A scanner reads a text once, a word at a time. It looks only a bounded way ahead of a
// word, unless it then passes over what it read, so its time grows with the text and no faster.
type scanner struct {
	s     string
	found []finding
	// latest is passed over once the scan reaches it.
	latest finding
	// label is the word before the current one, and earlier the word before that.
	label, earlier span
	memory
}

type span struct{ start, end int }

func (sc *scanner) text(of span) string { return sc.s[of.start:of.end] }

// add records f, if it is a finding and was not replaced before.
func (sc *scanner) add(f finding) bool {
	if f.kind == nothing {
		return false
	}
	if sc.latest = f; !strings.HasPrefix(sc.s[f.start:], mark) && !strings.HasPrefix(sc.s[max(0, f.start-1):], mark) {
		sc.found = append(sc.found, f)
	}
	return true
}

// find returns what must be replaced in s, in no order. Findings may overlap.
func find(s string) []finding {
	sc := scanner{s: s}
	local := 0 // where an address would start, were an @ to come next
	for i := 0; i < len(s); {
		if i < sc.latest.end && i >= sc.latest.start {
			i, local = sc.latest.end, sc.latest.end
			continue
		}
		switch c := classes[s[i]]; {
		case c&wordPart != 0:
			end := i + 1
			for ; end < len(s) && classes[s[end]]&wordPart != 0; end++ {
				c |= classes[s[end]]
			}
			if end-i > 1 {
				sc.atWord(span{i, end}, c)
			} else if s[i]|0x20 == 'v' && (i == 0 || s[i-1] != '?' && s[i-1] != '&') { // {"k": "password", "v": …}
				sc.atName(span{i, end}, holder)
			}
			sc.earlier, sc.label, i = sc.label, span{i, end}, end
		case c&notable != 0:
			symbol := at(s, i)
			next := sc.atSymbol(i, symbol, local)
			if !continuesMailbox(s, local, i, symbol) {
				local = next
			}
			i = next
		default:
			if i++; c&mailbox == 0 {
				local = i
			}
		}
	}
	return sc.found
}

// atWord is told the classes of the word's characters, which rule most searches out.
func (sc *scanner) atWord(word span, has class) {
	s, text := sc.s, sc.text(word)
	if has&digit != 0 && (sc.add(nationalPhone(s, word.start)) || sc.accountNumber(word)) || sc.add(knownKey(s, word.start, word.end)) {
		return
	}
	if len(text) >= leastKeyBytes && (sc.add(prefixedKey(s, word.start, word.end)) || sc.generated(word)) {
		return
	}
	if has&letter == 0 || text[0] == '-' && sc.flag(word) {
		return
	}
	if len(text) <= len("api") && isRoot(text) {
		if slash := at(s, word.end); slash.char == '/' {
			sc.add(base64Segments(s, slash.end))
		}
		return
	}
	sense := senseOf(text)
	if sense == harmless && has != lower && skip(text, 1, lower) < len(text) {
		sense = senseOfParts(text)
	}
	if sense != harmless {
		sc.atName(word, sense)
	}
}

// atSymbol returns where the scan goes on.
func (sc *scanner) atSymbol(i int, c symbol, local int) int {
	s := sc.s
	switch c.char {
	case '@':
		_ = sc.add(address(s, local, i, c.end)) || sc.add(passwordBeforeHost(s, local, i, c.end))
	case '+':
		sc.add(internationalPhone(s, i, c.end))
	case '(':
		sc.add(nationalPhone(s, i))
	case ':':
		if is(s, c.end, base64|notable) {
			sc.add(userInfo(s, spells(s, c.end, "//"), c.percents))
		}
	case '}':
		sc.endRecord()
	case '\x1b': // The m that ends a terminal's colour code belongs to no word.
		if end := skipAny(s, c.end, "[0123456789;"); strings.HasPrefix(s[end:], "m") {
			return end + 1
		}
	}
	if c.char >= utf8.RuneSelf {
		if name, sense := foreignName(s, i, c); sense != harmless {
			if name.start < i {
				sc.label = sc.earlier
			}
			sc.atName(name, sense)
			sc.label = name
		}
	}
	return c.end
}
