package emitter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A meaning is what a key says of a call.
type meaning uint8

// The dimensions come first, in the order of their table.
const (
	environment meaning = iota
	gateway
	server
	method
	tool
	tenant
	client
	credential
	version
	user
	session
	arguments
	request
	result
	succeeded
	failed
	outcome
	errorText
	errorType
	rpcCode
	httpStatus
	httpMethod
	backend
	host
	serverID
	service
	subject
	toolType
	exception
	exceptionType
	reason
	message
	level
	path
	start
	end
	duration
	id
	traceID
	spanID
	parentID
	// These stand for one of the others, as their value decides.
	operation
	status
	decision
	nothing
	meanings = operation
)

// vocabulary lists the keys that have each meaning, folded, the best first. A key may
// stand behind any prefix, as in acme.tool.name. One that starts with ~ is so common
// a word that its prefix must be about the call too, and one with = takes no prefix.
var vocabulary = [nothing]struct{ name, keys string }{
	environment: {"environment", "=environment =env"},
	gateway:     {"gateway", "=gateway gateway.name"},
	server:      {"server", "mcp.server.name mcp.server server.name server.display.name server.label ~server"},
	method:      {"method", ""},
	tool:        {"tool", "tool.name tool.call.name tool.definition.name toolname ~tool tool.called tool.invoked"},
	tenant:      {"tenant", "tenant.name tenant.id ~tenant team.alias team.name team.id org.id organization.id ~org ~organization ~team workspace.id"},
	client:      {"client", "client.name client.info.name"},
	credential:  {"credential", "credential.name ~credential key.alias api.key.name api.key.id virtual.key.id api.key.hash"},
	version:     {"version", "server.version"},
	user:        {"user", "=user.id =enduser.id =user.email end.user.id user.id user.email user.name username ~user jwt.sub ~principal"},
	session:     {"session", "mcp.session.id session.id ~session"},
	arguments:   {"arguments", "tool.call.arguments tool.arguments tool.args tool.call.args tool.input function.args ~arguments ~args params.arguments =input.value"},
	request:     {"request", "~request request.body request.payload payload.request"},
	result: {"result", "tool.call.result tool.result tool.response tool.output ~response ~result response.body response.value response.payload " +
		"payload.response ~output =output.value"},
	succeeded: {"success", "~success ~succeeded ~successful ~is.success ~ok"},
	failed:    {"is_error", "is.error iserror ~has.error ~failed ~is.failed ~errored"},
	outcome:   {"outcome", "outcome ~verdict ~result.status ~result.type"},
	errorText: {"error", "=rpc.jsonrpc.error.message error.message error.msg ~error.text ~error.detail ~error.details ~error.description ~error.reason " +
		"~error ~err ~err.message ~err.msg ~errors ~failure.reason ~failure.message ~failure ~status.message ~status.description"},
	errorType:  {"error_type", "error.type ~error.class ~error.kind ~error.name ~error.category ~err.type"},
	rpcCode:    {"rpc_code", "=rpc.response.status.code =rpc.status.code =rpc.jsonrpc.error.code ~error.code ~err.code rpc.code jsonrpc.code"},
	httpStatus: {"http_status", "http.response.status.code http.status.code http.status"},
	httpMethod: {"http_method", "http.request.method http.method"},
	backend: {"backend", "mcp.backend.name mcp.backend mcp.target ~backend.name ~backend ~target.server ~upstream.name ~upstream.server ~upstream " +
		"~connector.name ~connector"},
	host:          {"host", "=server.address"},
	serverID:      {"server_id", "server.id"},
	service:       {"service", "=service.name =service =app =app.name =application"},
	subject:       {"subject", "=function.name params.name call.identifier target.name =traceloop.entity.name =name =function =target"},
	toolType:      {"tool_type", "tool.type tool.kind tool.source"},
	exception:     {"exception", "~exception.message ~exception ~exc"},
	exceptionType: {"exception_type", "~exception.type ~exception.class"},
	reason:        {"reason", "~reason ~detail ~details ~cause ~response.text ~result.text ~result.content ~response.message ~result.message"},
	message:       {"message", "=msg =event.name =event =event.type =log.text =message =action =type"},
	level:         {"level", "=level =severity =levelname =level.name =severity.text =lvl =log.level"},
	path:          {"path", "url.path http.path http.target ~path ~uri ~request.uri"},
	start:         {"start_time", "~start.time ~started.at ~start.timestamp"},
	end: {"time", "=time =timestamp =ts =event.timestamp =event.time =datetime =date.time =asctime ~end.time ~finished.at ~completed.at " +
		"=created.at =realtime.timestamp =logged.at =time.generated =time.iso8601 =time.local =date"},
	duration:  {"duration", "~duration ~latency ~elapsed ~elapsed.time ~took ~response.time ~execution.time ~processing.time"},
	id:        {"id", ""},
	traceID:   {"trace_id", "~trace.id =traceid"},
	spanID:    {"span_id", "=span.id =spanid =otel.span.id =context.span.id"},
	parentID:  {"parent_id", "=parent.span.id =parent.id"},
	operation: {"", "rpc.method ~method ~method.name operation.name ~operation ~op request.type span.kind"},
	status:    {"", "~status.code ~response.code ~status ~state =code"},
	decision:  {"", "~decision"},
}

