package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A kind is what a stretch of text is, judged by its shape alone.
type kind uint8

const (
	kindEnd kind = iota
	kindWord
	kindNumber // also a quantity (30s), a date, an IP address
	kindID     // letters mixed with digits, or an e-mail address
	kindPath   // also a file or host name
	kindURL
	kindQuoted
	kindColon // ends a clause
	kindStop  // ends a sentence
)

// A shape is the set of sorts of character in a lexeme.
type shape uint16

const (
	lower shape = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	slash
	atSign
	hump // a capital letter after the first character

	letter       = lower | upper
	alphanumeric = letter | digit | underscore
	joiner       = hyphen | dot | slash | atSign
)

var shapes = func() (table [256]shape) {
	for c := 'a'; c <= 'z'; c++ {
		table[c], table[c-'a'+'A'] = lower, upper
	}
	for c := '0'; c <= '9'; c++ {
		table[c] = digit
	}
	table['_'], table['-'], table['+'], table['.'], table['/'], table['@'] = underscore, hyphen, hyphen, dot, slash, atSign
	return table
}()

// maxQuoted bounds the search for a closing quote, which keeps lexing linear.
const maxQuoted = 400

// redacted stands where a key or an address was, and reads as they would have.
const redacted = "[redacted]"

type lexeme struct {
	start, end int
	kind       kind
	shape      shape
}

// isIdentifier reports a word that a programmer, not a writer, would spell so.
func (l lexeme) isIdentifier() bool { return l.shape&(underscore|hump) != 0 }

func shapeAt(s string, i int) shape {
	if i < 0 || i >= len(s) {
		return 0
	}
	return shapes[s[i]]
}

