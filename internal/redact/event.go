package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/classify"
)

// plainMembers of an event say where and when a call was made.
var plainMembers = []string{
	"id", "time", "trace_id", "span_id", "duration_ms", "gateway", "environment", "server", "version", "tool", "method",
	"tenant", "client", "user", "http_method", "http_status", "credential_sent",
}

const outlineMember = "outline"

// BadEvent returns what may be kept of an item that was refused, as one line of JSON.
//
// An event keeps what would have been stored of a good one, and the names of its other members.
// So it is refused again for the same fault, and gets the same verdict once that is accepted.
// Of anything else, the members that can be read go inside {"outline": …}, which never counts as a call.
func (r *Redactor) BadEvent(item []byte) []byte {
	members := readableMembers(item)
	if inner := members[outlineMember]; len(members) == 1 && inner != nil { // a letter that was replayed
		members, item = readableMembers(inner), nil
	}
	kept := map[string]any{}
	for name, raw := range members {
		kept[Text(name)] = r.member(name, gjson.ParseBytes(raw))
	}
	if !json.Valid(item) || !isEvent(members) {
		return marshal(map[string]any{outlineMember: kept})
	}
	keepEvidence(kept, gjson.ParseBytes(item))
	return marshal(kept)
}

// readableMembers stops where the JSON breaks. Past that point, a value cannot be told from a name.
func readableMembers(item []byte) map[string]json.RawMessage {
	members := map[string]json.RawMessage{}
	decoder := json.NewDecoder(bytes.NewReader(item))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return members
	}
	for {
		token, _ := decoder.Token()
		name, isName := token.(string)
		var value json.RawMessage
		if !isName || decoder.Decode(&value) != nil {
			return members
		}
		members[name] = value
	}
}

func marshal(object map[string]any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object) // Strings and parsed JSON always encode.
	return line.Bytes()
}

// isEvent tells an event from a line of an access log, which would be misread without its other values.
func isEvent(members map[string]json.RawMessage) bool {
	has := func(name string) bool { return members[name] != nil }
	return has("response") || has("http_status") || has("error") && !slices.ContainsFunc([]string{"audit_id", "msg", "http.status", "mcp.method.name", "src.addr"}, has)
}

func (r *Redactor) member(name string, value gjson.Result) any {
	switch {
	case value.Type == gjson.Null || value.Type == gjson.String && strings.TrimSpace(value.Str) == "":
		return value.Value()
	case name == "arguments":
		return nil // Anything in their place would be taken for them.
	case value.IsObject():
		return struct{}{}
	case value.IsArray():
		return []any{}
	case name == "session_id":
		return r.pseudonym(value.String(), credential)
	case name == "credential":
		return r.Credential(value.String())
	case !slices.Contains(plainMembers, name):
		return mark
	case value.Type == gjson.String:
		return r.Name(value.Str)
	}
	return json.RawMessage(value.Raw)
}

// keepEvidence puts back as much of the headers, the response and the error as a verdict needs.
func keepEvidence(kept map[string]any, event gjson.Result) {
	body := func(name string) string {
		if value := event.Get(name); value.Type != gjson.False {
			return value.String()
		}
		return ""
	}
	whole := classify.Evidence{Response: body("response"), Error: body("error"), HTTPStatus: int(event.Get("http_status").Int()), Headers: map[string]string{}}
	for name, value := range event.Get("headers").Map() {
		whole.Headers[name] = value.String()
	}
	essential := Evidence(whole)
	for name, text := range map[string]string{"response": essential.Response, "error": essential.Error} {
		if kept[name] != nil {
			kept[name] = text
		}
	}
	if event.Get("headers").IsObject() {
		kept["headers"] = essential.Headers
	}
}
