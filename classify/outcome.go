package classify

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An outcome is what a response says of itself by its form, whatever its words.
type outcome uint8

const (
	outcomeData      outcome = iota // no sign either way
	outcomeErrorLike                // an error, unless a status says that all went well
	outcomeSuccess
	outcomeFailure
)

// readOutcome judges a response. Of a stream or a batch, it returns the message that failed.
func readOutcome(response string) (message string, o outcome) {
	response = strings.TrimSpace(response)
	switch {
	case response == "":
		return "", outcomeData
	case response[0] == '{':
		return response, objectOutcome(gjson.Parse(response), 0)
	case response[0] == '[':
		return arrayOutcome(response)
	case isEventStream(response):
		return streamOutcome(response)
	case response[0] == '<' && htmlStart(response[:min(len(response), 256)]) >= 0, isComplaint(response):
		return response, outcomeFailure
	}
	return response, outcomeErrorLike
}

func arrayOutcome(response string) (string, outcome) {
	items := gjson.Parse(response)
	first := items.Get("0")
	if !first.Get("jsonrpc").Exists() {
		if first.IsObject() && objectOutcome(first, 1) != outcomeData || isComplaint(first.Get("text").Str) {
			return response, outcomeErrorLike // it may as well be a list of logged errors
		}
		if !isJSON(response) {
			return response, outcomeErrorLike // text such as "[Errno 2] ..."
		}
		return response, outcomeData
	}
	for _, message := range items.ForEach {
		if objectOutcome(message, 0) == outcomeFailure {
			return message.Raw, outcomeFailure
		}
	}
	return response, outcomeSuccess
}

func isEventStream(s string) bool {
	switch field, _, _ := strings.Cut(s[:min(len(s), len("retry:"))], ":"); field {
	case "event", "data", "id", "retry", "":
		return strings.Contains(s, "data: {") || strings.Contains(s, "data:{") || field == "event" && strings.Contains(s, "\ndata:")
	}
	return false
}

func streamOutcome(stream string) (string, outcome) {
	var name string
	var data []string
	failed := func() (string, bool) {
		message := strings.Join(data, "\n")
		return message, name == "error" || strings.HasPrefix(message, "{") && objectOutcome(gjson.Parse(message), 0) == outcomeFailure
	}
	for line := range strings.Lines(stream) {
		field, value, _ := strings.Cut(line, ":")
		switch {
		case field == "event":
			name = strings.TrimSpace(value)
		case field == "data":
			data = append(data, strings.TrimSpace(value))
		case strings.TrimSpace(line) == "":
			if message, ok := failed(); ok {
				return message, outcomeFailure
			}
			name, data = "", data[:0]
		}
	}
	if message, ok := failed(); ok {
		return message, outcomeFailure
	}
	return stream, outcomeSuccess
}

// marks are the members of an object that bear on its outcome.
type marks struct {
	result, content, structured      gjson.Result
	rpc, flagged, task               bool
	denied, affirmed                 bool // "success": false, or true
	hasError, hasStatus, hasWording  bool
	hasData, statusFailed, hasOthers bool
	refused, complains, hasID        bool
}

func readMarks(object gjson.Result) (m marks) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "jsonrpc":
			m.rpc = true
		case "result":
			m.result, m.hasData = value, m.hasData || isFilled(value)
		case "content":
			m.content, m.hasOthers = value, true
		case "structuredContent", "structured_content":
			m.structured = value
		case "isError", "is_error":
			m.flagged = value.Bool()
			m.affirmed = !m.flagged
		case "resultType", "result_type":
			m.flagged = m.flagged || value.Str == "input_required"
		case "taskId":
			m.task = true
		case "success", "ok", "successful":
			m.denied, m.affirmed = value.Type == gjson.False, value.Type == gjson.True
		case "error", "errors", "Error", "Errors", "errorCode", "error_code", "errcode", "errorMessage", "error_message", "errorMessages", "__type", "fault":
			m.hasError = m.hasError || isFilled(value)
		case "status", "statusCode", "status_code", "code":
			m.hasStatus = m.hasStatus || value.Num >= 400 && value.Num < 600 || isRPCCode(int(value.Num))
			m.statusFailed = m.statusFailed || isOneOf(value.Str, "error", "failed", "fail", "failure")
			m.refused = m.refused || isOneOf(value.Str, "rejected", "denied", "declined") || key.Str == "code" && isFilled(value) && !isSuccessCode(value)
		case "type", "object":
			m.statusFailed = m.statusFailed || value.Str == "error"
		case "message", "Message", "msg", "detail", "details", "error_description", "reason", "errorMsg", "errmsg", "mensaje", "mensagem":
			m.hasWording = m.hasWording || isFilled(value) && !isOneOf(value.Str, "ok", "success")
			m.complains = m.complains || isComplaint(value.Str)
		case "text":
			m.complains, m.hasOthers = m.complains || isComplaint(value.Str), true
		case "data":
			m.hasData = m.hasData || holdsData(value)
		case "id":
			m.hasID = true // a record, such as a job that failed, and not the call's own error
		case "title", "name", "requestId", "request_id", "timestamp", "path", "instance", "meta", "extensions", "documentation_url", "retryAfter", "retry_after":
		default:
			m.hasOthers = true
		}
	}
	return m
}