// next returns the first lexeme at or after s[i].
func next(s string, i int) lexeme {
	for ; i < len(s); i++ {
		c := s[i]
		if c == ' ' {
			continue
		}
		if shapes[c]&alphanumeric != 0 {
			return word(s, i)
		}
		if c < utf8.RuneSelf {
			if l, ok := punctuation(s, i); ok {
				return l
			}
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if l, ok := wide(s, i, r, size); ok {
			return l
		}
		i += size - 1
	}
	return lexeme{start: len(s), end: len(s)}
}

func punctuation(s string, i int) (lexeme, bool) {
	one := func(k kind) (lexeme, bool) { return lexeme{start: i, end: i + 1, kind: k}, true }
	afterWord := shapeAt(s, i-1)&alphanumeric != 0
	switch s[i] {
	case ':', '=', '|':
		return one(kindColon)
	case '\n', '.', '!', '?', ';':
		return one(kindStop)
	case '\\':
		if strings.HasPrefix(s[i:], `\n`) {
			return lexeme{start: i, end: i + 2, kind: kindStop}, true
		}
	case '-':
		if strings.HasPrefix(s[i:], "-----BEGIN ") {
			return pemBlock(s, i), true
		}
		if !afterWord && shapeAt(s, i+1) == digit {
			return word(s, i), true
		}
		if i > 0 && s[i-1] == ' ' && strings.HasPrefix(s[i:], "- ") {
			return one(kindColon)
		}
	case '(':
		if strings.HasSuffix(s[:i], ")=") { // PostgreSQL's Key (name)=(value)
			return quoted(s, i, 1, ")")
		}
		// A closing remark in brackets, such as a request id, is a clause of its own.
		if rest := s[i+1:]; len(rest) < maxQuoted && !afterWord && shapeAt(rest, 0)&letter != 0 && strings.IndexByte(rest, ')') == len(strings.TrimRight(rest, "."))-1 {
			return one(kindColon)
		}
	case '[':
		if strings.HasPrefix(s[i:], redacted) {
			return lexeme{start: i, end: i + len(redacted), kind: kindID}, true
		}
		if _, noun := wordBefore(s[:i]); !afterWord && (isIn(namedByCallers, noun) || noun == "value" || noun == "index") { // as Java's libraries quote
			return quoted(s, i, 1, "]")
		}
	case '/':
		if !afterWord && shapeAt(s, i+1)&(alphanumeric|dot) != 0 {
			return untilSpace(s, i, kindPath), true
		}
	case '"', '\'', '`':
		if isFence := s[i] == '`' && (strings.HasPrefix(s[i:], "``") || strings.HasSuffix(s[:i], "`")); !afterWord && !isFence {
			return quoted(s, i, 1, s[i:i+1])
		}
	}
	return lexeme{}, false
}

func pemBlock(s string, start int) lexeme {
	_, footer, _ := strings.Cut(s[start:], "-----END ")
	_, after, _ := strings.Cut(footer, "-----")
	return lexeme{start: start, end: len(s) - len(after), kind: kindID}
}

func wide(s string, i int, r rune, size int) (lexeme, bool) {
	switch r {
	case '。', '！', '？', '；':
		return lexeme{start: i, end: i + size, kind: kindStop}, true
	case '：', '—', '–', '·':
		return lexeme{start: i, end: i + size, kind: kindColon}, true
	case '“':
		return quoted(s, i, size, "”")
	case '‘':
		return quoted(s, i, size, "’")
	case '„':
		return quoted(s, i, size, "“")
	case '«':
		return quoted(s, i, size, "»")
	case '「':
		return quoted(s, i, size, "」")
	}
	switch {
	case isUnspaced(r):
		return lexeme{start: i, end: i + size, kind: kindWord, shape: lower}, true
	case unicode.IsLetter(r):
		return word(s, i), true
	}
	return lexeme{}, false
}

// isUnspaced reports kana, ideographs and Hangul. No space parts a word from the next, or from its endings, so each is a word.
func isUnspaced(r rune) bool { return r >= 0x3040 && r <= 0x9fff || r >= 0xac00 && r <= 0xd7a3 }

func quoted(s string, i, size int, closer string) (lexeme, bool) {
	window := s[:min(len(s), i+maxQuoted)]
	if line := strings.IndexByte(window[i:], '\n'); line >= 0 && closer != `"` {
		window = window[:i+line] // a stray apostrophe must not swallow the next line
	}
	for from := i + size; from < len(window); {
		n := strings.Index(window[from:], closer)
		if n < 0 {
			break
		}
		from += n + len(closer)
		isEscaped := s[from-len(closer)-1] == '\\' && (i == 0 || s[i-1] != '\\') && !strings.Contains(s[i:from], `:\`)
		if shapeAt(s, from)&alphanumeric == 0 && !isEscaped { // otherwise it is an apostrophe, or a quote inside the quotation
			return lexeme{start: i, end: from, kind: kindQuoted}, true
		}
	}
	return lexeme{}, false
}

// inside returns the bounds of a quoted lexeme without its quotes.
func (l lexeme) inside(s string) (start, end int) {
	_, first := utf8.DecodeRuneInString(s[l.start:])
	_, last := utf8.DecodeLastRuneInString(s[:l.end])
	return l.start + first, l.end - last
}

func untilSpace(s string, start int, k kind) lexeme {
	end := start + 1
	for end < len(s) && s[end] > ' ' && s[end] < 0xe3 && strings.IndexByte("\"'`<>(),", s[end]) < 0 {
		end++
	}
	for end > start+1 && strings.IndexByte(".:;!?", s[end-1]) >= 0 {
		end--
	}
	return lexeme{start: start, end: end, kind: k}
}

func word(s string, start int) lexeme {
	var seen shape
	i := start
	for i < len(s) {
		c := s[i]
		switch f := shapes[c]; {
		case f&alphanumeric != 0:
			if f == upper && i > start {
				f |= hump
			}
			seen |= f
		case f&joiner != 0 && shapeAt(s, i+1)&alphanumeric != 0:
			seen |= f
		case c == ':' && strings.HasPrefix(s[i:], "://"):
			return untilSpace(s, start, kindURL)
		case c == ':' && i == start+1 && strings.HasPrefix(s[i:], `:\`):
			return untilSpace(s, start, kindPath)
		case c == ':' && seen&(digit|dot) != 0 && shapeAt(s, i+1) == digit: // a port, or a time of day
		case c == ':' && shapeAt(s, i-1)&shapeAt(s, i+1) == lower && seen&(upper|digit) == 0: // a scope, such as files:read
			seen |= hyphen
		case c == ',' && seen == digit && shapeAt(s, i+1)&shapeAt(s, i+2)&shapeAt(s, i+3) == digit:
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(s[i:])
			if isUnspaced(r) || !unicode.In(r, unicode.Letter, unicode.Mn) {
				return lexeme{start, i, kindOf(s[start:i], seen), seen}
			}
			seen |= lower
			i += size - 1
		default:
			return lexeme{start, i, kindOf(s[start:i], seen), seen}
		}
		i++
	}
	return lexeme{start, i, kindOf(s[start:i], seen), seen}
}

func kindOf(w string, seen shape) kind {
	switch {
	case seen&(digit|dot|slash|atSign) == 0:
		return kindWord
	case seen&atSign != 0:
		return kindID
	case seen&letter == 0, isQuantity(w), isDate(w):
		return kindNumber
	case strings.HasPrefix(w, "HTTP/"), w == "robots.txt":
		return kindWord
	case seen&slash != 0 && (seen&dot != 0 || strings.Count(w, "/") > 1):
		return kindPath
	case seen&dot != 0:
		// No file extension or domain ends like a qualified class or member does.
		if last := w[strings.LastIndexByte(w, '.')+1:]; strings.ContainsAny(last, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") || isProtocolPath(w) {
			return kindWord
		}
		return kindPath
	case seen&digit != 0 && seen&lower != 0 && !isCounted(w) && !isVersioned(w):
		return kindID
	}
	return kindWord
}

// isProtocolPath reports a place in a list of tools or in a result, such as tools.3.name or ToolResult.content.0.text.
func isProtocolPath(w string) bool {
	return strings.HasPrefix(w, "tools.") && shapeAt(w, len("tools.")) == digit || strings.Contains(w, "Result") && strings.Contains(w, ".content.")
}

// isCounted reports words such as 24-hour and 100/min.
func isCounted(w string) bool {
	rest := strings.TrimLeft(w, "0123456789")
	return len(rest) < len(w) && len(rest) > 1 && (rest[0] == '-' || rest[0] == '/') && !strings.ContainsAny(rest, "0123456789")
}

// isVersioned reports codes such as invalid_oauth2_grant, whose one digit is part of a word.
func isVersioned(w string) bool {
	i := strings.IndexAny(w, "0123456789")
	return shapeAt(w, i-1)&letter != 0 && shapeAt(w, i+1) == underscore && !strings.ContainsAny(w[i+1:], "0123456789")
}

func isDate(w string) bool {
	return len(w) >= 16 && shapeAt(w, 0) == digit && w[4] == '-' && w[7] == '-' && w[10] == 'T'
}

// isQuantity reports a number with its unit attached: 30s, 1m30s, 2.5MB.
func isQuantity(w string) bool {
	for w != "" {
		i := 0
		for shapeAt(w, i)&(digit|dot) != 0 {
			i++
		}
		j := i
		for shapeAt(w, j)&letter != 0 {
			j++
		}
		if i == 0 || j-i > len("seconds") {
			return false
		}
		switch strings.ToLower(w[i:j]) {
		case "ms", "s", "m", "h", "d", "sec", "secs", "seconds", "min", "mins", "hr", "hrs",
			"k", "kb", "mb", "gb", "kib", "mib", "gib", "px", "am", "pm":
			w = w[j:]
		default:
			return false
		}
	}
	return true
}
