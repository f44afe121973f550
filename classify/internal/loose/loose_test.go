package loose

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// outline writes each value as key=text, and each container as key{ or key[.
func outline(nodes []Node) string {
	var parts []string
	for i := range nodes {
		parts = append(parts, nodes[i].Key+[]string{"{", "[", "=", "="}[nodes[i].Kind]+nodes[i].Text())
	}
	return strings.Join(parts, " ")
}

func TestParse(t *testing.T) {
	f := func(input, want, wantRest string) {
		t.Helper()
		if nodes, n := Parse(nil, input); outline(nodes) != want || input[n:] != wantRest {
			t.Errorf("%s: got %s, leaving %q", input, outline(nodes), input[n:])
		}
	}
	f(`{"a":[1,"x\n\u00e9\ud83d\ude00"],"b":{}} tail`, "{ a[ =1 =x\né😀 b{", " tail")
	f(`{'a': None, 'b': "it's", 'c': ('x',)}`, "{ a=None b=it's c[ =x", "")
	f("{\n  code: 'E', at: new Date(1, 2),\n  n: 2\n}", "{ code=E at=new Date(1, 2) n=2", "")
	f(`{"a"=>"b"}`, "{ a=b", "")
	f(`{code=429, message=slow down}`, "{ code=429 message=slow down", "")
	f(`{"a":"say "hi" now"}`, `{ a=say "hi" now`, "")
	f(`{"a":{"b":"cut`, "{ a{ b=cut", "")
	f(`{"a":1, ... and so on`, "{ a=1", "... and so on")
	f(strings.Repeat("[", MaxDepth+2), strings.TrimSpace(strings.Repeat("[ ", MaxDepth)), "[[")
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a":[1,{'b':(2,"\u12")}],c=>d`)
	f.Fuzz(func(t *testing.T, s string) {
		nodes, n := Parse(nil, s)
		for i, node := range nodes {
			if node.End <= i || node.End > len(nodes) || n > len(s) {
				t.Fatalf("node %d of %d ends at %d", i, len(nodes), node.End)
			}
		}
		encoded, _ := json.Marshal([]string{s})
		if nodes, n = Parse(nil, string(encoded)); utf8.ValidString(s) && (n != len(encoded) || nodes[1].Text() != s) {
			t.Fatalf("%s was read as %s", encoded, outline(nodes))
		}
	})
}
