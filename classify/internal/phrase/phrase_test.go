package phrase

import "testing"

var language = Language{
	Fillers:   []string{"the", "is", "isn"},
	Spellings: map[string]string{"'t": "not", "ratelimit": "rate limit"},
	Pairs:     map[string]string{"can not": "cannot"},
	Reporting: []string{"error"},
	Ideas:     map[string][]string{"money": {"credit", "petty cash", "<coin>"}, "coin": {"centavo"}},
}

func TestPhrases(t *testing.T) {
	f := func(phrase, message string, want bool) {
		t.Helper()
		m := New(language)
		if err := m.Add(phrase, 7); err != nil {
			t.Fatal(err)
		}
		m.Finish()
		var text Text
		m.Read(&text, message, "get_credit")
		if got := m.Find(&text); len(got) > 0 != want || want && got[0].Label != 7 {
			t.Errorf("%q in %q: got %v, want %v", phrase, message, got, want)
		}
	}
	for _, spelling := range []string{"Rate limits", "RATE_LIMIT", "ratelimit", "rateLimitHit", "rate-limit", "a.b.HTTPRateLimitError", "rate, the limit", "ráte límit"} {
		f("rate limit", spelling, true)
	}
	for _, masked := range []string{"separate limit", "rate: limit", "'rate limit' is odd", "/rate/limit", "rate_limit.log", "http://a/rate_limit", "rate_limit_7", "tool rate_limit"} {
		f("rate limit", masked, false)
	}
	f("rate limit", `error: "rate limit hit"`, true)
	f("not set", "it isn’t set", true)
	f("cannot", "can't", true)
	f("not set", "can not set", false)
	f("no <money>", "no petty cash", true)
	f("no <money>", "no centavos", true)
	f("<money>", "get_credit failed", false)
	f("x y|z_w", "x z w", true)
	f("x (y) z", "x z", true)
	f("x -y", "x y", false)
	f("x -y", "x z", true)
	f("-y x", "y x", false)
	f("^ x $", "y: x. z", true)
	f("^ x $", "y x", false)
	f("x .. y", "x 1 2 3 4 5 y", true)
	f("x .. y", "x 1 2 3 4 5 6 y", false)
	f("x .. y", "x. y", false)
	f("x ... y", "x. y", true)
	f("x ~ y", "y z x", true)
	f("<variable> unset", "MY_KEY unset", true)
	f("<number> ms", "took 30ms", true)
	f("<status>", "200 or 999", false)
	f("余额 .. 不足", "您的余额已不足。", true)
}

func TestAnIdeaCannotIncludeItself(t *testing.T) {
	if err := New(Language{Ideas: map[string][]string{"a": {"<b>"}, "b": {"<a>"}}}).Add("<a>", 0); err == nil {
		t.Error("got no error")
	}
}

func FuzzAnyPhraseOnAnyMessage(f *testing.F) {
	f.Add("-x (y) <money> .. ^ z|w ~ <number>", "no 'credit': isn't 12ms “z” C:\\a")
	f.Fuzz(func(t *testing.T, phrase, message string) {
		m := New(language)
		if m.Add(phrase, 0) != nil {
			return
		}
		m.Finish()
		var text Text
		m.Read(&text, message, "")
		for _, match := range m.Find(&text) {
			if match.Start >= match.End || match.End > len(text.Tokens) {
				t.Fatalf("%+v is outside %d tokens", match, len(text.Tokens))
			}
		}
	})
}
