package classify

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/classify/internal/loose"
	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

const (
	maxLayers   = 8  // envelopes inside strings inside envelopes
	maxPassages = 48 // messages and codes read from one failure
	maxFields   = 20
)

// A signal is a fact about a failure other than its words and codes. Rules name them under "when".
type signal uint32

const (
	signalCredentialSent signal = 1 << iota
	signalNoCredential
	signalChallenge
	signalInSession
	signalTransportStatus
	signalNoStatus
	signalClientSide
	signalToolResult
	signalHTML
	signalFieldErrors
	signalScopeNamed
	signalAddonNamed
	signalWait
	signalLongWait
	signalNoneRemaining
	signalInputRequired
	signalPaymentAsked
	signalPaymentOffered
	signalIdempotent
	signalOverAllowance
	signalStackTrace
	signalReset
	signalToldToWait
)

// signalNames is in the order of the bits.
var signalNames = []string{
	"credential_sent", "no_credential", "challenge", "in_session", "transport_status", "no_status", "client_side",
	"tool_result", "html", "field_errors", "scope_named", "addon_named", "wait", "long_wait", "none_remaining",
	"input_required", "payment_asked", "payment_offered", "idempotent", "over_allowance", "stack_trace", "reset", "told_to_wait",
}

func (s signal) names() (names []string) {
	for bit, name := range signalNames {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A role is what a passage is to the error.
type role uint8

const (
	roleMessage role = iota
	roleCode
	roleAside // text that is about the error, but is not its message
	roleClass // the emitter's label for the error
)

func (r role) isCode() bool { return r == roleCode || r == roleClass }

// A place is how deep in the wrapping something was found.
type place struct {
	layer   int // how many strings had to be opened
	nesting int // how many objects, within the last of them
	field   string
}

func (p place) depth() int { return p.layer*(loose.MaxDepth+1) + p.nesting }

func (p place) inner() place { return place{layer: p.layer + 1, field: p.field} }

type passage struct {
	text string
	role role
	place
	// vacuous is set on text such as "Tool execution failed", which names no cause.
	vacuous bool
}

// facts is what is left of evidence once every envelope is peeled off.
type facts struct {
	passages    []passage
	status      int
	statusDepth int
	rpcCodes    []int // outermost first
	wait        float64
	waitSource  waitSource
	flag        Disposition // what a flag such as "retryable" says
	flagDepth   int
	signals     signal
	envelopes   []string // outermost first
	details     Details

	now   time.Time // read through clock
	timed bool
	units map[string]time.Duration
	nodes []loose.Node
}

func (f *facts) unwrap(e *Evidence, units map[string]time.Duration) {
	*f = facts{passages: f.passages[:0], rpcCodes: f.rpcCodes[:0], envelopes: f.envelopes[:0], nodes: f.nodes[:0], now: e.Time, units: units}
	if len(e.Headers) > 0 {
		f.readHeaders(e.Headers)
	}
	if e.CredentialSent != nil {
		f.signals &^= signalCredentialSent
		f.signalIf(*e.CredentialSent, signalCredentialSent)
		f.signalIf(!*e.CredentialSent, signalNoCredential)
	}
	f.signalIf(e.InSession, signalInSession)
	if e.RPCCode != nil {
		f.noteRPCCode(*e.RPCCode)
	}
	f.readErrorType(e.ErrorType)
	if isFailure(e.HTTPStatus) {
		f.status = e.HTTPStatus
	}
	f.readText(e.Error, place{layer: 1})
	f.readText(e.Response, place{layer: 1})
	f.signalIf(slices.Contains(f.envelopes, "stack_trace"), signalStackTrace)
	f.signalIf(e.Response == "" && len(f.rpcCodes) == 0 && f.signals&signalToolResult == 0, signalClientSide)
}

func (f *facts) readErrorType(name string) {
	switch {
	case name == "" || name == "_OTHER":
	case name == "tool_error":
		f.signals |= signalToolResult
	case isLetter(name[0]):
		f.add(roleClass, name, place{})
	default:
		if n, err := strconv.Atoi(name); err != nil {
			f.add(roleClass, name, place{})
		} else if phrase.IsFailingStatus(n) {
			f.status = n
		} else {
			f.noteRPCCode(n)
		}
	}
}

func (f *facts) signalIf(condition bool, s signal) {
	if condition {
		f.signals |= s
	}
}

func (f *facts) add(r role, text string, at place) {
	if text == "" || len(f.passages) == maxPassages {
		return
	}
	for i := range f.passages {
		if p := &f.passages[i]; p.text == text && p.role == r && p.field == at.field {
			p.layer = max(p.layer, at.layer)
			return
		}
	}
	f.passages = append(f.passages, passage{text: text, role: r, place: at})
}

func (f *facts) noteStatus(status int, at place) {
	if at.depth() >= f.statusDepth {
		f.status, f.statusDepth = status, at.depth()
	}
}

// isRPCCode reports the range that JSON-RPC reserves, and the code that some SDKs give a cancellation.
func isRPCCode(n int) bool { return n <= -32000 && n >= -32800 }

func (f *facts) noteRPCCode(code int) {
	if !slices.Contains(f.rpcCodes, code) && len(f.rpcCodes) < maxLayers {
		f.rpcCodes = append(f.rpcCodes, code)
	}
}

func (f *facts) noteEnvelope(name string) {
	if n := len(f.envelopes); n == 0 || f.envelopes[n-1] != name {
		f.envelopes = append(f.envelopes, name)
	}
}

func (f *facts) noteField(path string) {
	f.signals |= signalFieldErrors
	if path = tidy(path); path != "" && len(f.details.Fields) < maxFields && !slices.Contains(f.details.Fields, path) {
		f.details.Fields = append(f.details.Fields, path)
	}
}

// readText takes anything that a string in an error can hold.
func (f *facts) readText(s string, at place) {
	if !isPlain(s) {
		s = withPlainSpaces(withoutColours(withoutEscapedText(s)))
	}
	if s = strings.TrimSpace(s); s == "" || len(f.passages) == maxPassages {
		return
	}
	if at.layer >= maxLayers {
		f.add(roleMessage, s, at)
		return
	}
	if len(s) > 1 && s[0] == '"' && s[len(s)-1] == '"' && strings.Count(s, `"`) == strings.Count(s, `\"`)+2 {
		f.readText(loose.Unescape(s[1:len(s)-1]), at.inner())
		return
	}
	s = f.cutPrefixes(s)
	if start := markupStart(s); start >= 0 && structureStart(s[:start]) < 0 {
		f.readProse(s[:start], at)
		f.readMarkup(s[start:], at.inner())
		return
	}
	if strings.Contains(s, "\n") {
		s = f.withoutNoise(s)
	}
	for {
		start := structureStart(s)
		if start < 0 {
			f.readProse(s, at)
			return
		}
		f.readProse(s[:start], at)
		if strings.HasPrefix(strings.TrimLeft(s[start:], "[{"), `\`) {
			f.readText(loose.Unescape(s[start:]), at.inner())
			return
		}
		root := len(f.nodes)
		var n int
		if f.nodes, n = loose.Parse(f.nodes, s[start:]); !introducesInput(s[:start]) {
			f.readStructure(root, at.inner())
		}
		s = s[start+n:]
	}
}

func (f *facts) readProse(s string, at place) {
	if number := strings.TrimRight(s, ": -"); len(number) == 3 && isDigit(number[0]) {
		if status, _ := strconv.Atoi(number); phrase.IsFailingStatus(status) {
			f.noteStatus(status, at)
			return
		}
	}
	s = withoutLinks(s)
	f.noteRejectedPaths(s)
	f.add(roleMessage, strings.TrimRight(strings.TrimLeft(s, " \t\r\n:,)}"), " \t\r\n:,-="), at)
	// A sentence quoted after the last colon may be the cause or the caller's value, so it counts for less.
	if n := len(s); n > 0 && (s[n-1] == '"' || s[n-1] == '\'' || s[n-1] == '`') {
		if _, quotation, found := strings.Cut(s[:n-1], ": "+s[n-1:]); found && strings.Count(quotation, " ") >= 2 {
			f.add(roleAside, quotation, at)
		}
	}
}

// structureStart finds the first object with a key, or list of them.
func structureStart(s string) int {
	for from := 0; ; {
		i := strings.IndexByte(s[from:], '{')
		if i < 0 {
			return -1
		}
		i += from
		from = i + 1
		rest := strings.TrimLeft(s[from:], " \t\r\n")
		key := strings.TrimLeft(rest, `\"'`)
		end, isQuoted := 0, len(key) < len(rest)
		for end < len(key) && (isLetter(key[end]) || isDigit(key[end]) || strings.IndexByte("_-.$@", key[end]) >= 0 || key[end] == ' ' && isQuoted) {
			end++
		}
		if after := strings.TrimLeft(key[end:], `\"' `); end == 0 || after == "" || after[0] != ':' && after[0] != '=' {
			continue
		}
		if before := strings.TrimRight(s[:i], " \t\r\n"); strings.HasSuffix(before, "[") {
			return len(before) - 1
		}
		return i
	}
}

// introducesInput reports text such as "called with arguments:", after which comes what the caller sent.
func introducesInput(before string) bool {
	words := strings.Fields(strings.TrimRight(before[max(0, len(before)-32):], " :="))
	if len(words) == 0 || !isOneOf(words[len(words)-1], "arguments", "args", "input", "input_value", "params", "parameters", "payload", "variables", "filter", "query") {
		return false
	}
	// "Failed to run query:" is followed by the error instead.
	return strings.HasSuffix(before, "=") || len(words) == 1 || isOneOf(words[len(words)-2], "with", "for", "given", "received", "sent") || strings.ContainsAny(words[len(words)-2], ".,;")
}
