package classify

import (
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
		return response, objectOutcome(gjson.Parse(response))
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
		if first.IsObject() && readMarks(first).outcome(1) != outcomeData || isComplaint(first.Get("text").Str) {
			return response, outcomeErrorLike // it may as well be a list of logged errors
		}
		if !isJSON(response) {
			return response, outcomeErrorLike // text such as "[Errno 2] ..."
		}
		return response, outcomeData
	}
	for _, message := range items.ForEach {
		if objectOutcome(message) == outcomeFailure {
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
		return message, name == "error" || strings.HasPrefix(message, "{") && objectOutcome(gjson.Parse(message)) == outcomeFailure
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

// objectOutcome judges a JSON-RPC message, a tool result or an API's body.
func objectOutcome(object gjson.Result) outcome {
	m := readMarks(object)
	switch o := m.outcome(0); {
	case o != outcomeData:
		return o
	case !isJSON(object.Raw):
		return outcomeErrorLike // a repr, perhaps
	case m.sole.IsObject() && !m.hasData:
		return wrappedOutcome(readMarks(m.sole))
	}
	return outcomeData
}

// outcome is what an object's own members say.
// Above depth 0 the object is a tool's output, which may well describe an error without being one.
func (m marks) outcome(depth int) outcome {
	switch {
	case m.flagged, m.task && m.statusFailed, m.rpc && m.hasError, m.statusFailed && m.content.IsArray():
		return outcomeFailure
	case m.content.IsArray() && depth == 0:
		return resultOutcome(m)
	case m.denied:
		if depth == 0 || m.hasError || m.hasWording && !m.hasOthers {
			return outcomeFailure
		}
		return outcomeData
	case m.hasCode && m.hasWording && !m.hasData && !m.affirmed && m.result.Exists() && depth == 0:
		return outcomeErrorLike // an API's envelope with an empty result
	case m.result.Exists() && !m.hasError && !m.hasStatus && !m.statusFailed && depth == 0:
		return mcpResultOutcome(m.result)
	case m.affirmed:
		return outcomeSuccess
	case m.hasError && !m.hasData && (depth == 0 || !m.hasID && (!m.hasOthers || m.statusFailed)):
		return outcomeFailure
	case (m.hasStatus || m.statusFailed) && m.hasWording && !m.hasOthers && (depth == 0 || !m.hasID):
		return outcomeFailure
	case m.hasStatus && m.hasWording && !m.hasData && !m.hasID && depth == 0:
		return outcomeFailure
	case m.complains && !m.hasData && depth == 0:
		return outcomeFailure
	case m.hasStatus, m.statusFailed, m.refused, m.hasError, m.hasWording && !m.hasData:
		return outcomeErrorLike
	}
	return outcomeData
}

// wrappedOutcome judges what an API put under one name, as in {"Response": {"Error": …}}.
// The name may as well be a record's, so it takes more than at the top.
func wrappedOutcome(m marks) outcome {
	if m.outcome(1) == outcomeFailure {
		return outcomeFailure
	}
	if m.hasCode && m.hasWording && !m.hasData && !m.hasID {
		return outcomeErrorLike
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
	if !m.content.Exists() && !m.task && result.IsObject() && m.outcome(1) == outcomeFailure {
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
	if readMarks(body).outcome(1) == outcomeFailure {
		return outcomeFailure
	}
	return outcomeSuccess
}
