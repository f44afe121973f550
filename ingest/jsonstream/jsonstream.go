// Package jsonstream splits a stream into JSON objects, however they were saved:
// one a line, pretty-printed, or in an array. A broken object costs only itself.
package jsonstream

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one object.
const (
	MaxBytes = 32 << 20
	MaxDepth = 128
	// MaxValues bounds what decoding can take: a value of two bytes may become hundreds.
	MaxValues = 1_000_000
)

// An Item is one object, or one stretch of input that should have been.
type Item struct {
	// Number counts items from 1. Line is where the item starts.
	Number, Line int
	// JSON is valid until the next call of Next.
	JSON []byte
	// Err says why the item is no JSON object. Reading goes on after it.
	Err error
}

// ErrText is the Err of a line that is not JSON at all, such as a line of a text log.
var ErrText = errors.New("not a JSON object")

// Blame prefixes err with where the item is.
func (i Item) Blame(err error) error {
	return fmt.Errorf("item %d (line %d): %w", i.Number, i.Line, err)
}

// A Reader yields the items of a stream, holding one at a time.
type Reader struct {
	scanner *bufio.Scanner
	item    Item
	line    int
	inArray bool
	object  objectScan
	// retryAt is how much data to wait for before looking for the end of a bad item again.
	retryAt int
}

// NewReader reads UTF-8, or whatever a byte order mark announces.
func NewReader(r io.Reader) *Reader {
	reader := &Reader{line: 1, scanner: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	reader.scanner.Buffer(nil, MaxBytes)
	reader.scanner.Split(reader.split)
	return reader
}

// Next returns the next item, io.EOF after the last, or an error that ends the stream.
func (r *Reader) Next() (Item, error) {
	if r.scanner.Scan() {
		return r.item, nil
	}
	switch err := r.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Item{}, fmt.Errorf("line %d: an item is larger than the limit of %d MiB", r.line, MaxBytes>>20)
	case err != nil:
		return Item{}, err
	case r.inArray:
		r.inArray = false
		return Item{Number: r.item.Number + 1, Line: r.line, Err: errors.New("the input ends inside an array; is it cut short?")}, nil
	}
	return Item{}, io.EOF
}

func (r *Reader) split(data []byte, atEOF bool) (int, []byte, error) {
	skipped := r.skipSeparators(data)
	data = data[skipped:]
	if len(data) == 0 || (len(data) < r.retryAt || afterBracket(data) == 0) && !atEOF {
		return skipped, nil, nil
	}
	var length int
	var err error
	switch {
	case data[0] == '{' && (r.inArray || afterBracket(data) != '\''):
		length, err = r.object.scan(data, atEOF)
	case r.inArray:
		length, err = r.scanOther(data, atEOF), errors.New("not a JSON object")
	default:
		length, err = r.scanOther(data, atEOF), ErrText
	}
	if length == 0 {
		// That search starts over each time, so a long one must not follow every read.
		if r.object.at < len(data) && len(data) > 64<<10 {
			r.retryAt = 2 * len(data)
		}
		return skipped, nil, nil
	}
	r.object, r.retryAt = objectScan{}, 0
	r.item = Item{Number: r.item.Number + 1, Line: r.line, JSON: data[:length], Err: err}
	r.line += bytes.Count(data[:length], []byte{'\n'})
	return skipped + length, data[:length], nil
}

func (r *Reader) skipSeparators(data []byte) int {
	for i, c := range data {
		switch {
		case c == '\n':
			r.line++
		case c == ' ' || c == '\t' || c == '\r' || c == ',':
		// Text such as "[WARN] ..." only looks like the start of an array.
		case c == '[' && !r.inArray && strings.IndexByte(`{]"`, afterBracket(data[i:])) >= 0, c == ']' && r.inArray:
			r.inArray = !r.inArray
		default:
			return i
		}
	}
	return len(data)
}

