package redact

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A symbol is one character as a person would read it, however it was escaped:
// ", \", \u0022, %22, %2522 and &quot; are all a quote. Findings are made of
// whole symbols, which is what keeps the text around them well formed.
type symbol struct {
	char rune
	end  int
	escaping
}

type escaping struct {
	// slashes counts the backslashes of an escaped quote, and percents the layers of URL encoding.
	slashes  int32
	percents uint8
	// coded is set where the character itself does not appear in the text.
	coded bool
}

const endOfText = -1

func (c symbol) in(characters string) bool {
	return c.char >= 0 && c.char < utf8.RuneSelf && strings.IndexByte(characters, byte(c.char)) >= 0
}

func (c symbol) is(want class) bool {
	return c.char >= 0 && c.char < utf8.RuneSelf && classes[c.char]&want != 0
}

func (c symbol) sameAs(other symbol) bool {
	return c.char == other.char && c.escaping == other.escaping
}

func (c symbol) isQuote() bool { return c.char == '"' || c.char == '\'' || c.char == '`' }

// isJSONQuote reports a quote that may start or end a JSON string, at some depth.
func (c symbol) isJSONQuote() bool { return c.char == '"' && !c.coded }

// at returns the symbol that starts at i.
func at(s string, i int) symbol {
	if i < len(s) && classes[s[i]]&escape == 0 {
		return symbol{char: rune(s[i]), end: i + 1}
	}
	return decoded(s, i)
}

func decoded(s string, i int) symbol {
	if i >= len(s) {
		return symbol{char: endOfText, end: i}
	}
	c := symbol{char: rune(s[i]), end: i + 1}
	if c.char == '\\' {
		c = backslashed(s, i)
	} else if c.char >= utf8.RuneSelf {
		char, size := utf8.DecodeRuneInString(s[i:])
		c.char, c.end = char, i+size
	}
	for layer := 0; layer < 3 && (c.char == '%' && c.unpercent(s) || c.char == '&' && c.unentity(s)); layer++ {
		c.coded = true
	}
	if c.char < utf8.RuneSelf {
		return c
	}
	switch c.char {
	case '：':
		c.char = ':'
	case '\u00a0', '\u202f':
		c.char = ' '
	case '“', '”', '‘', '’', '「', '」':
		c.char, c.coded = '\'', true
	}
	return c
}

// backslashed reads the backslashes at i. Each encoding doubles them, and adds one before a
// double quote. Those that are too many for the escape are a symbol of their own.
func backslashed(s string, i int) symbol {
	end := skipAny(s, i, `\`)
	n := end - i
	if end == len(s) {
		return symbol{char: '\\', end: end}
	}
	c, needed := symbol{end: end + 1, escaping: escaping{coded: true}}, n&-n
	switch s[end] {
	case '"':
		needed = 1<<bits.TrailingZeros(uint(n+1)) - 1
		fallthrough
	case '\'':
		c.char, c.slashes, c.coded = rune(s[end]), int32(n), false
	case '/':
		c.char, needed = '/', n
	case 'n', 'r', 't', 'b', 'f':
		c.char = rune("\n\r\t\b\f"[strings.IndexByte("nrtbf", s[end])])
	case 'u':
		c.char, c.end = hexadecimal(s, end+1, 4), end+5
	case 'x':
		c.char, c.end = hexadecimal(s, end+1, 2), end+3
	default:
		c.char = -1
	}
	if c.char < 0 {
		needed = 0
	}
	if needed < n {
		return symbol{char: '\\', end: end - needed}
	}
	return c
}

// hexadecimal returns the number that the n digits at i spell, or -1.
func hexadecimal(s string, i, n int) (value rune) {
	if i+n > len(s) {
		return -1
	}
	for j := i; j < i+n; j++ {
		digit := strings.IndexByte("0123456789abcdef", s[j]|0x20)
		if digit < 0 || s[j] < '0' {
			return -1
		}
		value = value<<4 | rune(digit)
	}
	return value
}

// unpercent reads on from a percent sign, if an encoded character follows.
func (c *symbol) unpercent(s string) bool {
	var encoded [utf8.UTFMax]byte
	// Each further byte has a percent sign that is encoded as often as the first.
	sign := "%2525"[:1+2*c.percents]
	for n, i := 0, c.end; n < len(encoded); n, i = n+1, i+2+len(sign) {
		b := hexadecimal(s, i, 2)
		if b < 0 || n > 0 && s[i-len(sign):i] != sign {
			break
		}
		encoded[n] = byte(b)
		if char, _ := utf8.DecodeRune(encoded[:n+1]); char != utf8.RuneError {
			c.char, c.end, c.percents = char, i+2, c.percents+1
			return true
		}
	}
	return false
}

var entities = map[string]rune{"quot": '"', "apos": '\'', "amp": '&', "lt": '<', "gt": '>', "nbsp": ' ', "equals": '=', "colon": ':', "commat": '@', "ntilde": 'ñ'}

// unentity reads on from an ampersand, if the rest of an HTML entity follows.
func (c *symbol) unentity(s string) bool {
	const longest = len("#x0022;")
	name, _, closed := strings.Cut(s[c.end:min(len(s), c.end+longest)], ";")
	if !closed {
		return false
	}
	char := entities[name]
	if digits, ok := cutAnyPrefix(name, "#x", "#X"); ok {
		char = hexadecimal(digits, 0, len(digits))
	} else if strings.HasPrefix(name, "#") && skip(name, 1, digit) == len(name) {
		for _, d := range name[1:] {
			char = char*10 + d - '0'
		}
	}
	if char > 0 {
		c.char, c.end = char, c.end+len(name)+1
	}
	return char > 0
}

// past returns the end of the symbols at i that are among the characters.
func past(s string, i int, characters string) int {
	for c := at(s, i); c.in(characters); c = at(s, i) {
		i = c.end
	}
	return i
}

// spells returns the end of the lower-case text, if the symbols at i spell it in any case, or else 0.
func spells(s string, i int, text string) int {
	for _, want := range text {
		c := at(s, i)
		if unicode.ToLower(c.char) != want && (want != ' ' || c.char != '+') {
			return 0
		}
		i = c.end
	}
	return i
}

// Both have the plus that a form writes for a space.
const (
	blanks     = " \t+"
	whiteSpace = blanks + "\r\n"
)

// before returns the symbol that ends at i, and where it starts.
func before(s string, i int) (symbol, int) {
	if i == 0 {
		return symbol{char: endOfText}, 0
	}
	const longest = len(`\\u0026amp;quot;`)
	for start := max(0, i-longest); start < i-1; start++ {
		if is(s, start, escape) {
			if c := at(s, start); c.end == i {
				return c, start
			}
		}
	}
	return at(s[:i], i-1), i - 1
}

// follows returns where the symbol before i starts, if it is one of the characters.
func follows(s string, i int, characters string) (int, bool) {
	c, start := before(s, i)
	return start, c.in(characters)
}

// backPast is past, leftward and for a short way.
func backPast(s string, i int, characters string) int {
	for range longestName {
		start, ok := follows(s, i, characters)
		if !ok {
			break
		}
		i = start
	}
	return i
}

// layersAt returns how often the text at i was URL-encoded, going by the symbol before it.
func layersAt(s string, i int) uint8 {
	c, _ := before(s, i)
	if c.char == '+' {
		return c.percents + 1
	}
	return c.percents
}

// under returns c as it reads in text that was URL-encoded so often.
func (c symbol) under(layers uint8) symbol {
	if c.char == '+' && c.percents < layers {
		c.char = ' '
	}
	return c
}
