package phrase

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A symbol is a known word or a class of token. Zero is any other word.
type symbol int32

const (
	classBreak symbol = iota + 1
	classNumber
	classStatus
	classQuoted
	classPath
	classURL
	classID
	className
	classVariable
	classMarkup
	firstWord
)

// classes are the ideas that are recognised by shape.
var classes = map[string][]symbol{
	"number": {classNumber, classStatus}, "status": {classStatus}, "quoted": {classQuoted},
	"path": {classPath}, "url": {classURL}, "id": {classID}, "name": {className},
	"variable": {classVariable}, "markup": {classMarkup},
}

// maxWord is the length at which a word is cut before it is looked up.
const maxWord = 48

// An entry says what a spelling stands for.
type entry struct {
	first, second            symbol // "ratelimit" is two words
	after, becomes           symbol // "not" after "can" is one
	hash, stem               uint32
	filler, reports, advises bool
	zeros, cut               bool // it may have had a long number zeroed; only its start was looked up
}

// A Token is a word, a masked value or a break.
type Token struct {
	word, class symbol
	stem        uint32 // of a word that is no value
	span        int32  // how many tokens the class covers
	// Start and End are byte offsets in the text.
	Start, End int32
	// Sentence counts the full stops before the token, and Clause the colons since the last of them.
	Sentence, Clause uint8
	// Advice says that the text has turned from what happened to what to try.
	Advice bool
}

// IsNumber reports a number, quantity or date.
func (t Token) IsNumber() bool { return t.class == classNumber || t.class == classStatus }

// IsStatus reports a number that could be a failing HTTP status.
func (t Token) IsStatus() bool { return t.class == classStatus }

// A Text is a message split into tokens. It keeps its buffers between uses.
type Text struct {
	Tokens []Token
	// Identifiers are the parts of the message that are spelled like machine codes.
	Identifiers []Token
	// Features are what a statistical model may know of the message, as hashes: its words and
	// stems, and each pair of neighbours. They do not depend on the Matcher's phrases.
	Features []uint32
	// Words counts the words among them, apart from fillers and advice.
	Words int
	// UsesZeros says that the reading depends on digits that AppendZeroed may have replaced.
	UsesZeros bool

	at       Token // the position that the next token will have
	reported bool  // the last word announces an error's code
	quoting  bool  // it announces the error's own words, perhaps with a number between
	setting  bool  // the word being read is part of a setting
	last     symbol
	trail    trail
	near     []uint32 // the stems of the clause so far
	scan
}

// Read splits a message into t. The tool's name, where the message repeats it, is masked.
func (m *Matcher) Read(t *Text, s, tool string) {
	t.reset()
	for l := next(s, 0); l.kind != kindEnd; l = next(s, l.end) {
		t.at.Start, t.at.End = int32(l.start), int32(l.end)
		switch w := s[l.start:l.end]; l.kind {
		case kindColon, kindStop:
			t.addBreak(l.kind)
		case kindQuoted:
			if isReported(s, l, t.quoting) {
				t.addBreak(kindColon)
				l.end, _ = l.inside(s)
			} else {
				// In a scrap of JSON, the word that announces the error has quotes of its own.
				start, end := l.inside(s)
				t.add(entry{reports: m.reports(s[start:end])}, quotedClass(s, l))
			}
		case kindNumber:
			m.readNumber(t, w, l)
		case kindID:
			t.Identifiers = append(t.Identifiers, t.at)
			t.add(m.lookup(w), classID)
		case kindPath:
			t.add(entry{}, classPath)
		case kindURL:
			t.add(entry{}, classURL)
		default:
			isPlain := l.shape&^letter == 0
			afterTool := t.last == m.tool && (w == tool || l.shape&(underscore|hyphen) != 0 && l.shape&lower != 0)
			if end := callersNameEnd(s, l); end > 0 || afterTool || w == tool && !isPlain {
				l.end = max(l.end, end)
				t.add(entry{}, className)
			} else {
				t.setting = isSetting(s, l)
				m.readWord(t, s, l)
				t.setting = false
			}
		}
	}
	t.at.Start = t.at.End
	t.addBreak(kindStop)
}