// Words in a key's prefix.
var (
	// aboutTheCall leave a common word its meaning: tool.status is the call's, and payment.status is not.
	aboutTheCall = strings.Fields("mcp gen ai tool tools call rpc jsonrpc json request req response resp res http upstream backend otel span " +
		"event execution invocation metadata meta extra context ctx data details payload labels tags log audit gateway proxy info")
	// aboutOtherThings take any meaning away.
	aboutOtherThings = strings.Fields("db cache argument arguments args parameter input header headers previous last retry build process " +
		"os k8s kubernetes telemetry tls requested messaging prompt definitions peer net")
)

// A key is all that follows from a key's name. It is worked out once.
type key struct {
	written, name string
	meaning       meaning
	// The lowest rank wins among keys of one meaning.
	rank uint16
	// owner is a prefix that the tool's key must have too, if this key is to count.
	owner string
	// slot and resourceSlot are where profiles look for it, or zero.
	slot, resourceSlot int
	// opens is true if a span's value for it is worth searching for further keys.
	opens bool
	hints hints
}

// hints are what the mere presence of a key suggests.
type hints uint8

const (
	ofMCP hints = 1 << iota
	ofTool
	ofAgent
	ofModel
	ofFailure
)

type entry struct {
	meaning meaning
	rank    uint16
	form    byte
}

var entries = func() map[string]entry {
	all := map[string]entry{"http.server.name": {meaning: nothing}, "user.agent": {meaning: nothing}}
	for m, v := range vocabulary {
		var conventional []string
		if m < len(observation.Dimensions) {
			conventional = observation.Dimensions[m].Attributes
		}
		for rank, name := range slices.Concat(conventional, strings.Fields(v.keys)) {
			folded := record.Fold(name)
			if _, known := all[folded]; !known {
				all[folded] = entry{meaning(m), uint16(rank), name[0]}
			}
		}
	}
	return all
}()

func meaningNamed(name string) meaning {
	return meaning(slices.IndexFunc(vocabulary[:meanings], func(v struct{ name, keys string }) bool { return v.name == name }))
}

// compactKeys are those of Serilog's compact format.
var compactKeys = map[string]string{"@t": "timestamp", "@l": "level", "@m": "msg", "@mt": "msg", "@x": "exception"}

func understand(written string) *key {
	k := &key{written: written, name: cmp.Or(compactKeys[written], record.Fold(written)), meaning: nothing}
	name, unit := record.CutUnit(k.name)
	words := strings.Split(name, ".")
	has := func(among ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
	}
	// A number marks an item of a list, such as the tools that a model was offered.
	if slices.ContainsFunc(words, func(word string) bool { return word != "" && word[0] <= '9' }) {
		return k
	}
	for hint, present := range map[hints]bool{
		ofMCP: has("mcp", "fastmcp"), ofTool: has("tool") && !has(aboutOtherThings...) && !has("choice", "count"),
		ofAgent: has("conversation", "model", "openinference", "traceloop", "langchain", "decision") || name == "event.name" || strings.HasSuffix(name, "tool.call.id"),
		ofModel: has("tokens") || strings.HasSuffix(name, "request.model") || strings.HasSuffix(name, "model.name"),
	} {
		if present {
			k.hints |= hint
		}
	}
	k.opens = slices.Contains([]string{"mcp", "tool", "error", "server", "rpc", "metadata", "parameters", "data"}, words[len(words)-1])
	for i := range words {
		e, ok := entries[strings.Join(words[i:], ".")]
		prefix := words[:i]
		if !ok || e.form == '=' && i > 0 {
			continue
		}
		if unit != "" && e.meaning != duration && e.meaning != start && e.meaning != end ||
			slices.ContainsFunc(prefix, func(word string) bool { return slices.Contains(aboutOtherThings, word) }) {
			break
		}
		failureOfMCP := words[0] == "mcp" && (e.meaning == succeeded || e.meaning == failed || e.meaning == errorText)
		if e.form == '~' && i > 0 && !slices.Contains(aboutTheCall, words[i-1]) && !failureOfMCP {
			k.owner = strings.Join(prefix, ".") + "."
		}
		k.meaning, k.rank = e.meaning, e.rank+uint16(min(i, 1))*64
		break
	}
	if k.meaning >= succeeded && k.meaning <= errorText {
		k.hints |= ofFailure
	}
	return k
}
