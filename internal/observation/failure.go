package observation

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/VictoriaMetrics/easyproto"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcp-faultline/faultline/classify"
)

// A Failure is stored as a protobuf message with these fields. Add; never renumber.
const (
	fieldTraceID = iota + 1
	fieldHTTPMethod
	fieldHTTPStatus
	fieldHeader // repeated, "name:value"
	fieldCredentialSent
	fieldInSession
	fieldResponse
	fieldError
	fieldErrorType
	fieldRPCCode
	fieldVerdict // JSON, in the verdict's public form
)

// Append encodes the failure. The result is never empty.
func (f *Failure) Append(dst []byte) []byte {
	text := func(field protowire.Number, s string) {
		if s != "" {
			dst = protowire.AppendString(protowire.AppendTag(dst, field, protowire.BytesType), s)
		}
	}
	number := func(field protowire.Number, n int) {
		dst = protowire.AppendVarint(protowire.AppendTag(dst, field, protowire.VarintType), protowire.EncodeZigZag(int64(n)))
	}
	dst = protowire.AppendBytes(protowire.AppendTag(dst, fieldTraceID, protowire.BytesType), f.TraceID[:])
	if f.Verdict != nil {
		verdict, _ := json.Marshal(f.Verdict) // A verdict holds only text and finite numbers.
		text(fieldVerdict, string(verdict))
		return dst
	}
	e := &f.Evidence
	text(fieldHTTPMethod, e.HTTPMethod)
	number(fieldHTTPStatus, e.HTTPStatus)
	if len(e.Headers) > 0 {
		for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
			text(fieldHeader, name+":"+e.Headers[name])
		}
	}
	if e.CredentialSent != nil {
		number(fieldCredentialSent, int(protowire.EncodeBool(*e.CredentialSent)))
	}
	if e.InSession {
		number(fieldInSession, 1)
	}
	if e.RPCCode != nil {
		number(fieldRPCCode, *e.RPCCode)
	}
	text(fieldErrorType, e.ErrorType)
	text(fieldResponse, e.Response)
	text(fieldError, e.Error)
	return dst
}

// ParseFailure is the inverse of Append. The result's text is part of encoded.
func ParseFailure(encoded string) (Failure, error) {
	var f Failure
	e := &f.Evidence
	e.Failed = true
	var field easyproto.FieldContext
	// The bytes are only read.
	for src := unsafe.Slice(unsafe.StringData(encoded), len(encoded)); len(src) > 0; {
		var err error
		if src, err = field.NextField(src); err != nil {
			return f, fmt.Errorf("stored failure: %w", err)
		}
		text, _ := field.String()
		number, _ := field.Sint64()
		switch field.FieldNum {
		case fieldTraceID:
			copy(f.TraceID[:], text)
		case fieldHTTPMethod:
			e.HTTPMethod = text
		case fieldHTTPStatus:
			e.HTTPStatus = int(number)
		case fieldHeader:
			if e.Headers == nil {
				e.Headers = map[string]string{}
			}
			name, value, _ := strings.Cut(text, ":")
			e.Headers[name] = value
		case fieldCredentialSent:
			e.CredentialSent = new(number != 0)
		case fieldInSession:
			e.InSession = true
		case fieldResponse:
			e.Response = text
		case fieldError:
			e.Error = text
		case fieldErrorType:
			e.ErrorType = text
		case fieldRPCCode:
			e.RPCCode = new(int(number))
		case fieldVerdict:
			if f.Verdict, err = parseVerdict(text); err != nil {
				return f, fmt.Errorf("stored verdict: %w", err)
			}
		}
	}
	return f, nil
}

func parseVerdict(text string) (verdict *classify.Verdict, err error) {
	err = json.Unmarshal([]byte(text), &verdict)
	return verdict, err
}
