package observation

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"unsafe"
)

// A queue message holds one or more chunks, end to end, so that requests can share a message
// without being encoded again. Earlier releases did not compress them. Version 2 of a chunk:
//
//	chunk  = version:u8 count:u32 record*
//	record = trace:u64 span:u64 parent:u64 origin:u64 start:i64 duration:i64
//	         arguments:u32 labels:u32 [text] tenant:text caller:text failure:text
//	text   = length:u32 bytes
//
// Numbers are little-endian. labels is an index into the labels that the chunk
// has defined so far; the next free index is followed by a definition. Version 1
// lacks arguments and tenant.
const chunkVersion = 2

// ChunkBytes is the size at which a chunk is closed. One more record, whose
// evidence is bounded, still fits well inside NATS's default payload limit.
const ChunkBytes = 256 << 10

// An Encoder packs observations into chunks.
type Encoder struct {
	chunks [][]byte
	open   []byte
	count  uint32
	// labels outlives a chunk, so that each is encoded once. defined is those of the open chunk.
	labels  map[*Labels]*definition
	defined []*definition
}

type definition struct {
	text  string
	index int
}

const maxDefinitions = 8192

// Add appends a copy of o.
func (e *Encoder) Add(o *Observation) {
	le, b := binary.LittleEndian, e.open
	if e.count == 0 {
		if spare, ok := spareChunks.Get().(*[]byte); ok {
			b = *spare
		}
		b = append(b[:0], chunkVersion, 0, 0, 0, 0)
		if e.labels == nil || len(e.labels) > maxDefinitions {
			e.labels = map[*Labels]*definition{}
		}
	}
	for _, n := range [...]uint64{o.Trace, o.Span, o.Parent, o.Origin, uint64(o.Start), uint64(o.Duration)} {
		b = le.AppendUint64(b, n)
	}
	b = le.AppendUint32(b, o.Arguments)
	d := e.labels[o.Labels]
	if d == nil {
		d = &definition{text: o.Labels.String()}
		e.labels[o.Labels] = d
	}
	if d.index < len(e.defined) && e.defined[d.index] == d {
		b = le.AppendUint32(b, uint32(d.index))
	} else {
		d.index, e.defined = len(e.defined), append(e.defined, d)
		b = appendText(le.AppendUint32(b, uint32(d.index)), d.text)
	}
	e.open = appendText(appendText(appendText(b, o.Tenant), o.Caller), o.Failure)
	e.count++
	if len(e.open) >= ChunkBytes {
		e.closeChunk()
	}
}

// Chunks returns what was added, and empties the encoder.
func (e *Encoder) Chunks() [][]byte {
	if e.count > 0 {
		e.closeChunk()
	}
	chunks := e.chunks
	e.chunks = nil
	return chunks
}

func (e *Encoder) closeChunk() {
	binary.LittleEndian.PutUint32(e.open[1:], e.count)
	e.chunks = append(e.chunks, e.open)
	e.open, e.count, e.defined = nil, 0, e.defined[:0]
}

var spareChunks sync.Pool

// Recycle lets an encoder use a chunk's memory again.
func Recycle(chunk []byte) { spareChunks.Put(&chunk) }

func appendText(dst []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(s))), s...)
}

// A Dictionary parses each distinct encoding of labels once.
type Dictionary map[string]*Labels

// Labels returns the shared Labels for an encoding.
func (d Dictionary) Labels(encoded string) (*Labels, error) {
	if labels, ok := d[encoded]; ok {
		return labels, nil
	}
	encoded = strings.Clone(encoded) // Do not pin the message that it came in.
	labels, err := ParseLabels(encoded)
	if err == nil {
		d[encoded] = labels
	}
	return labels, err
}

// Texts is the inverse of a Dictionary: it encodes each shared Labels once.
type Texts map[*Labels]string

// Text returns the labels' encoding.
func (t Texts) Text(l *Labels) string {
	text, ok := t[l]
	if !ok {
		text = l.String()
		t[l] = text
	}
	return text
}

var errCutShort = errors.New("the message is cut short")

// Decode appends a message's observations to dst; their text may point into message. On an
// error it returns dst as it was: a message is taken whole or not at all. What it
// accepts can be settled.
func (d Dictionary) Decode(dst []Observation, message []byte) ([]Observation, error) {
	if isCompressed(message) {
		var err error
		if message, err = AppendChunks(nil, message); err != nil {
			return dst, err
		}
	}
	r := reader{rest: unsafe.String(unsafe.SliceData(message), len(message))}
	out := dst
	var defined []*Labels
	for r.rest != "" {
		version := r.number(1)
		if version < 1 || version > chunkVersion {
			return dst, fmt.Errorf("the message has format version %d; this release reads up to version %d", version, compressedVersion)
		}
		defined = defined[:0]
		for range r.number(4) {
			o := Observation{
				Trace: r.number(8), Span: r.number(8), Parent: r.number(8), Origin: r.number(8),
				Start: int64(r.number(8)), Duration: int64(r.number(8)),
			}
			if version >= 2 {
				o.Arguments = uint32(r.number(4))
			}
			index := int(r.number(4))
			if index == len(defined) {
				labels, err := d.Labels(r.text())
				if err != nil && !r.short {
					return dst, err
				}
				defined = append(defined, labels)
			}
			if version >= 2 {
				o.Tenant = r.text()
			}
			o.Caller, o.Failure = r.text(), r.text()
			if r.short {
				return dst, errCutShort
			}
			if index >= len(defined) {
				return dst, fmt.Errorf("the message uses labels %d, which it does not define", index)
			}
			if o.Start < 0 || o.Start/1e6 > math.MaxUint32 {
				return dst, fmt.Errorf("the message holds the impossible time %d", o.Start)
			}
			if _, err := ParseFailure(o.Failure); err != nil {
				return dst, err
			}
			o.Labels = defined[index]
			out = append(out, o)
		}
		if r.short {
			return dst, errCutShort
		}
	}
	return out, nil
}

// A reader yields zeros once it has run short, so that callers check once a record.
type reader struct {
	rest  string
	short bool
}

func (r *reader) take(n int) string {
	if n > len(r.rest) {
		r.rest, r.short = "", true
		return ""
	}
	s := r.rest[:n]
	r.rest = r.rest[n:]
	return s
}

func (r *reader) number(size int) uint64 {
	var b [8]byte
	if size == len(b) && len(r.rest) >= len(b) {
		copy(b[:], r.take(8)[:8]) // A copy of a known size is one instruction.
	} else {
		copy(b[:], r.take(size))
	}
	return binary.LittleEndian.Uint64(b[:])
}

func (r *reader) text() string { return r.take(int(r.number(4))) }
