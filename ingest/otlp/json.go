package otlp

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// A Signal is a kind of export request, with the keys that its JSON has.
type Signal struct {
	Noun                       string
	Resources, Scopes, Records string
	toProtobuf                 func([]byte) ([]byte, error)
}

// The signals that Faultline reads.
var (
	TraceSignal = Signal{"span", "resourceSpans", "scopeSpans", "spans", func(request []byte) ([]byte, error) {
		traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(request)
		if err != nil {
			return nil, err
		}
		return new(ptrace.ProtoMarshaler).MarshalTraces(traces)
	}}
	LogSignal = Signal{"log record", "resourceLogs", "scopeLogs", "logRecords", func(request []byte) ([]byte, error) {
		logs, err := new(plog.JSONUnmarshaler).UnmarshalLogs(request)
		if err != nil {
			return nil, err
		}
		return new(plog.ProtoMarshaler).MarshalLogs(logs)
	}}
)

// FromJSON passes a valid JSON request on as protobuf. If any of it cannot be read,
// it goes record by record, so that one bad id costs only its own span.
func (s Signal) FromJSON(request []byte, good func(protobuf []byte) error, bad func(error)) error {
	protobuf, whole := s.toProtobuf(request)
	if whole != nil && bytes.Contains(request, []byte("null")) {
		// Protobuf's JSON allows null for any absent field, and the Collector's decoder does not.
		request = appendWithoutNulls(nil, gjson.ParseBytes(request))
		protobuf, whole = s.toProtobuf(request)
	}
	if whole == nil {
		return good(protobuf)
	}
	orEmpty := func(part gjson.Result) string {
		if part.IsObject() {
			return part.Raw
		}
		return "{}"
	}
	// Each record repeats its resource, which must not multiply a request's size without bound.
	budget, records := 8*len(request), 0
	for _, resources := range gjson.GetBytes(request, s.Resources).Array() {
		resource := orEmpty(resources.Get("resource"))
		for _, scopes := range resources.Get(s.Scopes).Array() {
			scope := orEmpty(scopes.Get("scope"))
			for _, record := range scopes.Get(s.Records).Array() {
				single := fmt.Appendf(nil, `{%q:[{"resource":%s,%q:[{"scope":%s,%q:[%s]}]}]}`, s.Resources, resource, s.Scopes, scope, s.Records, record.Raw)
				if budget -= len(single); budget < 0 {
					return plain(whole)
				}
				records++
				if protobuf, err := s.toProtobuf(single); err != nil {
					bad(plain(err))
				} else if err := good(protobuf); err != nil {
					return err
				}
			}
		}
	}
	if records == 0 {
		return plain(whole)
	}
	return nil
}

func appendWithoutNulls(dst []byte, value gjson.Result) []byte {
	if value.Type != gjson.JSON {
		return append(dst, value.Raw...)
	}
	dst = append(dst, value.Raw[0])
	empty := len(dst)
	for key, member := range value.ForEach {
		if member.Type == gjson.Null {
			continue
		}
		if len(dst) > empty {
			dst = append(dst, ',')
		}
		if value.IsObject() {
			dst = append(append(dst, key.Raw...), ':')
		}
		dst = appendWithoutNulls(dst, member)
	}
	return append(dst, value.Raw[len(value.Raw)-1])
}

// plain drops the stretch of input that the decoder quotes, which may hold a secret.
func plain(err error) error {
	cause, _, _ := strings.Cut(err.Error(), ", error found in")
	return errors.New("not valid OTLP/JSON: " + cause)
}
