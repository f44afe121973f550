package redact

import "strings"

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
	if !is(s, start+1, digit) || start > 0 && s[start-1] == '.' {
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
