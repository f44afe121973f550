package phrase

import "strings"

// AppendMasked appends s with whatever varies between occurrences of one
// message (numbers, ids, paths, addresses, names, quoted values) replaced by a
// placeholder, and runs of white space by one space.
func (m *Matcher) AppendMasked(dst []byte, s string) []byte {
	copied, reported, previous := 0, false, ""
	for l := next(s, 0); l.kind != kindEnd; l = next(s, l.end) {
		mask := placeholder(s, l)
		if l.kind == kindWord && mask == "" {
			if end := nameEnd(s, l); end > 0 {
				mask, l.end = "<value>", end
			}
		}
		if l.kind == kindQuoted && isReported(s, l, reported) {
			l.end, _ = l.inside(s)
			continue
		}
		if l.kind != kindColon && l.kind != kindNumber {
			// Only a word before a quote matters, so the rest are spared the look-up.
			reported = quoteFollows(s, l.end) && m.reports(strings.Trim(s[l.start:l.end], `"'`))
		}
		if mask == "" {
			continue
		}
		// A list of values is one placeholder, however long it is.
		if between := s[copied:l.start]; mask != previous || strings.Trim(between, ", ") != "" {
			dst = append(appendSpaced(dst, between), mask...)
		}
		copied, previous = l.end, mask
	}
	return appendSpaced(dst, s[copied:])
}

func quoteFollows(s string, i int) bool {
	for ; i < len(s); i++ {
		if c := s[i]; c != ' ' && c != ':' && c != '=' && c != '-' && shapes[c] != digit {
			return c == '"' || c == '\'' || c == '`'
		}
	}
	return false
}

func (m *Matcher) reports(word string) bool {
	var buffer [maxWord]byte
	return m.words[string(appendFolded(buffer[:0], word))].reports
}

func placeholder(s string, l lexeme) string {
	switch l.kind {
	case kindNumber:
		if l.shape&^(digit|dot|hyphen) != 0 && !isDate(s[l.start:l.end]) && l.end-l.start > 10 {
			return "<id>"
		}
		return "<n>"
	case kindID:
		return "<id>"
	case kindPath:
		return "<path>"
	case kindURL:
		return "<url>"
	case kindQuoted:
		return "<value>"
	case kindWord:
		if l.shape&digit != 0 {
			return "<id>"
		}
		if l.shape&slash != 0 && !isFixedPair(s[l.start:l.end]) {
			return "<path>"
		}
		if isSpelledAsName(s, l, kinds) {
			return "<value>"
		}
	}
	return ""
}

// isFixedPair tells methods and media types from names such as owner/repository.
func isFixedPair(w string) bool {
	switch first, _, _ := strings.Cut(w, "/"); first {
	case "tools", "prompts", "resources", "tasks", "server", "text", "application", "i", "I", "and":
		return true
	}
	return false
}

func appendSpaced(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c > ' ' {
			dst = append(dst, c)
		} else if len(dst) > 0 && dst[len(dst)-1] != ' ' {
			dst = append(dst, ' ')
		}
	}
	return dst
}