// isJSON refuses absurd nesting, on which gjson.Valid would recurse without bound.
func isJSON(s string) bool { return json.Valid([]byte(s)) }

func isOneOf(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(s, word) })
}

func isSuccessCode(code gjson.Result) bool {
	return code.Int() >= 200 && code.Int() < 300 || isOneOf(code.Str, "ok", "success")
}

// isComplaint reports the openings that only an error has.
func isComplaint(s string) bool {
	_, found := cutAnyPrefix(s, []string{"Error: ", "Error executing ", "Error calling ", "Failed to ", "MCP error "})
	return found
}

func isFilled(value gjson.Result) bool {
	if value.Type == gjson.JSON {
		return strings.Trim(value.Raw, "[]{} \r\n\t") != ""
	}
	return value.Type == gjson.True || value.Num != 0 || value.Str != "" && value.Str != "0"
}

// holdsData is false for GraphQL's {"data": {"field": null}}.
func holdsData(value gjson.Result) bool {
	for _, member := range value.ForEach {
		if member.Type != gjson.Null {
			return true
		}
	}
	return false
}

// objectOutcome judges a JSON-RPC message, a tool result or an API's body.
// Above depth 0 the object is a tool's output, which may well describe an error without being one.
func objectOutcome(object gjson.Result, depth int) outcome {
	m := readMarks(object)
	switch {
	case m.flagged, m.task && m.statusFailed, m.rpc && m.hasError:
		return outcomeFailure
	case m.content.IsArray() && depth == 0:
		return resultOutcome(m)
	case m.denied:
		if depth == 0 || m.hasError || m.hasWording && !m.hasOthers {
			return outcomeFailure
		}
		return outcomeData
	case m.result.Exists() && !m.hasError && depth == 0:
		return mcpResultOutcome(m.result)
	case m.affirmed:
		return outcomeSuccess
	case m.hasError && !m.hasData && (depth == 0 || !m.hasID && (!m.hasOthers || m.statusFailed)):
		return outcomeFailure
	case (m.hasStatus || m.statusFailed) && m.hasWording && !m.hasOthers && (depth == 0 || !m.hasID):
		return outcomeFailure
	case m.complains && !m.hasData && depth == 0:
		return outcomeFailure
	case m.hasStatus, m.statusFailed, m.refused, m.hasError, m.hasWording && !m.hasData:
		return outcomeErrorLike
	case depth == 0 && !isJSON(object.Raw):
		return outcomeErrorLike // a repr, perhaps
	}
	return outcomeData
}

func mcpResultOutcome(result gjson.Result) outcome {
	if isComplaint(result.Str) {
		return outcomeFailure
	}
	m := readMarks(result)
	if m.flagged || m.task && (m.statusFailed || m.result.Get("isError").Bool()) || result.Get("task.status").Str == "failed" {
		return outcomeFailure
	}
	if !m.content.Exists() && !m.task && result.IsObject() && objectOutcome(result, 1) == outcomeFailure {
		return outcomeFailure
	}
	return resultOutcome(m)
}

// resultOutcome finds the servers that return an API's error envelope, or one line of complaint, and forget isError.
func resultOutcome(m marks) outcome {
	body := m.structured
	if !body.IsObject() {
		text := m.content.Get("0.text").Str
		if !m.affirmed && isComplaint(text) && len(text) <= MaxMessageBytes && !strings.Contains(text, "\n") {
			return outcomeFailure
		}
		if !strings.HasPrefix(text, "{") {
			return outcomeSuccess
		}
		body = gjson.Parse(text)
	}
	if objectOutcome(body, 1) == outcomeFailure {
		return outcomeFailure
	}
	return outcomeSuccess
}
