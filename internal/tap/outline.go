package tap

import "bytes"

// Limits on an outline, in bytes.
const (
	// memberRoom is for each member of a message, and of its params, result or error.
	memberRoom = 64 << 10
	// Once an outline is crowded, a member has room only for a name, an id or a flag.
	crowded   = 4 * memberRoom
	smallRoom = 1 << 10
	// full ends the members of params or result, and overfull those of the message.
	full     = 2 * crowded
	overfull = full + memberRoom
)

// An outliner is fed JSON-RPC messages, single or in a batch, in pieces of any size.
// Of each it keeps an outline: the same JSON, with long members cut short. So
// an id or an isError is found after content of any size, in bounded memory.
type outliner struct {
	found func(outline string, cut bool)

	out   []byte
	limit int // where the present member's room ends
	depth int
	// skipping is the depth of the container whose remainder is left out, or 0.
	skipping int
	// inList says that the container at depth 2 is an array, whose items share one room.
	inList bool
	// stringStart is where the text of the open string starts in out.
	stringStart                  int
	inString, escaped, stringCut bool
	cut, notJSON                 bool
}

// reset forgets an unfinished message.
func (o *outliner) reset() {
	if cap(o.out) > 2*memberRoom {
		o.out = nil
	}
	*o = outliner{found: o.found, out: o.out[:0]}
}

func (o *outliner) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && !o.notJSON; {
		if o.inString {
			rest = o.readString(rest)
		} else {
			o.readByte(rest[0])
			rest = rest[1:]
		}
	}
	return len(p), nil
}

func (o *outliner) readByte(c byte) {
	switch {
	case c == ' ' || c == '\n' || c == '\r' || c == '\t':
	case o.depth == 0 && c != '{':
		// Between messages stand only a batch's punctuation and a byte order mark.
		o.notJSON = bytes.IndexByte([]byte("[,]\uFEFF"), c) < 0
	case c == '"':
		o.keep(c)
		o.inString, o.stringStart, o.stringCut = true, len(o.out), false
	case c == '{' || c == '[':
		o.keep(c)
		if o.depth++; o.depth == 2 {
			o.inList = c == '['
		}
		o.startMember()
	case c == '}' || c == ']':
		if o.skipping == o.depth {
			o.skipping = 0
		}
		o.keep(c)
		if o.depth--; o.depth == 0 {
			o.found(string(o.out), o.cut)
			o.reset()
		}
	case c == ',':
		o.startMember()
		o.keep(c)
	default:
		o.keep(c)
	}
}

func (o *outliner) keep(c byte) {
	if o.skipping == 0 {
		o.out = append(o.out, c)
		o.notJSON = len(o.out) > overfull+memberRoom // Only an endless number gets this far.
	}
}

// startMember gives the next member its room, or leaves out the rest of its container.
func (o *outliner) startMember() {
	switch size := len(o.out); {
	case o.skipping != 0:
	case o.depth == 1 && size < overfull, o.depth == 2 && !o.inList && size < full:
		if o.limit = size + memberRoom; size >= crowded {
			o.limit = size + smallRoom
		}
	case size >= o.limit || o.depth == 1 || o.depth == 2 && !o.inList:
		o.skipping, o.cut = o.depth, true
	}
}

// readString returns what follows the string's end, if that is in p.
func (o *outliner) readString(p []byte) []byte {
	end := o.closingQuote(p)
	if o.skipping == 0 && !o.stringCut {
		room := max(o.limit-len(o.out), 0)
		o.out = append(o.out, p[:min(end, room)]...)
		if end > room {
			// Between words, so as to split no escape, no character and no secret.
			words := max(bytes.LastIndexAny(o.out[o.stringStart:], " ,"), 0)
			o.out, o.stringCut, o.cut = o.out[:o.stringStart+words], true, true
		}
	}
	if end == len(p) {
		return nil
	}
	o.inString = false
	o.keep('"')
	return p[end+1:]
}

// closingQuote returns len(p) if the string goes on.
func (o *outliner) closingQuote(p []byte) int {
	for from := 0; ; {
		at := len(p)
		if i := bytes.IndexByte(p[from:], '"'); i >= 0 {
			at = from + i
		}
		backslashes := at - from - len(bytes.TrimRight(p[from:at], `\`))
		escaped := (backslashes%2 == 1) != (o.escaped && backslashes == at-from)
		if o.escaped = escaped && at == len(p); at == len(p) || !escaped {
			return at
		}
		from = at + 1
	}
}
