package emitter

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/record"
)

type field struct {
	key   *key
	value string
}

// An index says where each meaning is among a record's fields. The first field is empty, and stands for none.
type index struct {
	at    [meanings]uint16
	hints hints
	// present is as in layout.
	present uint64
}

// Limits on what one Reader holds.
const (
	maxRemembered = 8192
	maxKeyBytes   = 256
	maxOpenDepth  = 4
	maxOpenBytes  = 64 << 10
)

var noKey = &key{meaning: nothing}

func (r *Reader) get(m meaning) string { return r.fields[r.at[m]].value }

func (r *Reader) from(m meaning) *key { return r.fields[r.at[m]].key }

func (r *Reader) push(k *key, value string) uint16 {
	r.fields = append(r.fields, field{k, value})
	return uint16(len(r.fields) - 1)
}

func (r *Reader) override(m meaning, k *key, value string) {
	r.at[m], r.overridden = r.push(k, value), r.overridden|1<<m
}

func (r *Reader) isOverridden(m meaning) bool { return r.overridden&(1<<m) != 0 }

// keyFor looks among the recent keys first, by a hash that is cheaper than a map's.
func (r *Reader) keyFor(written string) *key {
	n := len(written)
	recent := &r.recent[uint8(n*31+int(written[0])*7+int(written[n/2])*13+int(written[n-1])*3)]
	if *recent != nil && (*recent).written == written {
		return *recent
	}
	if n > maxKeyBytes {
		return noKey
	}
	k := r.keys[written]
	if k == nil {
		if len(r.keys) >= maxRemembered {
			clear(r.keys)
		}
		k = understand(strings.Clone(written))
		k.slot, k.resourceSlot = r.slotOf[k.name], r.slotOf[resourcePrefix+k.name]
		k.opens = k.opens || r.parents[k.name]
		r.keys[k.written] = k
	}
	*recent = k
	return k
}

// loadResource indexes what the records of one resource share.
func (r *Reader) loadResource(resource *record.Fields) {
	r.resource, r.fields, r.shared, r.serviceVersion = resource, r.fields[:1], index{}, ""
	clear(r.sharedSlots)
	for i := 0; resource != nil && i < len(*resource); i++ {
		f := (*resource)[i]
		k := r.keyFor(f.Key)
		at := r.push(k, f.Value)
		if f.Value == "" {
			continue
		}
		r.shared.fill(r.sharedSlots, k.slot, at)
		r.shared.fill(r.sharedSlots, k.resourceSlot, at)
		if k.name == "service.version" {
			r.serviceVersion = f.Value
		}
		switch m := k.meaning; m {
		case environment, tenant, client, version, service:
			if best := r.shared.at[m]; k.owner == "" && (best == 0 || k.rank < r.fields[best].key.rank) {
				r.shared.at[m] = at
			}
		}
	}
	r.own = uint16(len(r.fields))
}

// load indexes a record by the slots of the profiles and by what its keys mean.
func (r *Reader) load(rec *record.Record) {
	if rec.Resource != r.resource {
		r.loadResource(rec.Resource)
	}
	r.record, r.fields, r.owned = rec, r.fields[:r.own], r.owned[:0]
	r.reading = reading{index: r.shared}
	copy(r.slots, r.sharedSlots)
	for _, f := range rec.Fields {
		r.add(f.Key, f.Value, 0)
	}
	r.addOwned()
	r.ownEnd = len(r.fields)

	kind := "internal"
	switch rec.Kind {
	case record.Line:
		kind = "log"
	case record.Server:
		kind = "server"
	case record.Client:
		kind = "client"
	}
	r.name, r.message = rec.Name, rec.Message
	if rec.Kind == record.Line {
		r.name, r.message = cmp.Or(r.name, r.get(message)), cmp.Or(r.message, r.get(message))
		// A body that was opened into keys is no name.
		if r.name == "" && !strings.ContainsAny(r.message, "{=") {
			r.name = r.message
		}
	}
	r.slots[serviceSlot] = r.at[service]
	for slot, value := range [...]string{nameSlot: r.name, scopeSlot: rec.Scope, kindSlot: kind, messageSlot: r.message} {
		if value != "" {
			r.slots[slot] = r.push(noKey, value)
		}
	}
}

func (r *Reader) add(written, value string, depth int) {
	k := r.keyFor(written)
	if len(r.fields) > 4*record.MaxFields || value == "" && written == record.TextKey {
		return
	}
	at := r.push(k, value)
	if len(value) <= len("undefined") && isBlank(value) && k.meaning != tool && (k.meaning != arguments || value != "{}") || value == "" || value == "-" {
		r.hints |= k.hints & ofFailure // An empty error column still says that errors would be there.
		return
	}
	r.hints |= k.hints
	if r.slots[k.slot] < r.own {
		r.fill(r.slots, k.slot, at)
	}
	structured := value[0] == '{' || value[0] == '['
	if structured && depth < maxOpenDepth && (k.opens || r.record.Kind == record.Line) {
		r.open(k, value, depth)
	}
	switch {
	case k.meaning == nothing && value == ToolsCall:
		r.offer(method, at)
	case k.meaning == nothing:
	case structured && k.meaning != arguments && k.meaning != request && k.meaning != result && k.meaning != errorText:
	case k.owner != "":
		r.owned = append(r.owned, at)
	default:
		r.offer(k.meaning, at)
	}
}

