package classify

import (
	"strings"
	"unicode/utf8"

	"github.com/mcp-faultline/faultline/classify/internal/loose"
	"github.com/tidwall/gjson"
)

// The bounds on what is read and kept.
const (
	// MaxEvidenceBytes bounds Response and Error together.
	MaxEvidenceBytes = 16 << 10
	// MaxMessageBytes bounds a verdict's message.
	MaxMessageBytes = 500

	maxValueBytes = 1 << 10 // a header, or ErrorType
	cutMark       = "\n…\n"
)

// Essential returns what must be kept of a failure for it to get the same
// verdict again: the headers that the classifier reads, and at most
// MaxEvidenceBytes of Response and Error. Of a stream it keeps the message that
// failed, of a long text its head and tail, and it drops media and successful results.
func (e Evidence) Essential() Evidence {
	e.Headers = essentialHeaders(e.Headers)
	return e.bounded()
}

// bounded is where Classify starts too, so that storing evidence cannot change its verdict.
func (e Evidence) bounded() Evidence {
	e.ErrorType = head(e.ErrorType, maxValueBytes)
	if e.Response != "" {
		if e.Succeeded() {
			e.Response = ""
			return e
		}
		message, o := readOutcome(e.Response)
		if o == outcomeSuccess {
			message = ""
		}
		room := MaxEvidenceBytes - min(len(e.Error), MaxEvidenceBytes/2)
		if len(message) > room || mayHoldData(message) {
			message = shrink(message, room)
		}
		if message != e.Response {
			// What marked it as a failure may be among what was dropped.
			e.Response, e.Failed = message, true
		}
	}
	if room := MaxEvidenceBytes - len(e.Response); len(e.Error) > room {
		e.Error = shrink(e.Error, room)
	}
	return e
}

func mayHoldData(message string) bool {
	return strings.Contains(message, `"mimeType"`) || strings.Contains(message, `"blob"`) ||
		strings.Contains(message, `"data"`) && (strings.Contains(message, `"errors"`) || strings.Contains(message, `"image"`) || strings.Contains(message, `"audio"`))
}

// shrink fits s into limit bytes. JSON stays JSON, with its strings and lists cut ever shorter.
func shrink(s string, limit int) string {
	if value, ok := parseContainer(s); ok {
		for _, p := range []pruning{{limit, limit}, {limit / 2, 20}, {limit / 8, 8}, {limit / 64, 3}} {
			if out := p.appendValue(nil, value, 0); len(out) <= limit {
				return string(out)
			}
		}
	}
	return headAndTail(s, limit)
}

func parseContainer(s string) (gjson.Result, bool) {
	if s == "" || s[0] != '{' && s[0] != '[' || !isJSON(s) {
		return gjson.Result{}, false
	}
	return gjson.Parse(s), true
}

type pruning struct{ stringBytes, items int }

func (p pruning) appendValue(dst []byte, value gjson.Result, depth int) []byte {
	switch {
	case value.Type == gjson.String && len(value.Str) > p.stringBytes:
		if inner, ok := parseContainer(value.Str); ok && depth < loose.MaxDepth {
			// Each level of encoding doubles the escapes, so it counts for many of nesting.
			return gjson.AppendJSONString(dst, string(p.appendValue(nil, inner, depth+loose.MaxDepth/4)))
		}
		return gjson.AppendJSONString(dst, headAndTail(value.Str, p.stringBytes))
	case value.Type != gjson.JSON:
		return append(dst, value.Raw...)
	case depth >= loose.MaxDepth:
		return append(dst, "null"...)
	}
	dst = append(dst, value.Raw[0])
	kept := 0
	for key, member := range value.ForEach {
		if value.IsArray() && kept == p.items {
			break
		}
		if isMedia(member) || key.Str == "data" && isPartialResult(value) {
			continue
		}
		if kept++; kept > 1 {
			dst = append(dst, ',')
		}
		if value.IsObject() {
			dst = append(append(dst, key.Raw...), ':')
		}
		dst = p.appendValue(dst, member, depth+1)
	}
	return append(dst, value.Raw[0]+2) // the matching bracket
}

func isMedia(block gjson.Result) bool {
	if !block.IsObject() {
		return false
	}
	kind := block.Get("type").Str
	return (kind == "image" || kind == "audio") && block.Get("data").Exists() || kind == "resource" && block.Get("resource.blob").Exists()
}

// isPartialResult reports GraphQL's answer with both errors and data.
func isPartialResult(object gjson.Result) bool { return object.Get("errors.0.message").Exists() }

// headAndTail keeps both ends, since languages differ in which end of a stack trace names the cause.
func headAndTail(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	half := (limit - len(cutMark)) / 2
	tail := s[len(s)-half:]
	if line := strings.IndexByte(tail, '\n'); line >= 0 && line < half/2 {
		tail = tail[line+1:]
	}
	for i := 1; i < utf8.UTFMax && tail != "" && !utf8.RuneStart(tail[0]); i++ {
		tail = tail[1:]
	}
	return head(s, half) + cutMark + tail
}

// head cuts s to at most limit bytes, between characters.
func head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for i := 1; i < utf8.UTFMax && limit > 0 && !utf8.RuneStart(s[limit]); i++ {
		limit--
	}
	return s[:limit]
}