// ReadCode splits a machine code, in any spelling, into t. Nothing in it is masked.
func (m *Matcher) ReadCode(t *Text, code string) {
	t.reset()
	t.at.End = int32(len(code))
	t.Identifiers = append(t.Identifiers, t.at)
	if last := strings.LastIndexAny(code, "./:#"); last >= 0 {
		t.Identifiers = append(t.Identifiers, Token{Start: int32(last + 1), End: t.at.End})
	}
	m.readParts(t, code)
	t.at.Start = t.at.End
	t.addBreak(kindStop)
}

func (t *Text) reset() {
	t.Tokens = append(t.Tokens[:0], Token{class: classBreak, span: 1})
	t.Identifiers, t.at, t.reported, t.quoting, t.last = t.Identifiers[:0], Token{span: 1}, false, false, 0
	t.Features, t.Words, t.UsesZeros, t.trail = t.Features[:0], 0, false, trail{uint32(classBreak), uint32(classBreak)}
}

func (t *Text) add(e entry, class symbol) {
	t.UsesZeros = t.UsesZeros || e.zeros && (class == 0 || e.first != 0 || e.cut)
	if e.advises && t.at.Sentence > 0 {
		t.at.Advice = true
	}
	switch {
	case t.setting:
		t.noteClass(classID)
	case class == 0, class == classStatus && (t.reported || t.last == 0): // after a noun, 404 is an id
		t.noteWord(e)
	default:
		t.noteClass(class)
	}
	if e.filler && class == 0 {
		return
	}
	if e.after != 0 && e.after == t.last {
		previous := &t.Tokens[len(t.Tokens)-1]
		previous.word, previous.End, t.last = e.becomes, t.at.End, e.becomes
		return
	}
	token := t.at
	token.word, token.class = e.first, class
	if class == 0 && !t.setting {
		token.stem = e.stem
	}
	t.Tokens = append(t.Tokens, token)
	if e.second != 0 {
		token.word, token.stem = e.second, 0
		t.Tokens = append(t.Tokens, token)
	}
	t.reported, t.quoting, t.last = e.reports, e.reports || t.quoting && token.IsNumber(), token.word
}

func (t *Text) addBreak(k kind) {
	if t.Tokens[len(t.Tokens)-1].class == classBreak {
		return
	}
	if t.noteClass(classBreak); k == kindStop {
		t.at.Sentence, t.at.Clause, t.reported, t.quoting = min(t.at.Sentence, 254)+1, 0, false, false
	} else {
		t.at.Clause = min(t.at.Clause, 254) + 1
	}
	t.Tokens, t.last = append(t.Tokens, Token{class: classBreak, span: 1, Start: t.at.Start, End: t.at.Start}), 0
}

// isVariable tells the name of an environment variable from an error code, by how it ends.
func isVariable(w string, s shape) bool {
	if s&(lower|upper|underscore) != upper|underscore {
		return false
	}
	switch w[strings.LastIndexByte(w, '_')+1:] {
	case "KEY", "TOKEN", "PAT", "SECRET", "PASSWORD", "CREDENTIALS", "USER", "USERNAME", "EMAIL", "ID", "URL", "URI", "DSN", "STRING",
		"ENDPOINT", "HOST", "PORT", "DOMAIN", "REGION", "PROJECT", "PATH", "DIR", "HOME", "ROOT", "FILE", "CONFIG":
		return true
	}
	return false
}

func (m *Matcher) readNumber(t *Text, w string, l lexeme) {
	if t.reported {
		t.Identifiers = append(t.Identifiers, t.at)
	}
	class := classNumber
	if len(w) == 3 && l.shape == digit {
		if n, _ := strconv.Atoi(w); IsFailingStatus(n) {
			class = classStatus
		}
	}
	t.add(m.lookup(w), class)
	if l.shape&letter != 0 && !isDate(w) {
		t.add(m.lookup(w[strings.LastIndexAny(w, "0123456789")+1:]), 0)
	}
}

// IsFailingStatus reports the redirects and errors of HTTP, with those that proxies and CDNs added.
func IsFailingStatus(n int) bool {
	return n > 300 && n != http.StatusNotModified && http.StatusText(n) != "" || n >= 520 && n <= 530 || n == 498 || n == 499 || n == 420
}

