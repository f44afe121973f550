package classify

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// maxMessageParts bounds how many of an envelope's messages are joined into one.
const maxMessageParts = 4

// describe fills in the message, its template and the fingerprint.
// None of them depends on the category or the rule that won, so a new rule leaves a problem its fingerprint.
func (c *Classifier) describe(v *Verdict, t *trial) {
	v.Message = t.message()
	switch v.Template = c.template(t, v.Message); {
	case v.Template != "":
	case v.Status != 0:
		v.Template = "HTTP " + strconv.Itoa(v.Status)
	case v.RPCCode != nil:
		v.Template = "JSON-RPC " + strconv.Itoa(*v.RPCCode)
	}
	// Most failures have the template and status of one just before.
	same := &t.fingerprints[uint(len(v.Template)+v.Status)%uint(len(t.fingerprints))]
	if v.Template == "" || same.template != v.Template || same.status != v.Status {
		*same = fingerprinted{v.Template, v.Status, t.fingerprint(v)}
	}
	v.Fingerprint = same.fingerprint
}

type fingerprinted struct {
	template    string
	status      int
	fingerprint string
}

func (t *trial) fingerprint(v *Verdict) string {
	// The status is masked like any number, so it is hashed apart: a 402 is never a 429.
	b := strconv.AppendInt(append(append(t.buffer[:0], v.Template...), 0), int64(v.Status), 10)
	if v.Template == "" {
		b = t.appendSignals(b, signalToolResult|signalHTML|signalInputRequired|signalPaymentAsked|signalScopeNamed|signalAddonNamed)
	}
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], xxhash.Sum64(b))
	t.buffer = hex.AppendEncode(b[:0], sum[:])
	return string(t.buffer)
}

// template masks every number, so it is the same whatever the digits of the long ones.
func (c *Classifier) template(t *trial, message string) string {
	mask := func() string {
		t.buffer = c.phrases.AppendMasked(t.buffer[:0], message)
		return head(string(t.buffer), MaxMessageBytes)
	}
	key := c.phrases.AppendZeroed(t.reader.key[:0], message)
	if t.reader.key = key; !t.recentMessages.Has(key) {
		return mask()
	}
	return t.templates.Get(key, mask)
}

// appendSignals appends the names of those that hold, which are all that tells wordless failures apart.
func (t *trial) appendSignals(dst []byte, among signal) []byte {
	for _, name := range (t.signals & among).names() {
		dst = append(append(dst, 0), name...)
	}
	return dst
}

// message joins the innermost messages.
func (t *trial) message() string {
	best := -1
	for i := range t.passages {
		if best < 0 || t.passages[i].rank() > t.passages[best].rank() {
			best = i
		}
	}
	if best < 0 {
		return ""
	}
	var parts [maxMessageParts]*passage
	n, rank := 0, t.passages[best].rank()
	outer := t.context(best)
	for i := range t.passages {
		p := &t.passages[i]
		if p.rank() != rank && i != outer {
			continue
		}
		if at := overlapping(parts[:n], p); at >= 0 {
			if len(p.text) > len(parts[at].text) {
				parts[at] = p
			}
		} else if n < len(parts) {
			parts[n], n = p, n+1
		}
	}
	if n == 1 && parts[0].field == "" {
		return tidy(parts[0].text)
	}
	return tidy(t.join(parts[:n]))
}

// context returns the message just before one that is too short to stand alone, such as "Required", or -1.
func (t *trial) context(inner int) int {
	if p := &t.passages[inner]; p.role != roleMessage || p.field != "" || phrase.IsSentence(p.text) {
		return -1
	}
	for i := inner - 1; i >= 0; i-- {
		if p := &t.passages[i]; p.role == roleMessage && !p.vacuous {
			return i
		}
	}
	return -1
}

// rank orders passages by how well they serve as the message.
func (p *passage) rank() int {
	switch {
	case p.role == roleMessage && !p.vacuous:
		return 3 + p.layer
	case p.role == roleClass:
		return 0
	case p.vacuous:
		return 1
	}
	return 2
}

// overlapping finds the part that repeats p, as a problem's detail often repeats its title.
func overlapping(parts []*passage, p *passage) int {
	for i, part := range parts {
		if part.field == p.field && (strings.Contains(p.text, part.text) || strings.Contains(part.text, p.text)) {
			return i
		}
	}
	return -1
}

func (t *trial) join(parts []*passage) string {
	b := t.buffer[:0]
	for i, p := range parts {
		switch {
		case i == 0:
		case b[len(b)-1] == '.':
			b = append(b, ' ')
		case parts[i-1].field != "":
			b = append(b, "; "...)
		default:
			b = append(b, ": "...)
		}
		if p.field != "" && !strings.Contains(p.text, p.field) {
			b = append(append(b, p.field...), ": "...)
		}
		b = append(b, head(p.text, MaxMessageBytes)...)
	}
	t.buffer = b
	return string(b)
}

// tidy makes a message one bounded line of valid text, with no control characters to upset a terminal.
func tidy(message string) string {
	if len(message) <= MaxMessageBytes && isPlain(message) {
		return message
	}
	message = withoutColours(head(message, 2*MaxMessageBytes))
	for i := range len(message) {
		if c := message[i]; c < ' ' || c >= 0x7f {
			isBlank := func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0xa0 }
			message = strings.Join(strings.FieldsFunc(norm.NFC.String(strings.ToValidUTF8(message, "\uFFFD")), isBlank), " ")
			break
		}
	}
	if len(message) > MaxMessageBytes {
		return head(message, MaxMessageBytes-len("…")) + "…"
	}
	return message
}
