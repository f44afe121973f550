package emitter

import (
	"regexp"
	"strings"

	"github.com/mcp-faultline/faultline/ingest/record"
)

// ToolsCall is the MCP method that runs a tool.
const ToolsCall = "tools/call"

// What values mean, as patterns on their folded form.
var (
	callWords    = regexp.MustCompile(`(^|\.)(tools?\.(call|invoke|invocation|exec|execute|execution|use|run|result)|(call|calling|invoke|invoking|execute|executing|run|running)\.(mcp\.)?tool|mcp\.(call|invoke|tool)|calltool|toolcall)(\.|$)`)
	notCallWords = regexp.MustCompile(`(^|\.)(list|listing|lookup|register\w*|discover\w*|load|loaded|added|removed|definitions?|decision|approval|select\w*|merged)(\.|$)`)
	failureWords = regexp.MustCompile(`(^|\.)(bad|err|errors?|errored|fail\w*|den(y|ied)|timeout|timed\.out|reject\w*|block\w*|refused|exception|cancel\w*|abort\w*|` +
		`(rate)?limit\w*|throttl\w*|unauth\w*|forbidden|invalid|not\.(found|ok|allowed)|unavailable|exceeded|exhausted|crash\w*|fatal|critical|panic|unsuccessful|ko|false)(\.|$)`)
	successWords = regexp.MustCompile(`(^|\.)(ok|okay|good|success\w*|succeeded|complete|completed|done|finished|allow|allowed|pass|passed|true|unset|returned|executed|no\.error)(\.|$)`)
	startWords   = regexp.MustCompile(`(^|\.)(start|started|starting|begin|pending|received|calling|invoking|executing|running|forwarding|routing|retrying|in\.progress)(\.|$)`)
)

// maxWordsBytes is how much of a value is searched for words.
const maxWordsBytes = 160

// A sense is what a short text says.
type sense uint8

const (
	saysCall sense = 1 << iota
	saysNoCall
	saysFailure
	saysSuccess
	saysStart
	saysMCP
)

// senseOf remembers its answers, since names and outcomes repeat.
func (r *Reader) senseOf(text string) sense {
	if text == "" {
		return 0
	}
	text = text[:min(len(text), maxWordsBytes)]
	s, known := r.senses[text]
	if known {
		return s
	}
	folded := record.Fold(text)
	for said, words := range map[sense]*regexp.Regexp{saysCall: callWords, saysNoCall: notCallWords, saysFailure: failureWords, saysSuccess: successWords, saysStart: startWords} {
		if words.MatchString(folded) {
			s |= said
		}
	}
	if folded == "no.error" {
		s = saysSuccess
	}
	if strings.Contains(folded, "mcp") {
		s |= saysMCP
	}
	if len(r.senses) >= maxRemembered {
		clear(r.senses)
	}
	r.senses[strings.Clone(text)] = s
	return s
}

// mentionsTools spares most names the search for words.
func mentionsTools(text string) bool {
	return strings.Contains(text, "ool") || strings.Contains(text, "mcp") || strings.Contains(text, "MCP") || strings.Contains(text, "OOL")
}

// isBlank reports whether a value is one of the ways to write that there is none.
func isBlank(value string) bool {
	switch value {
	case "", "-", "null", "NULL", "None", "none", "nil", "<nil>", "undefined", "{}", "[]", "N/A", "n/a":
		return true
	}
	return false
}

func truthOf(value string) (truth, ok bool) {
	switch strings.ToLower(value) {
	case "true", "t", "1", "1.0", "yes", "y":
		return true, true
	case "false", "f", "0", "0.0", "no", "n":
		return false, true
	}
	return false, false
}

// methodIn returns the MCP method that a value names beyond doubt.
func methodIn(value string) string {
	switch family, rest, _ := strings.Cut(value, "/"); family {
	case "tools", "prompts", "resources", "tasks", "notifications", "completion", "sampling", "elicitation":
		if rest != "" && !strings.ContainsAny(rest, " ?{") {
			return value
		}
	case "call_tool", "callTool", "CallTool", "CallToolRequest", "tools.call", "tools_call", "call_mcp_tool":
		return ToolsCall
	}
	return ""
}

func isHTTPMethod(value string) bool {
	switch value {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS":
		return true
	}
	return false
}

// isAddress tells an IP address, or a host with a port, from a name. No name ends in a dot and digits.
func isAddress(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	return host == "localhost" || strings.Contains(host, ":") || !strings.ContainsFunc(last, func(r rune) bool { return r < '0' || r > '9' })
}
