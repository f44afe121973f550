package emitter

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// readOutcome does not trust a span's status alone: most emitters leave it unset, or OK, for some failures.
func (r *Reader) readOutcome(report *Report) {
	e := &report.Evidence
	refused := r.readCodes(e)
	flagged := r.saysFailure(succeeded, r.get(succeeded)) || r.saysFailure(failed, r.get(failed)) || r.saysFailure(outcome, r.get(outcome))
	affirmed := !flagged && (r.at[succeeded] != 0 || r.at[failed] != 0 || r.senseOf(r.get(outcome))&saysSuccess != 0)
	e.Failed = refused || flagged || e.ErrorType != "" || r.get(errorText) != "" || r.isMarkedFailed(affirmed)

	response, whole := r.get(result), false
	if response != "" {
		response = asResponse(response)
		whole = isWhole(response)
	}
	returned := whole && !classify.Evidence{Response: response}.Succeeded()
	if e.Failed = e.Failed || returned; whole || e.Failed {
		e.Response = response
	}
	if e.Failed {
		r.readCause(report)
	} else if r.role == asAgent && !whole && len(response) <= classify.MaxMessageBytes {
		report.Output = cmp.Or(gjson.Get(response, "text").Str, gjson.Get(response, "0.text").Str, response)
	}

	understood := r.get(outcome) == "" || flagged || affirmed
	if truth := cmp.Or(r.get(succeeded), r.get(failed)); truth != "" {
		_, understood = truthOf(truth)
	}
	switch {
	case whole, r.sight == shown && understood:
	case r.sight == hidden, !understood:
		report.Traits |= observation.Blind
	case !strings.HasSuffix(r.from(failed).name, "is.error"):
		report.Traits |= observation.Unproven
	}
	// A server's own span has no transport to blame, so what it marks without an exception is a result.
	marked := report.Role == observation.Server && r.record.Status == record.Error && e.ErrorType == ""
	if report.Method == ToolsCall && !refused && (returned || flagged || marked || strings.Contains(e.ErrorType, "ool") || strings.Contains(e.ErrorType, "TOOL")) {
		report.Traits |= observation.ToolError
	}
}

// readCodes returns whether the transport or the protocol reported a failure.
func (r *Reader) readCodes(e *classify.Evidence) (refused bool) {
	e.HTTPStatus, e.HTTPMethod, e.ErrorType = r.httpStatus(), r.get(httpMethod), r.get(errorType)
	if text := r.get(rpcCode); text != "" {
		if code, err := strconv.Atoi(text); err == nil {
			e.RPCCode = new(code)
			// Zero is a real code, but also what some put on every success, as they do 200.
			refused = code != 0 && code/100 != 2
		} else if r.senseOf(text) != saysSuccess {
			e.ErrorType = cmp.Or(e.ErrorType, text)
		}
	}
	return refused || !classify.Evidence{HTTPStatus: e.HTTPStatus}.Succeeded()
}

func (r *Reader) httpStatus() int {
	text := r.get(httpStatus)
	if len(text) < 3 || len(text) > 3 && text[3] >= '0' && text[3] <= '9' {
		return 0
	}
	code, _ := strconv.Atoi(text[:3]) // It may go on, as in "429 Too Many Requests".
	return max(code, 0)
}

// isMarkedFailed looks at the signs that a stated success outweighs.
func (r *Reader) isMarkedFailed(affirmed bool) bool {
	threw := r.at[exception] != 0 || r.at[exceptionType] != 0
	if r.record.Kind != record.Line {
		return r.record.Status == record.Error || threw && !affirmed && r.record.Status != record.OK && r.profile == nil
	}
	if affirmed || r.profile != nil && r.sight != unstated {
		return false
	}
	return threw || r.level() == record.Error || r.senseOf(strings.Replace(r.name, r.get(tool), "", 1))&(saysFailure|saysSuccess) == saysFailure
}

func (r *Reader) readCause(report *Report) {
	e := &report.Evidence
	e.ErrorType, e.Error = cmp.Or(e.ErrorType, r.get(exceptionType)), r.get(errorText)
	if !r.isOverridden(errorText) {
		if r.record.Kind != record.Line {
			e.Error = joinTexts(r.message, e.Error)
		}
		e.Error = joinTexts(e.Error, r.get(exception))
		if e.Error == "" && e.Response == "" {
			e.Error = r.explanation(e)
		}
	}
	if e.ErrorType == "" && !r.isOverridden(errorType) && r.saysFailure(outcome, r.get(outcome)) {
		e.ErrorType = r.get(outcome)
	}
	// Some record a result's content as the message.
	if strings.HasPrefix(e.Error, "[") && gjson.Get(e.Error, "0.type").Exists() && gjson.Valid(e.Error) {
		e.Response, e.Error = `{"isError":true,"content":`+e.Error+`}`, ""
	}
	e.InSession, e.Headers = report.Session != "", r.headers()
	for _, f := range r.fields[r.own:r.ownEnd] {
		if !strings.HasSuffix(f.key.name, "credential.sent") {
			continue
		}
		if sent, ok := truthOf(f.value); ok {
			e.CredentialSent = new(sent)
		}
	}
}

