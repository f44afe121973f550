package otlp

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unsafe"
)

// Limits on a structured value. One that is deeper is an error; one that is larger is not read.
const (
	MaxDepth           = 64
	maxStructuredBytes = 1 << 20
)

// The fields of an AnyValue.
const (
	stringValue = iota + 1
	boolValue
	intValue
	doubleValue
	arrayValue
	listValue
)

// smallNumbers spares an allocation for the statuses and ports that most spans carry.
var smallNumbers = func() (texts [600]string) {
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	return texts
}()

func (r *reader) keyValue(pair []byte) (key, value string) {
	// Nearly every attribute is a short key and a short string, in either order.
	// Reading that shape directly takes a third off the cost of ingest.
	const first, second = 1<<3 | 2, 2<<3 | 2
	keyTag, key, rest := shortField(unsafe.String(unsafe.SliceData(pair), len(pair)))
	valueTag, value, rest := shortField(rest)
	if keyTag == second {
		keyTag, key, valueTag, value = valueTag, value, keyTag, key
	}
	if keyTag == first && valueTag == second && rest == "" {
		if tag, text, rest := shortField(value); tag == first && rest == "" {
			return key, text
		}
		return key, r.value(unsafe.Slice(unsafe.StringData(value), len(value)))
	}
	key, encoded := r.splitPair(pair)
	return key, r.value(encoded)
}

// shortField reads a field whose tag and length are one byte each. Otherwise tag is 0.
func shortField(message string) (tag byte, content, rest string) {
	if len(message) < 2 || message[1] >= 0x80 || int(message[1]) > len(message)-2 {
		return 0, "", ""
	}
	end := 2 + int(message[1])
	return message[0], message[2:end], message[end:]
}

func (r *reader) splitPair(pair []byte) (key string, value []byte) {
	for c := (cursor{rest: pair}); r.next(&c); {
		switch c.FieldNum {
		case 1:
			key = r.text(&c)
		case 2:
			value = r.bytes(&c)
		}
	}
	return key, value
}

// value returns an AnyValue as text: a structured one as JSON, and bytes as nothing.
func (r *reader) value(message []byte) (text string) {
	for c := (cursor{rest: message}); r.next(&c); {
		switch c.FieldNum {
		case stringValue:
			text = r.text(&c)
		case intValue:
			if n := r.varint(&c); n >= 0 && n < int64(len(smallNumbers)) {
				text = smallNumbers[n]
			} else {
				text = strconv.FormatInt(n, 10)
			}
		default:
			if text = ""; len(message) > maxStructuredBytes {
				continue
			}
			if value := r.structured(&c, 0); value != nil {
				encoded, _ := json.Marshal(value) // structured returns only what JSON can hold.
				text = string(encoded)
			}
		}
	}
	return text
}

func (r *reader) structured(c *cursor, depth int) any {
	if depth == MaxDepth {
		r.err = fmt.Errorf("a value is nested deeper than the limit of %d", MaxDepth)
		return nil
	}
	nested := func(message []byte) (value any) {
		for inner := (cursor{rest: message}); r.next(&inner); {
			value = r.structured(&inner, depth+1)
		}
		return value
	}
	switch c.FieldNum {
	case stringValue:
		return r.text(c)
	case boolValue:
		return r.varint(c) != 0
	case intValue:
		return r.varint(c)
	case doubleValue:
		if n := math.Float64frombits(r.fixed(c)); !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n
		}
	case arrayValue:
		items := []any{}
		r.field(r.bytes(c), 1, func(item []byte) { items = append(items, nested(item)) })
		return items
	case listValue:
		object := map[string]any{}
		r.field(r.bytes(c), 1, func(pair []byte) {
			key, value := r.splitPair(pair)
			object[key] = nested(value)
		})
		return object
	}
	return nil
}
