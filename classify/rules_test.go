package classify

import "testing"

func TestBuiltInRulesPassTheirExamples(t *testing.T) {
	c, err := New(Config{})
	if err != nil {
		t.Fatal(err)
	}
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
