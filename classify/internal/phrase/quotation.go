package phrase

import (
	"net/http"
	"strconv"
	"strings"
)

// isReported tells a quoted error, which is evidence, from a quoted value, which the caller chose.
func isReported(s string, l lexeme, afterReportingWord bool) bool {
	start, end := l.inside(s)
	// These are parts of the protocol, which no caller chose.
	if name := s[start:end]; name == "jsonrpc" || name == "_meta" || strings.HasPrefix(name, "tools[") {
		return true
	}
	if !IsSentence(s[start:end]) {
		return afterReportingWord && strings.Contains(s[start:end], "_")
	}
	isArgument := l.start > 0 && s[l.start-1] == '(' || l.start > 2 && s[l.start-2:l.start] == ", " && strings.HasPrefix(s[l.end:], ")")
	before := s[:l.start]
	isContent := strings.HasSuffix(before, "text=") || strings.HasSuffix(before, "content=")   // in the repr of a tool's result
	isWindow := strings.HasSuffix(before, "limit ") && strings.Contains(s[start:end], " per ") // a limit's name, such as 'Reads per minute'
	return afterReportingWord && !followsCallersMessage(before) || isArgument || isContent || isWindow || followsCode(before) || followsLabel(before) || startsWithStatus(s[start:end], before) || l.start == 0 && l.end == len(s)
}

// followsCallersMessage reports text such as "could not send the message", where the message is not the error's.
func followsCallersMessage(before string) bool {
	rest, _ := wordBefore(before)
	_, verb := wordBefore(strings.TrimSuffix(rest, "the "))
	return isOneOf(verb, "send", "sending", "post", "posting", "deliver", "publish", "edit", "delete", "find", "translate", "save", "commit")
}

// IsSentence reports text of more than one word, in a script with or without spaces.
func IsSentence(s string) bool {
	const leastIdeographs = 5
	ideographs := 0
	for _, r := range s {
		if isUnspaced(r) {
			ideographs++
		}
		if r == ' ' || ideographs == leastIdeographs {
			return true
		}
	}
	return false
}

// followsCode reports the start of Python's way to print an exception: (1226, "...
func followsCode(before string) bool {
	number, ok := strings.CutSuffix(before, ", ")
	opening := strings.TrimRight(number, "-0123456789")
	return ok && len(opening) < len(number) && strings.HasSuffix(opening, "(")
}

func quotedClass(s string, l lexeme) symbol {
	start, end := l.inside(s)
	value := s[start:end]
	if value == "<" || strings.HasPrefix(value, "<!") || strings.HasPrefix(value, "text/html") {
		return classMarkup
	}
	if inner := next(value, 0); inner.end-inner.start == len(value) && isVariable(value, inner.shape) {
		return classVariable
	}
	return classQuoted
}

// followsLabel reports what introduces an error's own words: a status or a code in capitals that opens
// the text, as in 422 "..." and ['NO_ROOM', '...'], or the opening of an Erlang binary.
func followsLabel(before string) bool {
	const longestLabel = 48
	if strings.HasSuffix(before, "<<") {
		return true
	}
	label := strings.Trim(before, `[('": ,`)
	return len(label) >= len("400") && len(label) <= longestLabel && strings.Trim(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}

// startsWithStatus reports a status line that is said to be a response, as in: resulted in a `403 Forbidden` response.
func startsWithStatus(quotation, before string) bool {
	digits, reason, _ := strings.Cut(quotation, " ")
	if len(digits) != len("400") || !strings.HasSuffix(before, " a ") {
		return false
	}
	status, _ := strconv.Atoi(digits)
	return IsFailingStatus(status) && reason == http.StatusText(status)
}
