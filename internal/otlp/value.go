package otlp

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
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
	key, encoded := r.splitPair(pair)
	return key, r.value(encoded)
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