// afterBracket returns what follows an opening bracket and white space, or 0 if that has yet to come.
// Of data that starts otherwise, it returns a space.
func afterBracket(data []byte) byte {
	if data[0] != '[' && data[0] != '{' {
		return ' '
	}
	if rest := bytes.TrimLeft(data[1:], " \t\r\n"); len(rest) > 0 {
		return max(rest[0], 1)
	}
	return 0
}

// scanOther measures something that is no object: an array's element, or else a line.
func (r *Reader) scanOther(data []byte, atEOF bool) int {
	if r.inArray {
		var value json.RawMessage
		if json.NewDecoder(bytes.NewReader(data)).Decode(&value) == nil && (len(value) < len(data) || atEOF) {
			return len(value)
		}
	}
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		if !atEOF {
			return 0
		}
		end = len(data)
	}
	r.inArray = r.inArray && bytes.IndexByte(data[:end], ']') < 0
	return end
}

// objectScan finds an object's end. It keeps its place between reads.
type objectScan struct {
	at, depth, values int
	inString, escaped bool
	// last is the latest byte outside strings that was not white space.
	last byte
}

// scan returns the length of the object that data starts with, or 0 if it needs more data.
func (s *objectScan) scan(data []byte, atEOF bool) (int, error) {
	for ; s.at < len(data); s.at++ {
		c := data[s.at]
		switch {
		case s.escaped && c != '\n':
			s.escaped = false
		case s.inString && c != '\n':
			s.inString, s.escaped = c != '"', c == '\\'
		case s.inString:
			return broken(data, s.at+1, atEOF, nil)
		case c == '{' || c == '[':
			if s.at > 0 && s.last != ':' && s.last != ',' && s.last != '[' {
				return broken(data, s.at+1, atEOF, nil)
			}
			if s.depth >= MaxDepth {
				return broken(data, s.at+1, atEOF, fmt.Errorf("nested deeper than the limit of %d", MaxDepth))
			}
			s.depth, s.values, s.last = s.depth+1, s.values+1, c
		case c == '}' || c == ']':
			if s.depth > 1 {
				s.depth, s.last = s.depth-1, c
			} else if gjson.ValidBytes(data[:s.at+1]) {
				return s.at + 1, nil
			} else {
				return delimited(data[:s.at+1])
			}
		case c == ',':
			if s.values, s.last = s.values+1, c; s.values > MaxValues {
				return broken(data, s.at+1, atEOF, fmt.Errorf("more values than the limit of %d; send smaller batches", MaxValues))
			}
		case c > ' ':
			s.inString, s.last = c == '"', c
		}
	}
	if atEOF {
		return broken(data, len(data), true, nil)
	}
	return 0, nil
}

// delimited is for an object whose brackets balance but which is not valid.
func delimited(object []byte) (int, error) { return broken(object, len(object), true, nil) }

// nextRecord finds a line that starts an object, or starts with a letter or a digit as no line inside one does.
var nextRecord = regexp.MustCompile(`\n[{\w]`)

// broken ends a bad object before the next line that starts a record, since
// what was read as its inside may be the good lines after it.
func broken(data []byte, seen int, atEOF bool, cause error) (int, error) {
	length := len(data)
	if at := nextRecord.FindIndex(data); at != nil {
		length = at[0]
	} else if !atEOF {
		return 0, nil
	}
	if cause == nil {
		cause = json.Unmarshal(data[:min(seen, length)], new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](cause); ok {
			if further := bytes.Count(data[:max(0, syntax.Offset-1)], []byte{'\n'}); further > 0 {
				cause = fmt.Errorf("%w, %d lines further on", cause, further)
			}
		}
		cause = fmt.Errorf("not valid JSON: %w", cause)
	}
	return length, cause
}

// IsObject reports whether data, which starts with a brace, is one valid object within the limits.
func IsObject(data []byte) bool {
	length, err := new(objectScan).scan(data, true)
	return err == nil && len(bytes.TrimSpace(data[length:])) == 0
}
