package classify

import (
	"fmt"
	"testing"

	"github.com/mcp-faultline/faultline/classify/internal/model"
)

// None of these texts is a lesson.
func TestTheModelNamesCausesThatNoRuleKnows(t *testing.T) {
	for text, want := range map[string]Category{
		"The end comes before the start date": InvalidArguments,
		"Nobody goes by that nickname":        NotFound,
		"Ask the owner to let you in":         PermissionDenied,
		"We are swamped, try again soon":      Unavailable,
	} {
		x := BuiltIn().Explain(Evidence{Error: text})
		if v := x.Verdict; v.Category != want || v.Basis != BasisText || !v.Guessed || x.Probability != v.Confidence {
			t.Errorf("%s: got %s by %s at %v, want %s by the model", text, v.Category, v.Basis, x.Probability, want)
		}
	}
}

func TestTheModelAbstains(t *testing.T) {
	for _, text := range []string{"Failed to archive the playlist", "Could not fetch the price list", "Error saving the settings", "zip zap", "The person said no"} {
		if v := BuiltIn().Classify(Evidence{Error: text}); v.Category != Unknown {
			t.Errorf("%s: got %s by %s", text, v.Category, v.Basis)
		}
	}
}

func TestTheModelYields(t *testing.T) {
	c, err := configured("rules: [{text: swamped, category: busy, weight: 1}]")
	if err != nil {
		t.Fatal(err)
	}
	if v := c.Classify(Evidence{Error: "We are swamped, try again soon"}); v.Category != Busy {
		t.Errorf("a user's lightest rule lost to %s by %s", v.Category, v.Basis)
	}
	if v := BuiltIn().Classify(Evidence{Error: "We are swamped, try again soon", HTTPStatus: 429}); v.Category != RateLimited {
		t.Errorf("a 429 lost to %s by %s", v.Category, v.Basis)
	}
}

func TestEmptyWordsLeaveAStatusAlone(t *testing.T) {
	for _, text := range []string{"The call to the shipping API failed with status code %d", "Could not water the plants (HTTP %d)", "ClientError: status %d while calling the vendor"} {
		for _, status := range []int{400, 401, 402, 403, 404, 409, 413, 429, 500, 503, 504} {
			want := BuiltIn().Classify(Evidence{HTTPStatus: status}).Category
			if v := BuiltIn().Classify(Evidence{Error: fmt.Sprintf(text, status)}); v.Category != want || v.Guessed {
				t.Errorf("%s: got %s, guessed %v; want %s", fmt.Sprintf(text, status), v.Category, v.Guessed, want)
			}
		}
	}
}

func TestAMissingFileAloneIsNoFaultOfTheSetUp(t *testing.T) {
	for _, text := range []string{"[Errno 2] No such file or directory: '/a/b.log'", "ENOENT: no such file or directory, open 'b.log'", "open /a/b.log: no such file or directory"} {
		if v := BuiltIn().Classify(Evidence{Error: text}); v.Category != NotFound {
			t.Errorf("%s: got %s", text, v.Category)
		}
	}
}

func TestTheModelOverrulesAPhraseThatMeansSomethingElse(t *testing.T) {
	for text, want := range map[string]Category{
		"The wkhtmltopdf tool could not be found on this machine, add it to your PATH": Misconfigured,
		"TypeError: render_page() got an unexpected keyword argument 'timeout_ms'":     InternalError,
	} {
		x := BuiltIn().Explain(Evidence{Error: text})
		if v := x.Verdict; v.Category != want || !v.Guessed || len(x.Rules) == 0 {
			t.Errorf("%s: got %s, guessed %v, after %d rules; want %s", text, v.Category, v.Guessed, len(x.Rules), want)
		}
	}
}

func TestAUsersPhrasesDoNotChangeWhatTheModelReads(t *testing.T) {
	c, err := configured("rules: [{text: swamped nickname goes, category: busy}]")
	if err != nil {
		t.Fatal(err)
	}
	e := Evidence{Error: "Nobody goes by that nickname"}
	if got, want := c.Explain(e).Probability, BuiltIn().Explain(e).Probability; got != want || want == 0 {
		t.Errorf("got the probability %v, want %v", got, want)
	}
}

func TestPlainCausesAreSureAndGuessesAreNot(t *testing.T) {
	if len(taxonomy) != model.Classes || taxonomy[model.Unknown].category != Unknown {
		t.Fatal("the model's classes are not the taxonomy's")
	}
	for _, e := range []Evidence{{}, {HTTPStatus: 429}, {HTTPStatus: 500}, {Error: "connection refused"}, {Error: "Invalid API key"}, {Server: "devspeak", HTTPStatus: 403}} {
		if v := BuiltIn().Classify(e); !v.Sure() || v.RunnerUp != "" {
			t.Errorf("%+v: got %+v", e, v)
		}
	}
	if v := BuiltIn().Classify(Evidence{Error: "Nobody goes by that nickname"}); v.Sure() || v.Confidence == 0 || v.RunnerUp == "" || v.RunnerUp == v.Category {
		t.Errorf("got %+v", v)
	}
}

// No rule knows these, and the model learnt their words in English.
func TestTheModelReadsThroughTheGlossary(t *testing.T) {
	for text, want := range map[string]Category{
		"Il manque des fonds sur le compte": PaymentRequired,
		"Il server è in manutenzione":       Unavailable,
		"Das Zertifikat ist abgelaufen":     Misconfigured,
	} {
		if v := BuiltIn().Classify(Evidence{Error: text}); v.Category != want || !v.Guessed {
			t.Errorf("%s: got %+v, want %s", text, v, want)
		}
	}
}
