package emitter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A finding is what kind of thing a record is.
type finding uint8

const (
	unrelated finding = iota
	aCall
	// evidence may explain a call's failure.
	evidence
	notUnderstood
)

var spanName = &key{written: "$name"}

// supply gives a meaning a value, if it has none yet.
func (r *Reader) supply(m meaning, k *key, value string) {
	if value != "" && r.at[m] == 0 {
		r.at[m] = r.push(k, value)
	}
}

// readRequest takes what no key has given from a recorded JSON-RPC request, or from a span's name.
func (r *Reader) readRequest() {
	if text := r.get(request); strings.HasPrefix(text, "{") {
		k, sent := r.from(request), gjson.Get(text, "method").Str
		if r.supply(method, k, methodIn(sent)); sent == "initialize" || sent == "ping" {
			r.handshake = sent
		}
		if methodIn(r.get(method)) == ToolsCall {
			r.supply(tool, k, gjson.Get(text, "params.name").Str)
			r.supply(arguments, k, gjson.Get(text, "params.arguments").Raw)
		}
	}
	if r.at[method] != 0 && r.at[tool] != 0 || r.record.Kind == record.Line {
		return
	}
	first, rest, _ := strings.Cut(r.name, " ")
	if r.at[method] == 0 && methodIn(first) != "" {
		r.supply(method, spanName, methodIn(first))
		// With only its name to go by, it may be the inner half of a gateway's span.
		if r.hints&ofMCP == 0 && r.at[tool] == 0 {
			r.traits |= observation.Forwards
		}
	}
	switch first {
	case "initialize", "Initialize":
		r.handshake = "initialize"
	case "execute_tool", "tool_call":
		r.runsTool = true
		r.supply(tool, spanName, rest)
	case "call_tool", "mcp.tool", "mcp.call_tool", "mcp.tool.call":
		r.supply(tool, spanName, rest)
	default:
		// Further down a trace, such a name may be a step's, as in mcp.tool.validate.
		outermost := r.record.Kind == record.Server || !r.record.HasParent
		if name, ok := strings.CutPrefix(first, "mcp.tool."); ok && outermost && r.senseOf("tool."+name)&(saysCall|saysNoCall) == 0 {
			r.supply(tool, spanName, name)
		}
		if r.at[method] != 0 {
			_, rest, _ = strings.Cut(r.name, ToolsCall+" ")
			r.supply(tool, spanName, rest)
		}
	}
}

// recognise decides what the record is, and sets the emitter and the method.
func (r *Reader) recognise(report *Report) finding {
	report.Emitter, report.Method = General, r.get(method)
	if report.Method != ToolsCall {
		report.Method = cmp.Or(methodIn(report.Method), report.Method)
	}
	isLine := r.record.Kind == record.Line
	if report.Method == "" && r.hints&ofMCP != 0 && !r.isOverridden(method) {
		report.Method = r.handshake
	}
	switch {
	case r.role == passedOver:
		return notUnderstood
	case r.role == asEvidence:
		report.Emitter = r.profile.Name
		return evidence
	case r.profile != nil:
		report.Emitter = r.profile.Name
		if report.Method == "" && r.get(tool) != "" && !r.isOverridden(method) {
			report.Method = ToolsCall
		}
		if r.role == asAgent && !r.agentUsedMCP() {
			r.asTentative(report)
		}
		return aCall
	case report.Method != "" && !isLine:
		if r.from(method).meaning == method {
			report.Emitter = Conventional
		}
		return aCall
	case report.Method == "" && !r.namesToolCall(report):
		return r.whatElse()
	}
	if isLine {
		report.Traits |= observation.MayOmit
		return r.whatLine()
	}
	return aCall
}

// namesToolCall reports whether a record without a method is about running a tool.
func (r *Reader) namesToolCall(report *Report) bool {
	if r.at[tool] == 0 && r.hints&ofMCP == 0 && !r.runsTool && !mentionsTools(r.name) {
		return false
	}
	isLine := r.record.Kind == record.Line
	said := r.senseOf(strings.Replace(r.name, r.get(tool), "", 1))
	namesServer := r.at[server] != 0 || r.at[backend] != 0
	if r.runsTool || said&saysCall != 0 && (said&saysMCP != 0 || r.hints&ofMCP != 0 || namesServer) && !strings.Contains(r.name, " /") {
		r.supply(tool, r.from(subject), r.get(subject))
	}
	if r.at[tool] == 0 || said&saysNoCall != 0 && (!isLine || said&(saysCall|saysFailure) == 0 || r.hints&ofFailure == 0) {
		return false
	}
	// A request to a model may name the tool whose result it carries.
	if r.hints&ofModel != 0 && r.hints&ofAgent != 0 && !r.runsTool && r.name != "" && said&saysCall == 0 {
		return false
	}
	report.Method = ToolsCall
	byAgent := r.runsTool || r.hints&ofAgent != 0 || r.at[toolType] != 0 && !namesServer && r.hints&ofMCP == 0
	switch {
	case said&saysMCP != 0 || r.agentUsedMCP():
	case !byAgent && (isLine || r.record.Kind == record.Server && said&saysCall != 0 || r.senseOf(r.record.Scope)&saysMCP != 0 || r.senseOf(r.get(service))&saysMCP != 0):
	default:
		r.asTentative(report)
		byAgent = true
	}
	if byAgent && r.record.Kind != record.Server {
		r.role = asAgent
	}
	return true
}

