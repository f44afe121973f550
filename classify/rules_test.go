package classify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestBuiltInRulesPassTheirExamples(t *testing.T) {
	c := BuiltIn()
	for i := range c.rules {
		r := &c.rules[i]
		if len(r.Examples) == 0 {
			t.Errorf("%s: rule %q has no example", r.source(), r.title())
		}
		if r.Category != "" && r.Weight == 0 {
			t.Errorf("%s: rule %q has no weight", r.source(), r.title())
		}
		for _, result := range c.testRule(int32(i)) {
			if result.Problem != "" {
				t.Errorf("%s:%d: %s: %s", r.file, result.Line, result.Rule, result.Problem)
			}
		}
	}
}

func configured(text string) (*Classifier, error) {
	var config Config
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&config); err != nil {
		return nil, err
	}
	return New(config)
}

func TestUsersRules(t *testing.T) {
	c, err := configured(`
vendors:
  devspeak: [translator-*]
ideas:
  money: [gettoni]
rules:
  - {server: "acme*", status: 500, disposition: fatal, owner: operator, hint: Call Acme.}
  - {tool: deploy, text: timed out, category: busy}
  - {code: [E7001, 7002], category: plan_restricted}
  - {text: gremlins, category: unavailable, weight: 20}
  - {server: flaky, for: not_found, disposition: retryable}
`)
	if err != nil {
		t.Fatal(err)
	}
	f := func(e Evidence, want string) {
		t.Helper()
		v := c.Classify(e)
		if got := fmt.Sprintf("%s %s %s %s", v.Category, v.Disposition, v.Action, v.Owner); got != want {
			t.Errorf("%+v: got %s, want %s", e, got, want)
		}
	}
	f(Evidence{Server: "ACME-eu", HTTPStatus: 500}, "internal_error fatal investigate operator")
	f(Evidence{Server: "other", HTTPStatus: 500}, "internal_error retryable backoff server")
	f(Evidence{Tool: "deploy", HTTPStatus: 504, Error: "Timed out"}, "busy retryable backoff server")
	f(Evidence{Tool: "build", Error: "Timed out"}, "timeout retryable verify_then_retry server")
	f(Evidence{Response: `{"error":{"code":7002,"message":"Not found"}}`}, "plan_restricted fatal upgrade_plan account")
	f(Evidence{Error: "failed with e7001"}, "plan_restricted fatal upgrade_plan account")
	f(Evidence{Error: "gremlins"}, "unavailable retryable backoff server")
	f(Evidence{Error: "gremlins", HTTPStatus: 429}, "rate_limited retryable wait account")
	f(Evidence{Server: "flaky", HTTPStatus: 404}, "not_found retryable backoff caller")
	f(Evidence{Error: "Not enough gettoni"}, "payment_required fatal add_credits account")
	f(Evidence{Server: "translator-2", HTTPStatus: 403}, "plan_restricted fatal upgrade_plan account")
	f(Evidence{Server: "my-DevSpeak", HTTPStatus: 403}, "plan_restricted fatal upgrade_plan account")
	f(Evidence{Server: "speller", HTTPStatus: 403}, "permission_denied fatal grant_access account")
	if got := c.Classify(Evidence{Server: "acme", HTTPStatus: 500}).Hint; got != "Call Acme." {
		t.Errorf("got the hint %q", got)
	}
	if got := BuiltIn().Explain(Evidence{Error: "Not enough gettoni"}).Rules; len(got) > 0 {
		t.Errorf("one classifier's ideas reached another: %v", got)
	}
}

func TestFaultyRulesAreRefusedByLine(t *testing.T) {
	for rule, want := range map[string]string{
		"{text: x, category: slow}":                 `no category "slow"`,
		"{text: x, catgory: busy}":                  `no key "catgory"`,
		"{category: busy}":                          "would match every failure",
		"{text: x}":                                 "changes nothing",
		"{text: x, owner: me}":                      `no owner "me"`,
		"{text: <nope>, category: busy}":            "no idea <nope>",
		"{text: the, category: busy}":               "needs a word",
		"{text: open /etc/hosts, category: busy}":   "is masked",
		"{text: a ~ b ~ c, category: busy}":         "once",
		"{status: 200, category: busy}":             "not a failing HTTP status",
		"{status: often, category: busy}":           "cannot unmarshal",
		"{when: raining, category: busy}":           `no signal "raining"`,
		"{text: x, category: busy, for: timeout}":   "without a category",
		"{text: x, hint: h, examples: [Error: no]}": "put quotes around",
		"busy": "is a mapping",
	} {
		_, err := configured("rules:\n  - {text: fine, category: busy}\n  - " + rule)
		if err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %q", rule, err, want)
		}
	}
	if _, err := configured("vendors: {platika: [a]}"); err == nil || !strings.Contains(err.Error(), "devspeak, filmo, platica") {
		t.Errorf("an unknown vendor gave %v", err)
	}
}

func TestEveryCategoryHasARule(t *testing.T) {
	for _, category := range Categories() {
		if category != Unknown && !slices.ContainsFunc(BuiltIn().rules, func(r rule) bool { return r.Category == category }) {
			t.Errorf("no rule gives %s", category)
		}
	}
}
