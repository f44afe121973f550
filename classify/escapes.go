package classify

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// terminalCodes matches control sequences and links. On its way to us the escape
// character is often spelled out by a repr, or dropped with other control characters.
var terminalCodes = regexp.MustCompile(`(?:\x1b|\\+(?:u001[bB]|u\{1b\}|x1[bB]|033|e))\[[0-9;:?]*[A-Za-z]` +
	`|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B|\x{fffd}?\[(?:[0-9]|[2349][0-9]|10[0-7]|0[0-9])(?:;[0-9]{1,3})*m(?:[0-9]*s?\]|:[0-9ms]*\])?`)

// withoutColours drops a terminal's codes, whose last letter would join the word after it.
func withoutColours(s string) string {
	if !mayHaveColours(s) {
		return s
	}
	return terminalCodes.ReplaceAllStringFunc(s, func(code string) string {
		if strings.HasSuffix(code, "]") { // a range such as rate(errors[5m])
			return code
		}
		return ""
	})
}

func mayHaveColours(s string) bool {
	if strings.IndexByte(s, 0x1b) >= 0 {
		return true
	}
	for {
		_, after, found := strings.Cut(s, "[")
		if !found {
			return false
		}
		if s = strings.TrimLeft(after, "0123456789;"); len(s) < len(after) && s != "" && (s[0] == 'm' || s[0] == 'K') {
			return true
		}
	}
}

// escapedText matches text outside ASCII that a repr spelled out: bytes as \xe5\x87\xba, or characters as \u51fa\u73b0.
var escapedText = regexp.MustCompile(`(?:\\+x[89a-f][0-9a-f]){2,}|(?:\\+u[1-9a-c][0-9a-f]{3}|\\+u0[3-9][0-9a-f]{2}){2,}`)

// withoutEscapedText writes such text as itself.
func withoutEscapedText(s string) string {
	if !strings.Contains(s, `\x`) && !strings.Contains(s, `\u`) {
		return s
	}
	return escapedText.ReplaceAllStringFunc(s, func(run string) string {
		escapes := strings.FieldsFunc(run, func(r rune) bool { return r == '\\' })
		text, err := strconv.Unquote(`"\` + strings.Join(escapes, `\`) + `"`)
		if err != nil || !utf8.ValidString(text) {
			return run
		}
		return text
	})
}

// withPlainSpaces replaces the spaces that do not break, which translations put between a number and its unit.
func withPlainSpaces(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u00a0", " "), "\u202f", " ")
}

// isPlain reports text that has nothing to undo, as most has not: printable ASCII, without a backslash or what may start a colour.
func isPlain(s string) bool {
	for i := range len(s) {
		if unusual[s[i]] && (s[i] != '[' || i+1 < len(s) && (isDigit(s[i+1]) || s[i+1] == ';')) {
			return false
		}
	}
	return true
}

var unusual = func() (is [256]bool) {
	for c := range is {
		is[c] = c < ' ' || c >= 0x7f || c == '\\' || c == '['
	}
	return is
}()