// agentUsedMCP looks for a sign that the tool was not one of the agent's own.
func (r *Reader) agentUsedMCP() bool {
	if r.hints&ofMCP != 0 || r.get(server) != "" || r.get(backend) != "" || strings.HasPrefix(r.get(tool), "mcp_") || strings.Contains(r.get(tool), "_mcp_client_") || isWhole(r.get(result)) {
		return true
	}
	if r.get(toolType) == "extension" || strings.HasPrefix(r.message, "MCP ") {
		return true
	}
	// The type of the tool, of the span or of the error may say so.
	return slices.ContainsFunc(r.fields[r.own:r.ownEnd], func(f field) bool {
		return (f.key.meaning == toolType || strings.HasSuffix(f.key.name, ".type")) && r.senseOf(f.value)&saysMCP != 0
	})
}

// whatLine tells the line that ends a call from the others that a program writes about it.
func (r *Reader) whatLine() finding {
	said, verdict := r.senseOf(strings.Replace(r.name, r.get(tool), "", 1)), r.senseOf(r.get(outcome))
	stated := r.at[succeeded] != 0 || r.at[failed] != 0 || r.at[outcome] != 0 || r.at[httpStatus] != 0 || r.at[duration] != 0 || r.at[result] != 0 || r.at[rpcCode] != 0
	switch {
	case verdict&saysStart != 0 && verdict&(saysFailure|saysSuccess) == 0:
		return unrelated
	case stated:
		return aCall
	case r.inSpan() && r.tellsOfTrouble():
		return evidence // The span says how the call ended. The tool may have got over this.
	case said&saysStart != 0 && r.level() != record.Error && (said&saysFailure == 0 || strings.Contains(strings.ToLower(r.name), "retrying")):
		return unrelated
	case r.hints&ofFailure != 0 || r.at[errorType] != 0 || r.at[exception] != 0 || said&(saysFailure|saysSuccess) != 0 || r.level() == record.Error:
		return aCall
	case r.inSpan():
		return unrelated
	}
	return notUnderstood
}

// whatElse sorts the records that name no call.
func (r *Reader) whatElse() finding {
	code := r.httpStatus()
	if r.record.Kind == record.Line {
		switch posted := r.get(httpMethod) == "POST"; {
		case r.inSpan() && r.tellsOfTrouble():
			return evidence
		case r.hints&ofMCP != 0 && posted && code >= 400:
			return aCall
		case r.hints&ofMCP == 0 && posted && strings.HasSuffix(strings.TrimSuffix(r.get(path), "/"), "/mcp"):
			return notUnderstood
		}
	} else if r.record.Kind == record.Client && r.record.HasParent && (code >= 400 || r.record.Status == record.Error && (code != 0 || r.at[httpMethod] != 0)) {
		// A tool may have made this request. Often it is the only sign of an upstream 402 or 429.
		return evidence
	}
	if r.looksLikeCall() {
		return notUnderstood
	}
	return unrelated
}

func (r *Reader) looksLikeCall() bool {
	isLine := r.record.Kind == record.Line
	if !isLine && r.hints&(ofTool|ofMCP) == 0 && !mentionsTools(r.name) || r.hints&ofModel != 0 && !r.runsTool {
		return false
	}
	var said sense
	if mentionsTools(r.name) && (isLine || !strings.Contains(r.name, " /")) {
		said = r.senseOf(r.name)
	}
	if said&saysNoCall != 0 || isLine && r.inSpan() {
		return false
	}
	if said&saysCall != 0 || r.runsTool || strings.HasPrefix(r.name, "tool.") && r.record.Status == record.Error || r.hints&(ofTool|ofMCP) != 0 && (r.hints&ofFailure != 0 || r.at[outcome] != 0) || r.hints&ofTool != 0 && r.at[duration] != 0 {
		return true
	}
	for _, f := range r.fields[r.own:r.ownEnd] {
		if strings.Contains(f.value, `"`+ToolsCall+`"`) || f.key.meaning == result && isWhole(f.value) {
			return true
		}
	}
	return false
}

// failedAsACall catches a record that a new release has changed, so that no case of its profile fits any more.
func (r *Reader) failedAsACall() bool {
	failure := r.record.Kind != record.Line && r.record.Status == record.Error || r.saysFailure(succeeded, r.get(succeeded))
	return failure && r.hints&ofModel == 0 && (r.hints&ofTool != 0 || r.senseOf(r.name)&(saysCall|saysNoCall) == saysCall && !strings.Contains(r.name, " /"))
}

func (r *Reader) inSpan() bool { return r.record.HasParent || r.at[spanID] != 0 }

func (r *Reader) tellsOfTrouble() bool {
	level := r.level()
	return level == record.Error || level == record.Warning || level == 0 && r.record.Message != "" ||
		r.at[exception] != 0 || r.at[exceptionType] != 0 || r.at[errorType] != 0
}

// level is a line's severity.
func (r *Reader) level() record.Status {
	switch word := strings.ToLower(r.get(level)); {
	case word == "":
		return r.record.Status
	case strings.HasPrefix(word, "warn") || word == "40":
		return record.Warning
	case word == "50" || word == "60" || r.senseOf(word)&saysFailure != 0:
		return record.Error
	}
	return record.OK
}
