package query

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// ScopeParameters are those that ParseScope reads.
var ScopeParameters = slices.Concat([]string{"since", "until", "method"}, Filters)

// ParseParameters reads a URL's query. It refuses what it cannot read, and any parameter
// that is not known: passing over a misspelt filter would answer another question.
func ParseParameters(rawQuery string, known ...string) (url.Values, error) {
	params, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, fmt.Errorf("the parameters cannot be read: %.120w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		switch {
		case len(known) == 0:
			return nil, fmt.Errorf("there is no parameter %.40q; this address takes none", name)
		case !slices.Contains(known, name):
			return nil, fmt.Errorf("there is no parameter %.40q; did you mean %q? The parameters are %s", name, nearest(name, known), strings.Join(known, ", "))
		}
	}
	return params, nil
}

func nearest(name string, known []string) string {
	name = strings.ToLower(name[:min(len(name), 40)])
	return slices.MinFunc(known, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(name, a), levenshtein.ComputeDistance(name, b))
	})
}

// Once refuses a second value for any of the named parameters.
func Once(params url.Values, names ...string) error {
	for _, name := range names {
		if n := len(params[name]); n > 1 {
			return fmt.Errorf("%s is given %d times; it takes one value", name, n)
		}
	}
	return nil
}
