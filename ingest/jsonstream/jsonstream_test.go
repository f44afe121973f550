package jsonstream_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/jsonstream"
)

// read gives each item as its line and its value of a, or ! where it is bad.
func read(t *testing.T, input io.Reader) string {
	var items []string
	for r := jsonstream.NewReader(input); ; {
		item, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return strings.Join(items, " ")
		case err != nil:
			return err.Error()
		case item.Err != nil:
			items = append(items, fmt.Sprint(item.Line, ":!"))
		case !json.Valid(item.JSON):
			t.Errorf("%q was taken for JSON", item.JSON)
		default:
			items = append(items, fmt.Sprint(item.Line, ":", gjson.GetBytes(item.JSON, "a")))
		}
	}
}

func TestReader(t *testing.T) {
	f := func(input, want string) {
		t.Helper()
		for _, r := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
			if got := read(t, r); got != want {
				t.Errorf("%q: got %q, want %q", input, got, want)
			}
		}
	}
	f("", "")
	f(`{"a":1}{"a":"}\"{"}`, `1:1 1:}"{`)
	f("\ufeff{\"a\":1}\r\n\r\n{\"a\":2}\r\n", "1:1 3:2")
	f("\xff\xfe{\x00\"\x00a\x00\"\x00:\x001\x00}\x00", "1:1")
	f("[\n {\n  \"a\": 1\n },\n {\"a\": 2}\n]\n", "2:1 5:2")
	f("{\n\"b\":\n{\n},\n\"a\":1\n}", "1:1")
	f(`[{"a":1}, "x, y", [{"a":9}], {"a":2}]`, "1:1 1:! 1:! 1:2")
	f(`[{"a":1}, {"a":,}, {"a":2}]`, "1:1 1:! 1:2")
	f(`[{"a":1},`, "1:1 1:!")
	for _, bad := range []string{`{"a":"cut`, `{"a":`, `{"a":1,`, `{"a":[`, `{"a":1`, `{a:1}`, `starting up`, `[WARN] slow`, strings.Repeat(`{"a":`, 200)} {
		f("{\"a\":1}\n"+bad+"\n{\"a\":2}\n{\"a\":3}\n", "1:1 2:! 3:2 4:3")
	}
}

func TestAnItemOverTheLimitIsRefused(t *testing.T) {
	if got := read(t, strings.NewReader(`{"a":"`+strings.Repeat("x", jsonstream.MaxBytes))); !strings.Contains(got, "limit of 32 MiB") {
		t.Errorf("got %.100q", got)
	}
}

func FuzzReader(f *testing.F) {
	f.Add("[{\"a\":1},\n{\"a\":\"\\\"\n{\"a\":[{}]} x")
	f.Fuzz(func(t *testing.T, input string) { read(t, strings.NewReader(input)) })
}
