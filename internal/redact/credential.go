package redact

import "strings"

// leastGenerated is how many generated characters make a key. A pseudonym or a short hash has 16 at most.
const leastGenerated = 20

// Credential is Name for the label of a credential, where a sender may have put
// the key itself: a long value that looks generated becomes a pseudonym, whatever its shape.
func (r *Redactor) Credential(s string) string {
	name, generated := r.Name(s), 0
	for start := 0; start < len(name); start++ {
		end := skip(name, start, letter|digit)
		if part := name[start:end]; !readsAsWords(part) {
			generated += len(part)
		}
		start = end
	}
	if generated < leastGenerated {
		return name
	}
	return r.pseudonym(s, credential)
}

// readsAsWords reports letters and digits that a person could have chosen, such as BillingSync2 or sha256.
func readsAsWords(part string) bool {
	var numbers, letters, vowels, consonants, changes int
	for i := range len(part) {
		switch {
		case is(part, i, digit):
			if !is(part, i-1, digit) {
				numbers++
			}
			continue
		case strings.IndexByte("aeiouy", part[i]|0x20) >= 0:
			vowels, consonants = vowels+1, 0
		default:
			consonants++
		}
		letters++
		if is(part, i, upper) && is(part, i-1, lower) {
			consonants = min(consonants, 1)
		}
		if i > 1 && is(part, i, upper) != is(part, i-1, upper) {
			changes++
		}
		if consonants > 5 {
			return false
		}
	}
	isAbbreviation := numbers == 0 && len(part) <= 3
	return isAbbreviation || numbers <= 1 && !is(part, 0, digit) && changes*3 <= letters && vowels*10 >= letters*3
}
