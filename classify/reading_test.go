package classify

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestWhatWasReadBeforeChangesNoVerdict(t *testing.T) {
	c, err := New(Config{Rules: []Rule{
		{Name: "a phrase", Category: Busy, Text: List[string]{"fault 7741"}},
		{Name: "a code", Category: Conflict, Code: List[string]{"X7742"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{
		"stopped with fault 7741", "stopped with code X7742", "Rate limit exceeded, retry in 90000 ms", "MCP error -32602: no", "AADSTS700016: no such application",
		"Tool job_20417 not found", "Limit 30000, requested 30001", "SQLSTATE 23505", "not a rate limit " + strings.Repeat("x", 100) + " 429429",
	}
	number := regexp.MustCompile(`\d{4,}`)
	texts = append(texts, slices.DeleteFunc(lessonTexts(t), func(text string) bool { return !number.MatchString(text) })...)
	random, used := rand.New(rand.NewPCG(1, 2)), c.trials.New().(*trial)
	other := func(digits string) string {
		return strings.Map(func(rune) rune { return '0' + random.Int32N(10) }, digits)
	}
	for _, text := range texts {
		for _, said := range []string{number.ReplaceAllStringFunc(text, other), number.ReplaceAllStringFunc(text, other), text, text} {
			e := Evidence{Error: said, Tool: "job_20417"}
			got, _ := c.verdict(used, &e)
			if want, _ := c.verdict(c.trials.New().(*trial), &e); !reflect.DeepEqual(got, want) {
				t.Errorf("%s:\n got %+v\nwant %+v", said, got, want)
			}
		}
	}
	if len(texts) < 500 {
		t.Errorf("only %d texts were tried", len(texts))
	}
}
