package redact

import "strings"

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
	// quote goes around the replacement of a JSON number, escaped as deeply as its key's quotes are.
	quote string
}

// A class is the set of roles that a byte can have.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	dash    // - and _
	base64  // the other characters of tokens
	mailbox // the other characters of an address's local part
	opener  // may start a finding

	letter   = lower | upper
	wordPart = letter | digit | dash
)

var classes = func() (table [256]class) {
	for characters, c := range map[string]class{
		"abcdefghijklmnopqrstuvwxyz": lower, "ABCDEFGHIJKLMNOPQRSTUVWXYZ": upper, "0123456789": digit,
		"-_": dash, ".+/=~%*": base64, ".+": mailbox, `@%\+(:`: opener,
	} {
		for _, character := range characters {
			table[character] |= c
		}
	}
	// Accented and other letters, short of the scripts that are written without spaces.
	for b := 0x80; b < 0xe0; b++ {
		table[b] = mailbox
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

// find returns the first finding at or after from.
func find(s string, from int) finding {
	local := from // where an address would start, were an @ to come next
	for i := from; i < len(s); {
		c := classes[s[i]]
		if c&wordPart != 0 {
			end := skip(s, i+1, wordPart)
			if end-i > 2 {
				if f := atWord(s, i, end); f.kind != nothing {
					return f
				}
			}
			i = end
			continue
		}
		next := i + 1
		if c&opener != 0 {
			if f := atSymbol(s, i, local); f.kind != nothing {
				return f
			}
			next = escapeEnd(s, i)
		} else if s[i] == '[' {
			next = colourEnd(s, i)
		} else if s[i] >= 0xe0 {
			for next < len(s) && s[next]&0xc0 == 0x80 {
				next++
			}
		}
		if c&mailbox == 0 && !continuesMailbox(s, local, i, next) {
			local = next
		}
		i = next
	}
	return finding{}
}

// escapeEnd steps over \n, \u0026 or %20, whose letters belong to no word.
func escapeEnd(s string, i int) int {
	switch s[i] {
	case '%':
		if is(s, i+1, digit) && is(s, i+2, digit|letter) {
			return i + 3
		}
	case '\\':
		i = skipAny(s, i, `\`)
		if i+5 <= len(s) && s[i] == 'u' && skipAny(s[:i+5], i+1, "0123456789abcdefABCDEF") == i+5 {
			return i + 5
		}
		if i < len(s) && strings.IndexByte("nrtbf", s[i]) >= 0 {
			return i + 1
		}
		return i
	}
	return i + 1
}

// colourEnd steps over the rest of a terminal's colour code, whose m belongs to no word.
func colourEnd(s string, bracket int) int {
	if strings.HasSuffix(s[:bracket], "\x1b") || strings.HasSuffix(s[:bracket], "u001b") {
		if end := skipAny(s, bracket+1, "0123456789;"); strings.HasPrefix(s[end:], "m") {
			return end + 1
		}
	}
	return bracket + 1
}

// continuesMailbox reports the apostrophe of o'neil, an encoded plus, and an escaped accented letter.
func continuesMailbox(s string, local, i, end int) bool {
	switch s[i] {
	case '\'':
		return i > local && (i == local+1 || s[i-2] == '.') && s[i-1]|0x20 == 'o' && is(s, i+1, letter)
	case '%':
		return s[i:end] == "%2B"
	case '\\':
		return end-i >= 6 && s[end-5] == 'u' && s[end-4:end] >= "00c0" && s[end-4:end] < "0800"
	}
	return false
}

func atWord(s string, start, end int) finding {
	word := s[start:end]
	if is(s, start, digit) {
		if f := nationalPhone(s, start); f.kind != nothing {
			return f
		}
	}
	if f := knownKey(s, start, end); f.kind != nothing {
		return f
	}
	if len(word) >= leastKeyBytes {
		if f := prefixedKey(s, start, end); f.kind != nothing {
			return f
		}
	}
	if sense := senseOf(word); sense != harmless {
		return valueOf(s, start, end, sense)
	}
	return finding{}
}

func atSymbol(s string, i, local int) finding {
	switch rest := s[i:]; s[i] {
	case '@':
		if strings.HasPrefix(rest, "@tcp(") && local < i { // Go's MySQL driver: user:password@tcp(host)
			return finding{start: local, end: i, kind: credential}
		}
		return address(s, local, i, i+1)
	case '%':
		if strings.HasPrefix(rest, "%40") {
			return address(s, local, i, i+3)
		}
		if strings.HasPrefix(rest, "%2B") {
			return internationalPhone(s, i, i+3)
		}
	case '\\':
		if end := escapeEnd(s, i); strings.HasSuffix(s[i:end], "u0040") {
			return address(s, local, i, end)
		} else if strings.HasSuffix(s[i:end], "u002B") {
			return internationalPhone(s, i, end)
		}
	case '+':
		return internationalPhone(s, i, i+1)
	case '(':
		return nationalPhone(s, i)
	case ':':
		if slashes := strings.TrimRight(s[i:skipAny(s, i+1, `/\`)], `\`); strings.Count(slashes, "/") == 2 {
			return userInfo(s, i+len(slashes))
		}
	}
	return finding{}
}

// userInfo finds the user:password of a URL. A password may hold an @ or a / of its own.
func userInfo(s string, start int) finding {
	const longest = 512
	at, colon := -1, -1
	for i := start; i < min(len(s), start+longest) && s[i] > ' ' && strings.IndexByte(`"'<>`, s[i]) < 0; i++ {
		switch s[i] {
		case '\\':
			if end := escapeEnd(s, i); isOneOf(s[max(i, end-5):end], "u0026", "u002B") {
				i = end - 1
			} else {
				i = len(s)
			}
		case '@':
			at = i
		case ':':
			colon = i
		case '/', '?', '#':
			if isPort := skip(s, colon+1, digit) == i; colon < 0 || isPort || at >= 0 && strings.Contains(s[at:i], ".") {
				i = len(s)
			}
		}
	}
	if at <= start || s[start:at] == mark {
		return finding{}
	}
	return finding{start: start, end: at, kind: credential}
}