// open adds the members of a nested object, or of a list's only one. A tool's own data stays shut.
func (r *Reader) open(k *key, value string, depth int) {
	if isData := k.meaning == arguments || k.meaning == result && (k.name != "response" || isWhole(value)); len(value) > maxOpenBytes || isData && !r.parents[k.name] {
		return
	}
	if value[0] == '[' && r.parents[k.name] {
		for i, item := range gjson.Parse(value).Array() {
			r.add(k.written+"."+strconv.Itoa(i), item.String(), depth+1)
		}
	}
	if value[0] == '[' && gjson.Get(value, "#").Int() == 1 {
		value = gjson.Get(value, "0").Raw
	}
	if object, ok := record.Object(value); ok {
		for name, member := range gjson.Parse(object).ForEach {
			r.add(k.written+"."+name.Str, member.String(), depth+1)
		}
	}
}

// addOwned takes common words behind a vendor's prefix, such as acme.status, if the call is named behind it too.
func (r *Reader) addOwned() {
	for _, at := range r.owned {
		if k := r.fields[at].key; k.meaning == tool {
			r.offer(tool, at)
		}
	}
	for _, at := range r.owned {
		if k := r.fields[at].key; strings.HasPrefix(r.from(tool).name, k.owner) || strings.HasPrefix(r.from(method).name, k.owner) {
			r.offer(k.meaning, at)
		} else if k.meaning == operation && methodIn(r.fields[at].value) != "" {
			r.offer(operation, at)
		}
	}
}

// offer makes a field the one for a meaning, unless a better one is known.
func (r *Reader) offer(m meaning, at uint16) {
	f := &r.fields[at]
	switch m {
	case operation, status, decision, errorText, result:
		if m = r.settle(m, f); m == nothing {
			return
		}
	}
	if best := r.at[m]; best < r.own || r.outranks(m, f, &r.fields[best]) {
		r.at[m] = at
	}
}

func (r *Reader) outranks(m meaning, f, best *field) bool {
	// Of two verdicts the worse counts: an outer layer often reports success regardless.
	if m == succeeded || m == failed || m == outcome {
		return r.saysFailure(m, f.value) && !r.saysFailure(m, best.value)
	}
	if m == result && isWhole(f.value) != isWhole(best.value) {
		return isWhole(f.value)
	}
	if guessed, wasGuessed := f.key.meaning != m, best.key.meaning != m; guessed != wasGuessed {
		return wasGuessed
	}
	if isObject, wasObject := f.value[0] == '{', best.value[0] == '{'; m == errorText && isObject != wasObject {
		return wasObject
	}
	return f.key.rank < best.key.rank
}

func (r *Reader) saysFailure(m meaning, value string) bool {
	if value == "" {
		return false
	}
	if m == outcome {
		return r.senseOf(value)&saysFailure != 0
	}
	truth, ok := truthOf(value)
	return ok && truth == (m == failed)
}

// settle finds what a key means that only its value can tell.
func (r *Reader) settle(m meaning, f *field) meaning {
	switch m {
	case operation:
		switch {
		case f.value == "execute_tool" || f.value == "TOOL" || f.value == "tool":
			r.hints |= ofAgent | ofTool
			r.runsTool = true
		case isHTTPMethod(f.value):
			return httpMethod
		case methodIn(f.value) != "":
			return method
		case f.value == "initialize" || f.value == "ping":
			r.handshake = f.value
		}
		return nothing
	case status:
		code, err := strconv.Atoi(strings.TrimSuffix(f.value[:strings.IndexByte(f.value+" ", ' ')], ".0"))
		switch {
		case err == nil && code >= 100 && code < 600:
			return httpStatus
		case err == nil && code < 0:
			return rpcCode
		case err == nil && code == 0:
			r.hints |= ofFailure
			return nothing
		}
		return outcome
	case decision:
		// That a call was allowed does not say how it ended.
		if r.saysFailure(outcome, f.value) {
			return outcome
		}
		return nothing
	case errorText:
		if _, ok := truthOf(f.value); ok {
			return failed
		}
		if strings.EqualFold(f.value, "ok") || strings.EqualFold(f.value, "success") {
			return nothing
		}
	case result:
		if r.record.Kind == record.Line && len(f.value) < 20 && strings.HasSuffix(f.key.name, "result") && !strings.Contains(f.value, " ") && r.senseOf(f.value)&(saysFailure|saysSuccess) != 0 {
			return outcome
		}
	}
	return m
}
