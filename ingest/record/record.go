// Package record gives spans, log records, JSON and logfmt lines and CSV rows one form: keys and values.
package record

import (
	"strings"
	"unicode"
)

// A Record is a span or a line of a log. Its text may point into a request's
// buffer, so it is good only while that is read.
type Record struct {
	// Name is a span's name, or the event that a log record names.
	Name, Scope string
	Kind        Kind
	// HasParent is true of a span with a parent.
	HasParent bool
	// Status and Message are a span's status, or a log record's severity and text.
	Status  Status
	Message string
	// Fields holds a span's own attributes, then those of its events.
	Fields Fields
	// Resource may be nil. Records that share the pointer share its content.
	Resource *Fields
}

// Kind is OTLP's span kind, or Line.
type Kind int

// The kinds that readers tell apart.
const (
	Line   Kind = -1
	Server Kind = 2
	Client Kind = 3
)

// Status is OTLP's status code, or Warning.
type Status int

// The statuses. The zero value says nothing.
const (
	Warning Status = -1
	OK      Status = 1
	Error   Status = 2
)

// A Field is a key as it was written, with its value as text. A structured value is JSON, and null is empty.
type Field struct{ Key, Value string }

// Fields is a short list. Of two with one key, the first counts.
type Fields []Field

// MaxFields is eight times what the SDKs allow by default.
const MaxFields = 1024

// Add appends a field, if there is room.
func (f *Fields) Add(key, value string) {
	if key != "" && len(*f) < MaxFields {
		*f = append(*f, Field{key, value})
	}
}

// wrappers are what log stores put before a record's own keys.
var wrappers = []string{"json.payload.", "span.attributes.", "log.attributes.", "attributes.", "fields.", "properties.", "custom.dimensions."}

// Fold returns the one spelling of a key: mcp.tool_name, mcpToolName and "MCP Tool-Name" are all mcp.tool.name.
func Fold(key string) string {
	letters := []rune(strings.TrimPrefix(key, "_source."))
	folded := make([]rune, 0, len(letters)+4)
	for i, r := range letters {
		inWord := len(folded) > 0 && folded[len(folded)-1] != '.'
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			if inWord {
				folded = append(folded, '.')
			}
			continue
		}
		if inWord && unicode.IsUpper(r) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			folded = append(folded, '.')
		}
		folded = append(folded, unicode.ToLower(r))
	}
	name := strings.TrimSuffix(string(folded), ".")
	for range 2 {
		for _, wrapper := range wrappers {
			name = strings.TrimPrefix(name, wrapper)
		}
	}
	return name
}
