package classify

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-faultline/faultline/classify/internal/loose"
	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// readStructure takes the facts from a parsed object or list, by the names of its members.
// It knows no vendor's layout, so an envelope that it has never seen reads as well as a famous one.
func (f *facts) readStructure(root int, at place) {
	known := len(f.passages)
	f.readMember(root, memberErrors, at, true)
	if slices.ContainsFunc(f.passages[known:], func(p passage) bool { return !p.role.isCode() }) {
		return
	}
	// No message had a familiar name: any sentence is better than nothing.
	isException := f.isException(root)
	for i := root; i < f.nodes[root].End; i++ {
		if n := &f.nodes[i]; n.Key == "args" && isException {
			f.readMember(i, memberError, at, false) // as in Python, an exception's arguments are its message
			i = n.End - 1
		} else if memberNamed(n.Key) == memberEcho {
			i = n.End - 1
		} else if n.Kind == loose.String && phrase.IsSentence(n.Text()) {
			f.add(roleAside, n.Text(), at)
		} else if n.Kind == loose.Bare {
			// Go prints a struct without commas, so its first value runs on over the rest.
			_, message, _ := strings.Cut(n.Text(), " Message:")
			f.add(roleMessage, message, at)
		}
	}
}

// isException reports an object that names its class of error.
func (f *facts) isException(object int) bool {
	for i := object + 1; i < f.nodes[object].End; i = f.nodes[i].End {
		if n := &f.nodes[i]; memberNamed(n.Key) == memberType && strings.HasSuffix(n.Text(), "Error") {
			return true
		}
	}
	return false
}

func (f *facts) readMember(i int, m member, at place, isRoot bool) {
	switch n := &f.nodes[i]; {
	case m == memberEcho:
	case m == memberScope:
		f.details.RequiredScope, f.signals = f.joined(i, " "), f.signals|signalScopeNamed
	case n.Kind == loose.Object:
		if m == memberRetry {
			f.readRetryObject(i, at)
		}
		f.readObject(i, m, at, isRoot)
	case n.Kind == loose.Array:
		for item := i + 1; item < f.nodes[i].End; item = f.nodes[item].End {
			f.readMember(item, m, at, false)
		}
	case m == memberRetry, m == memberRetryable, m == memberNotRetryable:
		f.readFlag(n.Text(), m, at)
	case m != memberOther && m != memberField:
		if n.Kind == loose.String || !isNothing(n.Text()) {
			f.readValue(n.Text(), m, at)
		}
	}
}

func isNothing(bare string) bool {
	switch bare {
	case "null", "None", "nil", "undefined", "false", "False":
		return true
	}
	return false
}

func (f *facts) readObject(object int, within member, at place, isRoot bool) {
	var has memberSet
	var members [16]member // of the first few, so that their names are looked up once
	field, count := -1, 0
	for i := object + 1; i < f.nodes[object].End; i = f.nodes[i].End {
		m := memberNamed(f.nodes[i].Key)
		if m == memberField {
			field = i
		}
		if has |= 1 << m; count < len(members) {
			members[count] = m
		}
		count++
	}
	if name := has.envelope(isRoot); name != "" {
		f.noteEnvelope(name)
	}
	if field >= 0 && f.namesArgument(field, has, isRoot) {
		at.field = f.fieldPath(field)
		f.noteField(at.field)
	}
	at.nesting++
	// Rails and Django list what is wrong under each field's own name.
	byField := (within == memberErrors || within == memberError || within == memberDetails) && has == 1<<memberOther
	for i, index := object+1, 0; i < f.nodes[object].End; i, index = f.nodes[i].End, index+1 {
		var m member
		if index < len(members) {
			m = members[index]
		} else {
			m = memberNamed(f.nodes[i].Key)
		}
		switch n := &f.nodes[i]; {
		case byField && n.Kind == loose.Array && n.End > i+1 && f.nodes[i+1].Kind == loose.String && phrase.IsSentence(f.nodes[i+1].Text()):
			f.noteField(n.Key)
			f.readMember(i, memberMessage, place{at.layer, at.nesting, n.Key}, false)
		case within == memberMessage && n.Key == "value": // OData's message is {"lang", "value"}
			f.readMember(i, memberMessage, at, false)
		case m == memberError && has.all(memberJSONRPC):
			f.readRPCError(i, at)
		default:
			f.readMember(i, m, at, false)
		}
	}
}

