package record

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/jsonstream"
)

// A table's header is looked for in so many bytes and lines, since a title may stand above it.
const (
	headBytes = 16 << 10
	headLines = 8
)

var (
	columnName = regexp.MustCompile(`^[^\d={}"][^={}"]{0,80}$`)
	// keyColumn is true of some column of any table that could hold calls.
	keyColumn = regexp.MustCompile(`(^|\.)(tool|method|status|error|response|message|line|log|raw|payload|body|time|timestamp|date)$|(^|\.)(tool|mcp)\.`)
)

// tableIn returns a reader of rows if source starts with a table, and otherwise leaves source unread.
func tableIn(source *bufio.Reader) func() (jsonstream.Item, error) {
	// JSON must not wait for more input: it may come from tail -f.
	if first, _ := source.Peek(1); len(first) == 0 || first[0] == '{' || first[0] == '[' {
		return nil
	}
	head, _ := source.Peek(headBytes)
	skipped, lines := 0, 0
	for line := range bytes.Lines(head) {
		if text := bytes.TrimSpace(line); lines == headLines || bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("[")) {
			break
		}
		for _, separator := range ",;\t|" {
			rows := newCSV(bytes.NewReader(head[skipped:]), separator)
			header, _ := rows.Read()
			// A title may have a comma in it, but no row below it has.
			if first, err := rows.Read(); len(bytes.TrimSpace(line)) > 0 && isHeader(header) && (len(first) > len(header)/2 || err != nil) {
				_, _ = source.Discard(skipped + len(line)) // They were peeked.
				return (&table{newCSV(source, separator), header, lines + 1}).next
			}
		}
		skipped, lines = skipped+len(line), lines+1
	}
	return nil
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = separator, -1, separator != '\t'
	return rows
}

func isHeader(cells []string) bool {
	names, telling := 0, false
	for _, cell := range cells {
		if cell = strings.TrimSpace(cell); cell == "" {
			continue
		}
		if !columnName.MatchString(cell) || strings.Count(cell, " ") > 3 {
			return false
		}
		names, telling = names+1, telling || keyColumn.MatchString(Fold(cell))
	}
	return names > 1 && telling
}

type table struct {
	rows       *csv.Reader
	header     []string
	linesAbove int
}

func (t *table) next() (jsonstream.Item, error) {
	for {
		cells, err := t.rows.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return jsonstream.Item{Line: t.linesAbove + bad.StartLine, Err: fmt.Errorf("not valid CSV: %w", bad.Err)}, nil
		}
		if err != nil {
			return jsonstream.Item{}, err
		}
		if !hasText(cells) || slices.Equal(cells, t.header) {
			continue
		}
		line, _ := t.rows.FieldPos(0)
		item := jsonstream.Item{Line: t.linesAbove + line}
		if len(cells) > len(t.header) && hasText(cells[len(t.header):]) {
			item.Err = fmt.Errorf("the row has %d cells, and the header %d; is a separator not in quotes?", len(cells), len(t.header))
			return item, nil
		}
		item.JSON = t.object(cells)
		return item, nil
	}
}

func hasText(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) != "" }

// object makes an empty cell null, and names the columns as an event does: "HTTP Status" is http_status.
func (t *table) object(cells []string) []byte {
	object := []byte{'{'}
	for i, name := range t.header {
		if name = strings.ReplaceAll(Fold(name), ".", "_"); name == "" {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		if name == "raw" || name == "text_payload" || name == "json_payload" {
			name = "line"
		}
		// An event's time must have a zone, which a spreadsheet drops. A log's need not.
		if name == "time" && i < len(cells) {
			if _, zoned := ParseTime(strings.TrimSpace(cells[i])); !zoned && !slices.ContainsFunc(t.header, func(h string) bool { return Fold(h) == "date" }) && hasText(cells[i:i+1]) {
				name = "timestamp"
			}
		}
		object = append(gjson.AppendJSONString(object, name), ':')
		if i < len(cells) && hasText(cells[i:i+1]) {
			object = gjson.AppendJSONString(object, strings.TrimSpace(cells[i]))
		} else {
			object = append(object, "null"...)
		}
	}
	return append(object, '}')
}
