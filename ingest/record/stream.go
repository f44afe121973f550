package record

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcp-faultline/faultline/ingest/jsonstream"
)

// A Stream yields each record of a file or a body as a JSON object, whether it was saved
// as JSON, as lines of text, as a table, or as a page of a log store's answer.
type Stream struct {
	source *bufio.Reader
	next   func() (jsonstream.Item, error)
	// page holds the records that are left of the item at, which was a list of them.
	page   []string
	at     jsonstream.Item
	number int
	// sound is true once anything has looked like a record or a line of a log.
	sound bool
}

// NewStream reads UTF-8, or whatever a byte order mark announces.
func NewStream(r io.Reader) *Stream {
	return &Stream{source: bufio.NewReaderSize(transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), lineEnds{})), headBytes)}
}

// lineEnds makes a line feed of a carriage return that ends a line alone, as some spreadsheets write it.
type lineEnds struct{ transform.NopResetter }

func (lineEnds) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := copy(dst, src)
	if n < len(src) {
		err = transform.ErrShortDst
	}
	for i := range n {
		if src[i] != '\r' {
			continue
		}
		if i+1 == len(src) && !atEOF {
			return i, i, transform.ErrShortSrc
		}
		if i+1 == len(src) || src[i+1] != '\n' {
			dst[i] = '\n'
		}
	}
	return n, n, err
}

var errNoRecords = errors.New("not a JSON object, and nothing here is a line of a log or a table with a header")

// Next returns the next item, io.EOF after the last, or an error that ends the stream.
func (s *Stream) Next() (jsonstream.Item, error) {
	if s.next == nil {
		if s.next = tableIn(s.source); s.next == nil {
			s.next = jsonstream.NewReader(s.source).Next
		}
	}
	if len(s.page) == 0 {
		var err error
		if s.at, err = s.next(); errors.Is(err, io.EOF) && s.number > 0 && !s.sound {
			s.at, err = jsonstream.Item{Line: 1, Err: errNoRecords}, nil
		}
		if err != nil {
			return s.at, err
		}
		s.unpack()
	}
	if len(s.page) > 0 {
		s.at.JSON, s.page = []byte(s.page[0]), s.page[1:]
	}
	s.number++
	s.at.Number = s.number
	return s.at, nil
}

func (s *Stream) unpack() {
	// A brace without any key is part of what some program printed as it started.
	if !errors.Is(s.at.Err, jsonstream.ErrText) && (s.at.Err == nil || string(bytes.TrimSpace(s.at.JSON)) != "{") {
		if s.sound = true; s.at.Err == nil {
			s.page = recordsOn(s.at.JSON)
		}
		return
	}
	line := bytes.TrimSpace(s.at.JSON)
	object, structured := FromText(string(line))
	if !structured && bytes.HasSuffix(line, []byte("}")) && bytes.Contains(line, []byte(`":`)) && !bytes.Contains(line, []byte("{")) {
		s.sound, s.at.Err = true, errors.New("not a JSON object; is its start cut off?")
		return
	}
	s.sound = s.sound || structured || strings.Contains(object, `"logged.at":`) || strings.Contains(object, `"log.level":`)
	s.at.JSON, s.at.Err = []byte(object), nil
}

// lists are where log stores put the records of one answer.
var lists = map[string]string{
	"events": "@this", "logEvents": "@this", "logs": "@this", "entries": "@this", "records": "@this", "Records": "@this",
	"results": "@this", "items": "@this", "rows": "@this", "data": "@this", "hits": "hits",
}

// recordsOn returns the records of a page, and nil for any other object.
func recordsOn(object []byte) (records []string) {
	if !bytes.Contains(object, []byte("[")) {
		return nil
	}
	for key, value := range gjson.ParseBytes(object).ForEach {
		switch name := Fold(key.Str); {
		case name == "response" || name == "error" || name == "content" || name == "message" || name == "msg" || strings.Contains(name, "tool"):
			return nil // It is a record itself, which happens to hold a list.
		case key.Str == "data" && value.Get("resultType").Str == "streams":
			for _, entry := range value.Get("result.#.values|@flatten").Array() {
				records = append(records, "{"+string(appendMember(appendMember(nil, "line", entry.Get("1").Str), "timestamp", entry.Get("0").Str))+"}")
			}
		case lists[key.Str] != "" && records == nil:
			if list := value.Get(lists[key.Str]); list.IsArray() {
				for _, entry := range list.Array() {
					if !entry.IsObject() {
						return nil
					}
					records = append(records, entry.Raw)
				}
			}
		}
	}
	return records
}
