package event

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/emitter"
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
	text := strings.ReplaceAll(strings.TrimPrefix(f.text(key), "0x"), "-", "")
	if text == "" {
		return
	}
	id, err := hex.DecodeString(text)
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

// Every layout states its zone: a guess would put calls in the wrong hour.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07",
	"2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 UTC",
	time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT",
}

func (f *fields) time(key string) time.Time {
	text := f.text(key)
	if text == "" {
		return time.Time{}
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 1e8 && n < 1e19 {
		// Since 1973, the size of a Unix time tells its unit.
		micros := n * 1e6
		for micros >= 1e17 {
			micros /= 1e3
		}
		return time.UnixMicro(int64(math.Round(micros)))
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return t
		}
	}
	f.refuse(key, "RFC 3339 with a zone, such as 2026-12-01T12:00:00Z, or Unix seconds, milliseconds or nanoseconds")
	return time.Time{}
}
