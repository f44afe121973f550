package event

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// fields reads an object's values in any spelling that leaves no doubt, and
// remembers the first one that does not.
type fields struct {
	object gjson.Result
	values map[string]gjson.Result
	err    error
}

func newFields(object gjson.Result) *fields { return &fields{object: object, values: object.Map()} }

func (f *fields) has(keys ...string) bool {
	for _, key := range keys {
		if f.values[key].Type != gjson.Null {
			return true
		}
	}
	return false
}

// mentions is has, for which null counts too.
func (f *fields) mentions(key string) bool { return f.values[key].Exists() }

func (f *fields) refuse(key, want string) {
	if f.err != nil {
		return
	}
	// The reason is logged and kept, so it quotes nothing that could hold a session or a payment.
	var got string
	switch value := f.values[key]; {
	case value.IsObject():
		got = "an object"
	case value.IsArray():
		got = "a list"
	case key == "headers":
		got = "a single value"
	default:
		got = redact.Text(value.Raw)
	}
	f.err = fmt.Errorf("%s is %.60s; want %s", key, got, want)
}

func (f *fields) text(key string) string {
	switch value := f.values[key]; value.Type {
	case gjson.JSON:
		f.refuse(key, "text")
	case gjson.Number:
		return value.Raw
	case gjson.String:
		return strings.TrimSpace(value.Str)
	}
	return ""
}

// body returns text as it is and anything else as JSON.
func (f *fields) body(key string) string {
	if value := f.values[key]; value.Type != gjson.False {
		return value.String()
	}
	return ""
}

func (f *fields) number(key string, lowest, highest float64) (float64, bool) {
	text := f.text(key)
	if text == "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	if ok := err == nil && n >= lowest && n <= highest; !ok {
		f.refuse(key, fmt.Sprintf("a number from %.0f to %.0f", lowest, highest))
		return 0, false
	}
	return n, true
}

func (f *fields) truth(key string) *bool {
	text := strings.TrimSpace(f.values[key].String())
	if text == "" {
		return nil
	}
	truth, err := strconv.ParseBool(text)
	if err != nil {
		f.refuse(key, "true or false")
	}
	return &truth
}

func (f *fields) id(key string, dst []byte) {
	text := f.text(key)
	if text == "" {
		return
	}
	id, err := emitter.DecodeID(text)
	if err != nil || len(id) != len(dst) {
		f.refuse(key, fmt.Sprintf("%d hexadecimal digits", 2*len(dst)))
	}
	copy(dst, id)
}

func (f *fields) headers(key string) map[string]string {
	if !f.has(key) {
		return nil
	}
	if !f.values[key].IsObject() {
		f.refuse(key, "an object of names and values")
	}
	headers := map[string]string{}
	for name, value := range f.values[key].Map() {
		headers[name] = emitter.HeaderValue(value.String())
	}
	return headers
}

// time wants a zone: an event's sender can add one, and a guess would put calls in the wrong hour.
func (f *fields) time(key string) time.Time {
	text := f.text(key)
	t, zoned := record.ParseTime(text)
	if text != "" && !zoned {
		f.refuse(key, record.WantTime)
	}
	return t
}
