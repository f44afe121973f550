package phrase

import "strings"

// A long number is mostly an id, a size or a time. Shorter ones may be statuses.
const longNumber = len("0000")

// AppendZeroed appends s with a zero for each digit of a long number, unless a phrase may name that number.
// Occurrences of one error are then mostly equal, and every word keeps its offset and its shape.
func (m *Matcher) AppendZeroed(dst []byte, s string) []byte {
	from := len(dst)
	dst = append(dst, s...)
	for start, end := range longNumbers(s) {
		if !m.numbers[s[start:start+longNumber]] {
			for i := start; i < end; i++ {
				dst[from+i] = '0'
			}
		}
	}
	return dst
}

func longNumbers(s string) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		// No long number fits between two of the bytes that this looks at.
		for i := longNumber - 1; i < len(s); i += longNumber {
			if shapes[s[i]] != digit {
				continue
			}
			start := i
			for shapeAt(s, start-1) == digit {
				start--
			}
			for shapeAt(s, i) == digit {
				i++
			}
			if i-start >= longNumber && !yield(start, i) {
				return
			}
		}
	}
}

// noteNumbers keeps the long numbers in a phrase's word from being zeroed.
func (m *Matcher) noteNumbers(word string) {
	for start := range longNumbers(word) {
		m.numbers[word[start:start+longNumber]] = true
	}
}

func hasZeros(word string) bool { return strings.Contains(word, "0000") }