// explanation finds a failure's text under the keys that a success may have too.
func (r *Reader) explanation(e *classify.Evidence) string {
	if r.get(reason) != "" || r.record.Kind != record.Line {
		return r.get(reason)
	}
	text := r.message
	for _, f := range r.fields[r.own:r.ownEnd] {
		if f.key.name == "message" && f.key != r.from(message) && r.from(message).name != record.TextKey {
			text = cmp.Or(f.value, text)
		}
	}
	// Often it is the same for every call.
	if said := r.senseOf(text); said&saysFailure != 0 || said&(saysSuccess|saysCall) == 0 && (r.tellsOfTrouble() || e.HTTPStatus == 0) {
		return text
	}
	return ""
}

// readEvidence reads a record that is no hop. It returns false if that tells of no trouble.
func (r *Reader) readEvidence(report *Report) bool {
	r.readOutcome(report)
	report.Role, report.Traits, report.Method = observation.Detail, 0, ""
	e := &report.Evidence
	if r.record.Kind == record.Line {
		e.Failed, e.Error = true, joinTexts(r.message, joinTexts(r.get(errorText), r.get(exception)))
		e.ErrorType = cmp.Or(e.ErrorType, r.get(exceptionType))
	} else if r.profile == nil {
		// Its method is not the MCP endpoint's, whose 404 and 405 mean other
		// things. Beside a status, a message is only some SDK's label for it.
		if e.HTTPMethod = ""; e.HTTPStatus >= 400 {
			e.Error = ""
		}
	}
	return e.Failed
}

// headers collects the response's headers. Of the request's, only those marked as present are of use.
func (r *Reader) headers() (headers map[string]string) {
	for _, f := range r.fields[r.own:r.ownEnd] {
		name, ok := strings.CutPrefix(f.key.written, "http.response.header.")
		if !ok && f.value == `["present"]` {
			name, ok = strings.CutPrefix(f.key.written, "http.request.header.")
		}
		if strings.HasSuffix(f.key.name, "retry.after") {
			name, ok = "retry-after", true
		}
		if ok && f.value != "" {
			if headers == nil {
				headers = map[string]string{}
			}
			headers[strings.ReplaceAll(name, "_", "-")] = HeaderValue(f.value)
		}
	}
	return headers
}

// HeaderValue flattens a header that was recorded as a JSON array of values.
func HeaderValue(value string) string {
	if !strings.HasPrefix(value, "[") {
		return value
	}
	var values []string
	for _, item := range gjson.Parse(value).Array() {
		values = append(values, item.String())
	}
	return strings.Join(values, ", ")
}

// printedResult matches a result as Python prints the SDK's object.
var printedResult = regexp.MustCompile(`(?s)content=\[(?:\w+\(type='text', text=('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"))?.*\bis_?[eE]rror=(True|False)`)

// asResponse turns the ways of recording an answer into one that the classifier reads.
func asResponse(text string) string {
	if strings.HasPrefix(text, "{'") {
		if object, ok := record.Object(text); ok {
			text = object
		}
	} else if strings.Contains(text, "rror=") {
		if m := printedResult.FindStringSubmatch(text); m != nil {
			object, _ := record.Object(`{'isError':` + m[2] + `,'content':[{'type':'text','text':` + cmp.Or(m[1], "''") + `}]}`)
			return object
		}
	}
	if code := gjson.Get(text, "code").Int(); code <= -32000 && code >= -32768 && gjson.Get(text, "message").Exists() {
		return `{"jsonrpc":"2.0","error":` + text + `}`
	}
	return text
}

// isWhole reports whether text is a tool's result or a JSON-RPC response, and enough of it to tell how
// the call ended. Anything else, be it a tool's own data or a piece of a stream, proves nothing.
func isWhole(text string) bool {
	if !strings.HasPrefix(text, "{") {
		for line := range strings.Lines(text) {
			if data, ok := strings.CutPrefix(line, "data:"); ok && strings.Contains(data, `"jsonrpc"`) && isWhole(strings.TrimSpace(data)) {
				return true
			}
		}
		return strings.Contains(text, "rror=") && printedResult.MatchString(text)
	}
	if strings.HasPrefix(text, "{'") {
		text, _ = record.Object(text)
	}
	has := func(path string) bool { return gjson.Get(text, path).Exists() }
	switch {
	case has("isError"), has("is_error"), has("result.isError"), has("jsonrpc") && has("error"):
		return true
	case has("content.0.type"), has("result.content.0.type"), has("jsonrpc") && has("result"), has("task.taskId"), has("taskId") && has("status"):
		return gjson.Valid(text)
	}
	return false
}
