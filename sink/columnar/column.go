package columnar

import (
	"time"

	"github.com/ClickHouse/ch-go/proto"
)

// A Column is a name, and a way to encode a stretch of its values.
type Column struct {
	name string
	// fill reuses what it returned for the block before.
	fill func(before proto.ColInput, kind proto.ColumnType, from, to int) proto.ColInput
}

// A Value is what a column can hold. An int64 is a DateTime in Unix seconds, and a time.Time a DateTime64(6).
type Value interface {
	bool | uint16 | uint32 | uint64 | int32 | int64 | float64 | string | [16]byte | time.Time | []uint8 | []float32 |
		proto.Nullable[int64] | proto.Nullable[float32] | proto.Nullable[float64]
}

// Of is a column with a value from each of rows.
func Of[Row any, V Value](name string, rows []Row, value func(*Row) V) Column {
	return Column{name, func(before proto.ColInput, kind proto.ColumnType, from, to int) proto.ColInput {
		if text, ok := any(value).(func(*Row) string); ok && kind.Base() == proto.ColumnTypeLowCardinality {
			return fillDictionary(before, rows[from:to], text, func(s string) string { return s })
		}
		column, ok := before.(appender[V])
		if !ok {
			column = newColumn[V]().(appender[V])
		}
		column.Reset()
		for i := from; i < to; i++ {
			column.Append(value(&rows[i]))
		}
		return column
	}}
}

// Constant is a column with one value in every row.
func Constant[V Value](name string, value V) Column {
	return Column{name, func(before proto.ColInput, kind proto.ColumnType, from, to int) proto.ColInput {
		return Of(name, make([]struct{}, to), func(*struct{}) V { return value }).fill(before, kind, from, to)
	}}
}

// Coded is a LowCardinality column whose rows have keys that are quicker to compare than their text.
func Coded[Row any, Key comparable](name string, rows []Row, key func(*Row) Key, text func(Key) string) Column {
	return Column{name, func(before proto.ColInput, _ proto.ColumnType, from, to int) proto.ColInput {
		return fillDictionary(before, rows[from:to], key, text)
	}}
}

type appender[V any] interface {
	proto.ColInput
	Append(V)
	Reset()
}

func newColumn[V Value]() proto.ColInput {
	switch any(*new(V)).(type) {
	case bool:
		return new(proto.ColBool)
	case uint16:
		return new(proto.ColUInt16)
	case uint32:
		return new(proto.ColUInt32)
	case uint64:
		return new(proto.ColUInt64)
	case int32:
		return new(proto.ColInt32)
	case int64:
		return new(seconds)
	case float64:
		return new(proto.ColFloat64)
	case [16]byte:
		return new(proto.ColFixedStr16)
	case time.Time:
		return new(proto.ColDateTime64).WithPrecision(proto.PrecisionMicro)
	case []uint8:
		return new(proto.ColUInt8).Array()
	case []float32:
		return new(proto.ColFloat32).Array()
	case proto.Nullable[int64]:
		return new(proto.ColInt64).Nullable()
	case proto.Nullable[float32]:
		return new(proto.ColFloat32).Nullable()
	case proto.Nullable[float64]:
		return new(proto.ColFloat64).Nullable()
	}
	return new(proto.ColStr)
}

type seconds struct{ proto.ColUInt32 }

func (*seconds) Type() proto.ColumnType { return "DateTime('UTC')" }

func (s *seconds) Append(unix int64) { s.ColUInt32.Append(uint32(unix)) }

type dictionary[Key comparable] struct {
	proto.ColLowCardinalityRaw
	texts  proto.ColStr
	places map[Key]uint16
}

// fillDictionary looks a key up only where it differs from the one before. Most columns come in long runs.
func fillDictionary[Row any, Key comparable](before proto.ColInput, rows []Row, keyOf func(*Row) Key, text func(Key) string) proto.ColInput {
	d, ok := before.(*dictionary[Key])
	if !ok {
		d = &dictionary[Key]{places: map[Key]uint16{}}
		d.Index, d.Key = &d.texts, proto.KeyUInt16
	}
	d.Reset()
	clear(d.places)
	var latest Key
	var place uint16
	for i := range rows {
		if key := keyOf(&rows[i]); i == 0 || key != latest {
			if place, ok = d.places[key]; !ok {
				place = uint16(d.texts.Rows())
				d.places[key] = place
				d.texts.Append(text(key))
			}
			latest = key
		}
		d.Keys16 = append(d.Keys16, place)
	}
	return d
}
