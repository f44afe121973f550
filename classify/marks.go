package classify

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// marks are the members of an object that bear on its outcome.
type marks struct {
	result, content, structured      gjson.Result
	sole                             gjson.Result // the only member, if there is just one
	rpc, flagged, task               bool
	denied, affirmed                 bool // "success": false, or true
	hasError, hasStatus, hasWording  bool
	hasData, statusFailed, hasOthers bool
	refused, complains, hasID        bool
	hasCode                          bool // a vendor's own, and not its code for success
}

func readMarks(object gjson.Result) (m marks) {
	var buffer [maxKeyBytes]byte
	var isZero, informs, isEnvelope, isRefusal bool
	members := 0
	for key, value := range object.ForEach {
		if members++; members == 1 {
			m.sole = value
		} else {
			m.sole = gjson.Result{}
		}
		switch name := appendKey(buffer[:0], key.Str); string(name) {
		case "jsonrpc":
			m.rpc = true
		case "result":
			if m.result = value; value.Str == "error" { // "fail" may be what a check found
				m.statusFailed = true
			} else {
				m.hasData = m.hasData || isFilled(value)
			}
		case "content":
			m.content, m.hasOthers = value, true
		case "structuredcontent":
			m.structured = value
		case "iserror":
			m.flagged = value.Bool()
			m.affirmed = !m.flagged
		case "resulttype":
			m.flagged = m.flagged || value.Str == "input_required"
		case "taskid":
			m.task = true
		case "success", "ok", "successful":
			m.denied, m.affirmed = isOneOf(value.String(), "false"), isOneOf(value.String(), "true")
			isZero = value.String() == "0"
		case "error", "errors", "err", "errortype", "errorcode", "errcode", "errormessage", "errormessages", "fault", "erro", "errores", "erreur", "fehler":
			m.hasError = m.hasError || isFilled(value)
		case "status", "stat", "statuscode", "code", "retcode", "resultcode", "infocode":
			isEnvelope = true
			m.hasStatus = m.hasStatus || isFailingStatus(value.Float()) || isRPCCode(int(value.Int()))
			m.statusFailed = m.statusFailed || isOneOf(value.Str, "error", "failed", "fail", "failure")
			isRefusal = isRefusal || isRefusalCode(value.Str)
			m.refused = m.refused || isOneOf(value.Str, "rejected", "denied", "declined") || string(name) == "code" && isFailingCode(value)
			m.hasCode = m.hasCode || string(name) != "status" && isFailingCode(value)
		case "type", "object":
			m.statusFailed = m.statusFailed || value.Str == "error"
			m.hasError = m.hasError || key.Str == "__type" && isFilled(value) // AWS names its error so
		case "message", "msg", "detail", "details", "errordescription", "reason", "errormsg", "errmsg", "retmsg", "resultmsg", "statusmsg", "statusmessage", "mensaje", "mensagem":
			m.hasWording = m.hasWording || isFilled(value) && !isOneOf(value.Str, "ok", "success")
			m.complains = m.complains || isComplaint(value.Str)
		case "info", "information":
			informs, m.hasOthers = value.Str != "" && !isOneOf(value.Str, "ok", "success"), true
		case "name":
			m.refused = m.refused || strings.HasSuffix(value.Str, "Error") // a JavaScript exception, serialised
		case "response": // as an HTTP client's exception holds it
			m.hasStatus, m.hasOthers = m.hasStatus || isFailingStatus(value.Get("status").Float()), true
		case "text":
			m.complains, m.hasOthers = m.complains || isComplaint(value.Str), true
		case "data":
			m.hasData = m.hasData || holdsData(value)
		case "id":
			m.hasID = true // a record, such as a job that failed, and not the call's own error
		case "title", "requestid", "timestamp", "path", "instance", "meta", "extensions", "documentationurl", "retryafter":
		default:
			// Each vendor has its own: error_class, faultString.
			m.refused = m.refused || value.Str != "" && (bytes.HasPrefix(name, []byte("error")) || bytes.HasPrefix(name, []byte("fault")) ||
				bytes.HasPrefix(name, []byte("fail")) && bytes.Contains(name, []byte("reason")))
			m.hasOthers = true
		}
	}
	// A record has an "info" too, and a tally has "success": 0.
	m.hasWording = m.hasWording || informs && (isEnvelope || members == 1)
	m.denied = m.denied || isZero && m.hasWording && !m.hasOthers
	m.complains = m.complains || isRefusal && !m.hasID
	return m
}

// isJSON refuses absurd nesting, on which gjson.Valid would recurse without bound.
func isJSON(s string) bool { return json.Valid([]byte(s)) }

func isOneOf(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(s, word) })
}

// isFailingStatus also takes the five digits that some APIs make of a status and a cause, such as 40102.
func isFailingStatus(n float64) bool { return n >= 400 && n < 600 || n >= 40000 && n < 60000 }

func isFailingCode(code gjson.Result) bool {
	return isFilled(code) && code.Int()/100 != 2 && !isOneOf(code.Str, "ok", "success", "00", "0000")
}

// isRefusalCode reports a status that is said of a request, and never of a record.
func isRefusalCode(status string) bool {
	return isOneOf(status, "over_query_limit", "over_daily_limit", "request_denied", "invalid_request", "rate_limited", "quota_exceeded", "unauthorized")
}

var complaints = []string{"Error: ", "Error executing ", "Error calling ", "Failed to ", "MCP error ", "An error occurred", "Request failed", "错误：",
	"Tool execution failed", "Database error: ", "API error: ", "API Error: ", "Connection error: ", "Validation error: "}

var headings = []string{"Unexpected error", "HTTP error"}

// longestAttempt is how far into a text the colon after "Error fetching …" may be.
const longestAttempt = 120

// isComplaint reports the openings that only an error has.
func isComplaint(s string) bool {
	s = strings.TrimPrefix(s, "❌ ")
	if rest, found := cutAnyPrefix(s, complaints); found {
		reason, _, _ := strings.Cut(head(rest, len("false.")), ".")
		return !isOneOf(reason, "none", "null", "nil", "false", "0")
	}
	// These may as well be the subject of a sentence, as in "HTTP error codes have three digits".
	if rest, found := cutAnyPrefix(s, headings); found {
		next, _, _ := strings.Cut(strings.TrimPrefix(rest, " "), " ")
		next = strings.TrimRight(next, ":.,")
		return next == "" || !isLetter(next[0]) || strings.HasSuffix(next, "ing") && strings.Contains(rest, ": ") ||
			isOneOf(next, "occurred", "while", "during", "when", "in", "from", "on", "for", "with", "status")
	}
	// "Error fetching issues: …" is one, and "Error handling in Go: a guide" is not.
	rest, isError := strings.CutPrefix(head(s, longestAttempt), "Error ")
	verb, rest, _ := strings.Cut(rest, " ")
	return isError && strings.HasSuffix(verb, "ing") && strings.Contains(rest, ": ") &&
		!isOneOf(verb, "handling", "reporting", "logging", "tracking", "monitoring", "correcting", "budgeting", "tracing", "grouping", "wrapping", "mapping", "string")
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
