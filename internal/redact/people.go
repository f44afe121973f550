package redact

import "strings"

// continuesMailbox reports the symbols of an address's local part: the apostrophe of o'neil,
// and letters short of the scripts that are written without spaces.
func continuesMailbox(s string, local, i int, c symbol) bool {
	if c.char == '\'' {
		return i > local && (i == local+1 || s[i-2] == '.') && s[i-1]|0x20 == 'o' && is(s, c.end, letter)
	}
	return c.is(mailbox) || c.char >= 'À' && c.char < 0x800
}

// address finds the e-mail address whose @ lies from at to domain.
func address(s string, local, at, domain int) finding {
	local = skipAny(s[:at], local, ".+-")
	if local >= at {
		return finding{}
	}
	// The last label is letters, which tells an address from package@1.2.3.
	end := -1
	for i, labels := domain, 0; is(s, i, letter|digit) || i < len(s) && s[i] >= 0xc0 && s[i] < 0xe0; labels++ {
		start := i
		for is(s, i, letter|digit) || i < len(s) && (s[i] == '-' || s[i] >= 0x80 && s[i] < 0xe0) {
			i++
		}
		if letters := skip(s, start, letter); labels > 0 && letters-start >= 2 {
			end = letters
		}
		if i == len(s) || s[i] != '.' {
			break
		}
		i++
	}
	if end < 0 {
		return finding{}
	}
	return finding{start: local, end: end, kind: email}
}

// phoneDigits reads digits with the usual marks between them, as many as a number can have.
func phoneDigits(s string, i int) (end, count int) {
	const most = 15
	end = i
	for {
		group := skipAny(s, end, " -.()")
		after := skip(s, group, digit)
		if group-end > 2 || after == group || count+after-group > most || is(s, after, letter) {
			return end, count
		}
		end, count = after, count+after-group
	}
}

func internationalPhone(s string, plus, first int) finding {
	if s[plus] == '+' && is(s, plus-1, letter|digit) && (plus < 2 || s[plus-2] != '\\') || !is(s, first, digit) || s[first] == '0' {
		return finding{}
	}
	if end, count := phoneDigits(s, first); count >= 8 && !isDecimal(s[first:end]) {
		return finding{start: plus, end: end, kind: phone}
	}
	return finding{}
}

func isDecimal(number string) bool {
	return strings.Count(number, ".") == 1 && !strings.ContainsAny(number, " -(")
}

// nationalPhone knows only the layouts that nothing else has. Bare digits are
// more often an id or a time, so they are a phone number only where a name says so.
func nationalPhone(s string, start int) finding {
	if !is(s, start+1, digit) || !is(s, start, digit) && s[start] != '(' || start > 0 && s[start-1] == '.' {
		return finding{}
	}
layouts:
	for _, layout := range []string{"999-999-9999", "999.999.9999", "(999) 999-9999", "(999)999-9999", "(99) 9999-9999", "(99) 99999-9999", "(99) 9999 9999"} {
		end := start + len(layout)
		if end > len(s) || is(s, end, wordPart) {
			continue
		}
		for i := range len(layout) {
			if layout[i] == '9' && !is(s, start+i, digit) || layout[i] != '9' && layout[i] != s[start+i] {
				continue layouts
			}
		}
		return finding{start: start, end: end, kind: phone}
	}
	return finding{}
}

// numberValue reads the digits that a name such as phone or PIN announces.
func numberValue(s string, start int, sense sense) finding {
	first := skipAny(s, start, "+(")
	end, count := phoneDigits(s, first)
	switch {
	case !is(s, first, digit):
	case sense == phoneName && count >= 7:
		return finding{start, end, phone}
	case sense == numberName && (count >= 3 || skip(s, first, digit)-first >= 3):
		return secret(start, start+len(strings.TrimRight(s[start:skipAny(s, first, "0123456789 -")], " -")))
	}
	return finding{}
}
