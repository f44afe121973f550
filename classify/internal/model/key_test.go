package model

import (
	"reflect"
	"testing"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
)

func TestEveryFieldIsInTheKey(t *testing.T) {
	features := []linear.Feature{{ID: 1, Value: 1}}
	cases := []Case{
		{}, {Wording: features}, {Rules: features}, {Words: 1}, {Scores: [Classes]float32{1}}, {Ruled: 1},
		{Firm: true}, {ByNumber: true}, {Barred: [Classes]bool{true}}, {Stated: true}, {Familiar: true},
	}
	keys := map[string]bool{}
	for _, c := range cases {
		keys[string(c.AppendKey(nil))] = true
	}
	if fields := reflect.TypeFor[Case]().NumField(); len(keys) != fields+1 {
		t.Errorf("%d of %d fields change the key", len(keys)-1, fields)
	}
}