// readRPCError notes the code whatever its value: in JSON-RPC, 0 and 32600 are codes too.
func (f *facts) readRPCError(object int, at place) {
	for i := object + 1; i < f.nodes[object].End; i = f.nodes[i].End {
		if f.nodes[i].Key == "code" {
			if code, err := strconv.Atoi(f.nodes[i].Text()); err == nil {
				f.noteRPCCode(code)
			}
		}
	}
	f.readMember(object, memberError, at, false)
}

// namesArgument tells the path of a rejected argument from a file's, a URL's or a GraphQL result's.
func (f *facts) namesArgument(field int, has memberSet, isRoot bool) bool {
	n := &f.nodes[field]
	if n.Kind == loose.Bare || n.Kind == loose.Object || has.all(memberGraphQL) {
		return false
	}
	if n.Key == "path" {
		if n.Kind == loose.Array {
			return has.all(memberCode) || !has.all(memberType)
		}
		return !isRoot && has.all(memberMessage) && !strings.Contains(n.Text(), "/")
	}
	return true
}

func (f *facts) fieldPath(field int) string {
	path := f.joined(field, ".")
	if f.nodes[field].Key == "loc" { // FastAPI starts with the part of the request
		path, _ = cutAnyPrefix(path, []string{"body.", "query.", "path."})
	}
	return strings.ReplaceAll(strings.TrimLeft(path, "#/"), "/", ".")
}

// joined returns a value, or the items of a list with a separator between them.
func (f *facts) joined(i int, separator string) string {
	if f.nodes[i].Kind != loose.Array {
		return f.nodes[i].Text()
	}
	var text string
	for item := i + 1; item < min(f.nodes[i].End, i+1+maxFields); item = f.nodes[item].End {
		if text != "" {
			text += separator
		}
		text += f.nodes[item].Text()
	}
	return text
}

func (f *facts) readValue(value string, m member, at place) {
	switch m {
	case memberStatus, memberCode, memberType, memberError, memberReason:
		f.readLabel(value, m, at)
	case memberMessage, memberErrors, memberDetails, memberDetail, memberTitle, memberDescription, memberData, memberContent:
		f.readText(value, at)
	case memberName:
		if strings.HasSuffix(value, "Error") || strings.HasSuffix(value, "Exception") || strings.Contains(value, "_") && strings.ToUpper(value) == value {
			f.add(roleCode, value, at)
		}
	case memberAside:
		f.add(roleAside, value, at)
	case memberWaitSeconds:
		f.noteWait(value, time.Second, waitField)
	case memberWaitMillis:
		f.noteWait(value, time.Millisecond, waitField)
	case memberReset:
		f.noteWait(value, time.Second, waitReset)
		f.signalIf(value != "" && value != "0", signalReset)
	case memberRequestID:
		f.details.RequestID = value
	case memberAddon:
		f.details.RequiredAddon, f.signals = value, f.signals|signalAddonNamed
	case memberIdempotencyKey:
		f.signals |= signalIdempotent
	case memberReplay:
		f.details.IdempotentReplay, f.signals = true, f.signals|signalIdempotent
	case memberIsError:
		f.signals |= signalToolResult
	case memberResultType:
		f.signalIf(value == "input_required", signalInputRequired)
	case memberX402:
		f.signals |= signalPaymentAsked
	}
}

// readLabel takes a value that may be a status, a JSON-RPC code, a machine code or a sentence.
func (f *facts) readLabel(value string, m member, at place) {
	if value == "" || value == "true" || value == "True" || value == "text" || value == "about:blank" {
		return
	}
	if isDigit(value[len(value)-1]) && !isLetter(value[0]) {
		switch n, _ := strconv.Atoi(value); {
		case n >= 400 && phrase.IsFailingStatus(n), m == memberStatus && phrase.IsFailingStatus(n):
			f.noteStatus(n, at)
			return
		case isRPCCode(n):
			f.noteRPCCode(n)
			return
		case n > -1000 && n < 1000 && !strings.ContainsAny(value, " .PE"):
			return // too short to mean the same thing to two vendors
		}
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r == '{' || r >= utf8.RuneSelf }) {
		f.readText(value, at)
		return
	}
	if m == memberType && (value[0] == '/' || strings.Contains(value, "://")) {
		value = value[strings.LastIndexAny(value, "/#")+1:]
	}
	f.add(roleCode, value, at)
}
