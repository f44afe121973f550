package tap

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func inPieces(w io.Writer, input string, size func() int) {
	for input != "" {
		n := min(len(input), size())
		_, _ = io.WriteString(w, input[:n])
		input = input[n:]
	}
}

func TestFramingDoesNotDependOnHowBytesArrive(t *testing.T) {
	var got []string
	note := func(outline string, _ bool) { got = append(got, outline) }
	stdio := func() io.Writer { return &lines{outliner{found: note}} }
	sse := func() io.Writer {
		return &events{data: outliner{found: note}, sawID: func(id string) { got = append(got, "id "+id) }}
	}
	f := func(reader func() io.Writer, input string, want ...string) {
		t.Helper()
		for size := 1; size <= len(input); size++ {
			got = nil
			if inPieces(reader(), input, func() int { return size }); !slices.Equal(got, want) {
				t.Fatalf("%q in pieces of %d: got %q, want %q", input, size, got, want)
			}
		}
	}
	f(stdio, `{ "a": "x \"} \\", "b": [1, {}] }`+"\r\n", `{"a":"x \"} \\","b":[1,{}]}`)
	f(stdio, `{"a":"\\\\\"\\\\"}`, `{"a":"\\\\\"\\\\"}`)
	f(stdio, `[{"a":1}, {"b":2}]`, `{"a":1}`, `{"b":2}`)
	f(stdio, "Listening {\"a\":1}\n[info] {}\n{\"open\n{\"b\":2}\n", `{"b":2}`)
	f(sse, ": ping\n\nevent: message\nid: 7\ndata: {\"a\":\ndata:1}\n\n", `{"a":1}`, "id 7")
	f(sse, "id:1\r\ndata: {\"a\":\r\ndata: 1}\r\n\r\nid:2\rdata:{}\r\r", `{"a":1}`, "id 1", `{}`, "id 2")
	f(sse, "\uFEFFdata: {}\n\ndata: {\"open\n\n: data: {}\ndata: {\"b\":2}\n\nid: unfinished\n", `{}`, `{"b":2}`)
}

func TestOutlinesAreBoundedJSONThatKeepsTheEnvelope(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var members strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&members, `"k%d":"v",`, i)
	}
	for name, content := range map[string]string{
		"one word":     `"` + strings.Repeat("A", 2<<20) + `"`,
		"escapes":      `"` + strings.Repeat(`\u00e9 é\"\\,`, 100_000) + `"`,
		"many blocks":  `[` + strings.Repeat(`{"type":"text","text":"a b","isError":false},`, 30_000) + `{}]`,
		"many members": `{` + members.String() + `"z":1}`,
		"numbers":      `[` + strings.Repeat(`1234.5,`, 200_000) + `1]`,
		"nested":       `[` + strings.Repeat(strings.Repeat("[", 50)+strings.Repeat("]", 50)+",", 10_000) + `1]`,
	} {
		var outline string
		var cut bool
		o := &outliner{found: func(s string, c bool) { outline, cut = s, c }}
		inPieces(o, `{"result":{"content":`+content+`,"structuredContent":`+content+`,"isError":true},"id":"last"}`, func() int { return 1 + random.IntN(9000) })
		if !cut || len(outline) > crowded || !json.Valid([]byte(outline)) || !gjson.Get(outline, "result.isError").Bool() || gjson.Get(outline, "id").Str != "last" {
			t.Errorf("%s: cut %v, %d bytes, ending in %q", name, cut, len(outline), outline[max(0, len(outline)-80):])
		}
	}
	for _, endless := range [][2]string{{`{"a":`, "1"}, {`{"a":`, "["}, {`{`, `"a":1,`}, {`{"result":{`, `"a":"b",`}, {`{"`, "k"}} {
		o := &outliner{}
		if _, _ = io.WriteString(o, endless[0]+strings.Repeat(endless[1], 1<<20)); len(o.out) > overfull+2*memberRoom {
			t.Errorf("%q holds %d bytes", endless, len(o.out))
		}
	}
}