func (m *Matcher) readWord(t *Text, s string, l lexeme) {
	w := s[l.start:l.end]
	if l.shape&^letter == 0 {
		if isContracted(s, l.start) {
			w = s[l.start-1 : l.end]
			if w[0] != '\'' {
				w = "'" + w[1:]
			}
		}
		t.add(m.lookup(w), 0)
		return
	}
	if strings.HasPrefix(w, "HTTP/") {
		w = "HTTP"
	} else if l.shape&dot != 0 && !isProtocolPath(w) && w != "robots.txt" {
		w = w[strings.LastIndexByte(w, '.')+1:]
		t.at.Start = t.at.End - int32(len(w))
	}
	if l.isIdentifier() {
		t.Identifiers = append(t.Identifiers, t.at)
	}
	first := len(t.Tokens)
	m.readParts(t, w)
	if n := len(t.Tokens) - first; n > 1 && l.isIdentifier() {
		if isVariable(w, l.shape) {
			t.Tokens[first].class, t.Tokens[first].span = classVariable, int32(n)
		} else if shapeAt(w, 0) == lower {
			t.Tokens[first].class, t.Tokens[first].span = className, int32(n)
		}
	}
}

// isContracted reports the short tail of a word such as isn't or you've.
func isContracted(s string, start int) bool {
	if shapeAt(s, start+2)&letter != 0 && shapeAt(s, start+1)&letter != 0 {
		return false
	}
	return start > 1 && s[start-1] == '\'' && shapeAt(s, start-2)&letter != 0 || strings.HasSuffix(s[:start], "’")
}

// readParts adds the words of snake_case, kebab-case, camelCase and HTTPError alike.
func (m *Matcher) readParts(t *Text, w string) {
	start := 0
	for i := 0; i <= len(w); i++ {
		here, before := shapeAt(w, i), shapeAt(w, i-1)
		isSeparator := i == len(w) || here&(letter|digit) == 0 && w[i] < utf8.RuneSelf
		isHump := here == upper && (before == lower || before&(upper|digit) != 0 && shapeAt(w, i+1) == lower && i-start > 1 && w[i+1:] != "s")
		if !isSeparator && !isHump {
			continue
		}
		if part := w[start:i]; part != "" {
			class := symbol(0)
			if shapeAt(part, 0)&shapeAt(part, len(part)-1) == digit {
				class = classNumber
			}
			t.add(m.lookup(part), class)
		}
		if start = i; isSeparator {
			start++
		}
	}
}

func (m *Matcher) lookup(word string) entry {
	var buffer [maxWord]byte
	folded := appendFolded(buffer[:0], word)
	e, known := m.words[string(folded)]
	switch {
	case known:
	case m.learning:
		e = m.learn(string(folded))
	default:
		e = newEntry(folded)
	}
	e.zeros, e.cut = hasZeros(word), len(word) > maxWord
	return e
}

// appendFolded appends a word in lower case, without accents or a plural s.
func appendFolded(dst []byte, word string) []byte {
	word = word[:min(len(word), maxWord)]
	for i := 0; i < len(word); i++ {
		c := word[i]
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(word[i:])
			if base := norm.NFD.PropertiesString(word[i:]).Decomposition(); len(base) > 0 && base[0] < utf8.RuneSelf {
				r = rune(base[0])
			}
			if !unicode.Is(unicode.Mn, r) {
				dst = utf8.AppendRune(dst, unicode.ToLower(r))
			}
			i += size - 1
			continue
		}
		if shapes[c] == upper {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	if n := len(dst); n > 3 && dst[n-1] == 's' && dst[n-2] != 's' {
		return dst[:n-1]
	}
	if n := len(dst); n > 0 && dst[n-1] >= utf8.RuneSelf {
		return withoutRussianEnding(dst)
	}
	return dst
}

// withoutRussianEnding cuts the vowels by which most forms of a word differ.
func withoutRussianEnding(word []byte) []byte {
	const leastBytes = len("ключ")
	return word[:max(len(bytes.TrimRight(word, "аеиоуыэюяйь")), min(len(word), leastBytes))]
}
