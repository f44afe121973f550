package classify

import (
	"regexp"
	"strings"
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
