package redact_test

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/redact"
)

func TestArgumentsHashAlikeOnlyIfTheyAreTheSame(t *testing.T) {
	r := redact.New([]byte("one key"))
	f := func(a, b string, same bool) {
		t.Helper()
		if got := r.Arguments(a) == r.Arguments(b); got != same {
			t.Errorf("%s and %s hash alike: %v", a, b, got)
		}
	}
	f(`{"q":"é","in":{"a":1,"b":2}}`, " {\n\"in\": {\"b\": 2, \"a\": 1}, \"q\": \"\\u00e9\"}", true)
	f(`{"ids":[1,2]}`, `{"ids":[2,1]}`, false)
	f(`{"id":9007199254740993}`, `{"id":9007199254740992}`, false)
	f(`{"id":1}`, `{"id":"1"}`, false)
	f(`{'q': 'a'}`, `{'q': 'b'}`, false)
	f(`1 apple`, `1 pear`, false)
	f(`{}`, ``, false)
	if r.Arguments(`{"q":"a"}`) == redact.New([]byte("another")).Arguments(`{"q":"a"}`) {
		t.Error("the hash does not depend on the key")
	}
}

func TestDigestsDifferOnlyUnderOneKey(t *testing.T) {
	ingest, one, another := redact.New([]byte("ingest")), redact.New([]byte("one")), redact.New([]byte("another"))
	f := func(a, b string, differ bool) {
		t.Helper()
		if got := redact.ArgumentsDiffer(ingest.Arguments(a), ingest.Arguments(b)); got != differ {
			t.Errorf("%s and %s differ: %v", a, b, got)
		}
	}
	const a, respelled, b = `{"q":"a","n":1}`, `{"n": 1, "q": "a"}`, `{"q":"b","n":1}`
	f(a, b, true)
	f(a, "", false)
	f(one.ArgumentsDigest(a), one.ArgumentsDigest(b), true)
	f(one.ArgumentsDigest(a), one.ArgumentsDigest(respelled), false)
	f(one.ArgumentsDigest(a), another.ArgumentsDigest(a), false)
	f(one.ArgumentsDigest(a), a, false)
}
