package redact

import (
	"strings"
	"unicode"
)

// segment takes the one that follows a telling name in a path, unless it is a word or a file's name.
func segment(s string, start int) finding {
	if f := base64Segments(s, start); f.kind != nothing {
		return f
	}
	if end := skip(s, start, wordPart); looksRandom(s[start:end], 12) && at(s, end).char != '.' {
		return secret(start, skipAny(s, end, "="))
	}
	return finding{}
}

// base64Segments takes a value in base64 whose padding or plus shows it to be one, although slashes may cut it up.
func base64Segments(s string, start int) finding {
	if first := skip(s, start, lower|dash); first-start > 2 && at(s, first).char == '/' { // a collection's name
		return finding{}
	}
	end, layers, isMarked := start, layersAt(s, start), false
	var seen class
	for c := at(s, end).under(layers); end < start+recordBytes/2 && (c.is(wordPart) || c.in("+/")); c = at(s, end).under(layers) {
		end, seen, isMarked = c.end, seen|classes[c.char], isMarked || c.char == '+'
	}
	if padded := past(s, end, "="); padded > end && !is(s, padded, wordPart) {
		end, isMarked = padded, true
	}
	if !isMarked || seen&letter != letter || end-start < leastGenerated || !looksRandom(s[start:end], leastKeyBytes) {
		return finding{}
	}
	return secret(start, end)
}

// isRoot reports the part of an API's path that no id follows directly.
func isRoot(word string) bool {
	return word == "api" || len(word) == 2 && word[0] == 'v' && is(word, 1, digit)
}

// isDashedKey reports short generated groups, as in a licence key. In a slug or a model's name, letters and digits seldom alternate.
func isDashedKey(word string) bool {
	groups, mixed, changes, isEven := 0, 0, 0, true
	for group := range strings.SplitSeq(word, "-") {
		earlier := changes
		for i := 1; i < len(group); i++ {
			if is(group, i, digit) != is(group, i-1, digit) {
				changes++
			}
		}
		if groups++; changes > earlier {
			mixed++
		}
		isEven = isEven && len(group) == strings.IndexByte(word, '-')
	}
	return groups >= 3 && (changes*5 >= len(word) || isEven && mixed >= 2)
}

func inURL(s string, i int) bool {
	lead := s[max(0, i-recordBytes):i]
	return strings.Contains(lead[strings.LastIndexAny(lead, " \"\n")+1:], "http")
}

// isSecretSegment judges a generated segment of a path. The id of a resource follows the
// name of its collection. A key follows a telling name or the API's root, or leads to an MCP endpoint.
func (sc *scanner) isSecretSegment(word span, isUUID bool) bool {
	s, text, label := sc.s, sc.text(word), sc.text(sc.label)
	isCollection := len(label) > 2 && label[len(label)-1] == 's' || label == "d" || namesAnID(label)
	if sc.name.within(2*sentenceBytes, word.start) && !strings.ContainsAny(s[min(sc.name.end, word.start):word.start], ` "`) {
		if sc.label.end == sc.name.end && !isUUID || !isCollection || sc.label.end == sc.name.end && sc.name.sense != maybeKey {
			return true
		}
	}
	_, inPath := follows(s, sc.label.start, "/.:")
	// Outside an address, base64 with slashes in it is a request's id or a checksum.
	if isCollection || !inPath || len(text) < leastGenerated && !isDashedKey(text) || at(s, word.end).in("=+") && !inURL(s, word.start) {
		return false
	}
	isMixed := strings.ContainsFunc(text, unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower)
	return spells(s, word.end, "/mcp") > 0 || spells(s, word.end, "/sse") > 0 || !isUUID && (isRoot(label) || isMixed && at(s, word.end).char != '.')
}
