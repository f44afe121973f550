package redact

import (
	"strconv"
	"strings"
)

// accountNumber takes a card number or an IBAN, which a checksum tells from other numbers.
// One id in ten would pass a card's, so a number that is called an id stays.
func (sc *scanner) accountNumber(word span) bool {
	s := sc.s
	if word.end-word.start < 4 {
		return false
	}
	f := cardNumber(s, word.start)
	if f.kind == nothing {
		f = iban(s, word.start)
	}
	if f.kind == nothing {
		return false
	}
	label := sc.text(sc.label)
	isID := namesAnID(label) && word.start-sc.label.end <= 16 && skip(s, f.start, digit) == f.end && spells(label, 0, "card") == 0
	return !isID && sc.add(f)
}

// nextGroup returns where the next group of an account's characters starts, after one space or dash.
func nextGroup(s string, i int, of class) (int, bool) {
	c := at(s, i)
	return c.end, c.in(" -.+") && is(s, c.end, of)
}

func cardNumber(s string, start int) finding {
	if s[start] < '2' || s[start] > '6' || is(s, start-2, digit) && s[start-1] == '.' {
		return finding{}
	}
	var digits [19]byte
	count, groups := 0, 0
	for i, more := start, true; more; groups++ {
		end := skip(s, i, digit)
		if end-i < 3 || count+end-i > len(digits) || is(s, end, letter) || groups == 0 && end-i != 4 && end-i < 13 {
			break
		}
		count += copy(digits[count:], s[i:end])
		i, more = nextGroup(s, end, digit)
		isWhole := groups > 0 || !is(s, end, dash) && (!more || s[end] != '.')
		if isWhole && isIssued(digits[:count], groups > 0) && passesLuhn(digits[:count]) {
			return secret(start, end)
		}
	}
	return finding{}
}

// isIssued reports a length that goes with the first digits, in one of the card networks.
func isIssued(digits []byte, isGrouped bool) bool {
	switch first := int(digits[0]-'0')*10 + int(digits[1]-'0'); len(digits) {
	case 13:
		return first/10 == 4
	case 14:
		return first == 30 || first == 36 || first == 38 || first == 39
	case 15:
		return first == 34 || first == 37
	case 16:
		return first >= 22 && first <= 27 || first == 30 || first == 35 || first >= 40
	case 19: // as long as many ids
		return first == 62 || isGrouped && first >= 35
	}
	return false
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, d := range digits {
		n := int(d - '0')
		if (len(digits)-i)%2 == 0 {
			n = 2*n/10 + 2*n%10
		}
		sum += n
	}
	return sum%10 == 0
}

// ibanLengths holds the length of each country's IBANs.
var ibanLengths = func() map[[2]byte]int {
	lengths := map[[2]byte]int{}
	for country := range strings.FieldsSeq(`
		ad24 ae23 al28 at20 az28 ba20 be16 bg22 bh22 bi27 br29 by28 ch21 cr22 cy28 cz24 de22 dj27 dk18 do28 ee20 eg29 es24 fi18 fk18 fo18 fr27 gb22 ge22 gi23
		gl18 gr27 gt28 hn28 hr21 hu28 ie22 il23 iq23 is26 it27 jo30 kw30 kz20 lb28 lc32 li21 lt20 lu20 lv21 ly25 mc27 md24 me22 mk19 mn20 mr27 mt31 mu30 ni28
		nl18 no15 om23 pk24 pl28 ps29 pt25 qa29 ro24 rs22 ru33 sa24 sc31 sd18 se24 si19 sk24 sm27 so23 st25 sv28 tl23 tn24 tr26 ua29 va22 vg24 xk20 ye30`) {
		lengths[[2]byte{country[0], country[1]}], _ = strconv.Atoi(country[2:])
	}
	return lengths
}()

func iban(s string, start int) finding {
	if skip(s, start, letter) != start+2 || !is(s, start+2, digit) || !is(s, start+3, digit) {
		return finding{}
	}
	remainder := 0
	take := func(c byte) {
		if c <= '9' {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	i, length := start+4, ibanLengths[[2]byte{s[start] | 0x20, s[start+1] | 0x20}]
	for range length - 4 {
		if next, ok := nextGroup(s, i, letter|digit); ok {
			i = next
		}
		if !is(s, i, letter|digit) {
			return finding{}
		}
		take(s[i])
		i++
	}
	// The country and the check digits count last.
	for j := range 4 {
		take(s[start+j])
	}
	if length == 0 || remainder != 1 || is(s, i, letter|digit) {
		return finding{}
	}
	return secret(start, i)
}
