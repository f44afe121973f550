package classify

import (
	"strconv"
	"strings"
)

// What SDKs put before an error's own words. Cutting it gives one problem one
// fingerprint at every hop, and keeps the tool's name out of the evidence.
var (
	plainPrefixes = []string{
		"Error: ", "McpError: ", "MCPError: ", "mcp.shared.exceptions.McpError: ", "mcp: ", "Request failed (remote): ",
		"Streamable HTTP error: Error POSTing to endpoint: ", "Error POSTing to endpoint: ", `calling "tools/call": `,
	}
	toolPrefixes = []string{"ToolError: ", "fastmcp.exceptions.ToolError: ", "Tool invocation failed: ", "Tool execution failed: "}
	// A tool's name and a colon follow these.
	namingPrefixes = []string{"Error executing tool ", "Error calling tool ", "An error occurred invoking '"}
	// A JSON-RPC code and a colon follow these.
	codePrefixes = []string{"MCP error ", "Mcp error: ", "MCP Error "}
)

func cutAnyPrefix(s string, prefixes []string) (string, bool) {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return s[len(prefix):], true
		}
	}
	return s, false
}

func (f *facts) cutPrefixes(s string) string {
	for {
		if rest, ok := cutAnyPrefix(s, plainPrefixes); ok {
			s = rest
		} else if rest, ok := cutAnyPrefix(s, toolPrefixes); ok {
			s, f.signals = rest, f.signals|signalToolResult
		} else if rest, ok := cutAnyPrefix(s, namingPrefixes); ok {
			name, after, found := strings.Cut(rest, ":")
			if !found || strings.Contains(name, " ") {
				return s
			}
			s, f.signals = strings.TrimSpace(after), f.signals|signalToolResult
		} else if rest, ok := cutAnyPrefix(s, codePrefixes); ok {
			after := strings.TrimLeft(rest, "-0123456789")
			code, err := strconv.Atoi(rest[:len(rest)-len(after)])
			if err != nil || code > 0 && code < 600 { // some SDKs put an HTTP status here
				return s
			}
			f.noteRPCCode(code)
			s = strings.TrimLeft(after, ": \r\n")
		} else if _, after, ok := cutEnvoyPrefix(s); ok {
			s, f.signals = after, f.signals|signalToolResult
		} else {
			return s
		}
	}
}

func cutEnvoyPrefix(s string) (before, after string, found bool) {
	if !strings.HasPrefix(s, "tool call failed: tool=") {
		return "", "", false
	}
	return strings.Cut(s, "isError=true: ")
}

// withoutNoise drops the lines that name code or echo input instead of stating a cause:
// stack frames and their source, links to manuals, and pydantic's copies of the arguments.
func (f *facts) withoutNoise(s string) string {
	var kept strings.Builder
	kept.Grow(len(s))
	var inTraceback, inPydantic bool
	for line := range strings.Lines(s) {
		text := strings.TrimLeft(strings.TrimSpace(line), "|+ ")
		indented := strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(line, " "), "|"), "  ") || line[0] == '\t' || line[0] == ' ' && !strings.Contains(line, "| ")
		switch {
		case strings.HasPrefix(text, "goroutine ") && strings.HasSuffix(text, "]:"), text == "stack backtrace:", text == "Require stack:":
			f.noteEnvelope("stack_trace")
			return kept.String()
		case strings.Contains(text, "Traceback (most recent call last)"):
			f.noteEnvelope("stack_trace")
			before, after, _ := strings.Cut(text, "Traceback (most recent call last)")
			kept.WriteString(strings.TrimSuffix(before, "Exception Group ") + strings.TrimPrefix(after, ":") + "\n")
			inTraceback = true
		case strings.HasPrefix(text, `File "`):
			inTraceback = true
		case inTraceback && (indented || text == "…"):
		case indented && (strings.HasPrefix(text, "at ") || strings.HasPrefix(text, "... ")):
			f.noteEnvelope("stack_trace")
		case isRemark(text):
		default:
			if inPydantic && !indented && text != "" && !strings.Contains(text, " ") {
				f.noteField(text)
				kept.WriteString("'" + text + "': ")
				continue
			}
			if strings.Contains(text, " validation error") && strings.Contains(text, " for ") {
				f.noteEnvelope("pydantic")
				inPydantic = true
			}
			if echo := strings.Index(line, " [type="); echo >= 0 {
				line = line[:echo] + "\n"
			}
			inTraceback = false
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func isRemark(line string) bool {
	_, found := cutAnyPrefix(line, []string{
		"For further information visit", "For more information check", "During handling of the above exception",
		"The above exception was the direct cause", "--- End of",
	})
	return found || strings.HasPrefix(line, "---") && strings.Trim(line, "-+ 0123456789") == ""
}

// noteRejectedPaths reads the TypeScript SDK's report on a tool's arguments, in which each line ends in " at " and a path.
func (f *facts) noteRejectedPaths(s string) {
	_, report, found := strings.Cut(s, "Invalid arguments for tool ")
	if !found {
		return
	}
	for line := range strings.Lines(report) {
		if words := strings.Fields(line); len(words) > 2 && words[len(words)-2] == "at" {
			f.noteField(indexBrackets.Replace(words[len(words)-1]))
		}
	}
}

var indexBrackets = strings.NewReplacer("[", ".", "]", "")
