package classify

import (
	"fmt"
	"testing"
)

func adviceOf(v Verdict) string {
	return fmt.Sprintf("%s %s %s %s", v.Category, v.Disposition, v.Action, v.Owner)
}

func TestAnotherCategoryBringsItsOwnAdvice(t *testing.T) {
	f := func(e Evidence, category Category, want, hint string) {
		t.Helper()
		before := BuiltIn().Classify(e)
		v := before.As(category)
		if adviceOf(v) != want || v.Hint != hint || !v.Sure() || v.Fingerprint != before.Fingerprint {
			t.Errorf("%+v as %s: got %+v, want %s and %q", e, category, v, want, hint)
		}
	}
	f(Evidence{Error: "The moon sang to the hedgehog"}, Busy, "busy retryable backoff server", Busy.Advice())
	f(Evidence{HTTPStatus: 500}, OK, "unknown unknown investigate unknown", Unknown.Advice())
	f(Evidence{HTTPStatus: 200}, Busy, "ok ok  ", "")
	f(Evidence{HTTPStatus: 429, Headers: map[string]string{"Retry-After": "5"}}, Conflict, "conflict retryable wait caller", "Wait 5s, then retry.")
	f(Evidence{HTTPStatus: 500, Headers: map[string]string{"Idempotency-Key": "k"}}, Timeout, "timeout retryable backoff server", "Retry with backoff and the same idempotency key.")
	reset := map[string]string{"X-RateLimit-Reset": "9"}
	f(Evidence{HTTPStatus: 403, Headers: reset}, RateLimited, "rate_limited retryable wait account", "Wait 9s, then retry.")
	f(Evidence{HTTPStatus: 429, Headers: reset}, Busy, "busy retryable backoff server", Busy.Advice())
}

func TestWhatSettlesAVerdict(t *testing.T) {
	c, err := configured(`rules: [{text: gremlins, category: busy}, {server: a, disposition: fatal}, {server: b, hint: Call us.}]`)
	if err != nil {
		t.Fatal(err)
	}
	f := func(e Evidence, want bool) {
		t.Helper()
		if v := c.Classify(e); v.Settled != want {
			t.Errorf("%+v: got %+v", e, v)
		}
	}
	f(Evidence{Error: "gremlins"}, true)
	f(Evidence{Server: "a", HTTPStatus: 500}, true)
	f(Evidence{Server: "devspeak", HTTPStatus: 403}, true)
	f(Evidence{Error: "Retry in 5 s"}, true)
	f(Evidence{Server: "b", HTTPStatus: 500}, false)
	f(Evidence{Server: "devspeak", Error: "The moon sang to the hedgehog"}, false)
	f(Evidence{HTTPStatus: 403}, false)
}

func TestARuleLeavesAProblemItsID(t *testing.T) {
	c, err := configured(`rules: [{text: gremlins, category: busy}]`)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"gremlins", `gremlins again: {"status":404,"message":"No such shelf"}`, `Timed out: {"message":"gremlins"}`, `{"hint":"gremlins did it","code":"E1"}`} {
		got, want := c.Classify(Evidence{Error: text}), BuiltIn().Classify(Evidence{Error: text})
		if got.Category == want.Category || got.Message != want.Message || got.Template != want.Template || got.Status != want.Status || got.Fingerprint != want.Fingerprint {
			t.Errorf("%s:\n   with the rule %+v\nwithout the rule %+v", text, got, want)
		}
	}
}

func TestWordlessFailuresOfTwoKindsHaveTwoIDs(t *testing.T) {
	bare, asking := BuiltIn().Classify(Evidence{Failed: true}), BuiltIn().Classify(Evidence{Response: `{"resultType":"input_required"}`})
	if bare.Template+asking.Template != "" || bare.Fingerprint == asking.Fingerprint {
		t.Errorf("got %+v and %+v", bare, asking)
	}
}
