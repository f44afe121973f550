package emitter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// Mapping names a user's own attributes, which win over the emitter's. Its keys are
// the dimensions, and user, arguments and result (the tool's, or the JSON-RPC response).
type Mapping map[string][]string

// Check refuses a key that nothing reads, and an empty name.
func (m *Mapping) Check() error {
	var known []string
	for _, d := range observation.Dimensions {
		known = append(known, d.Name)
	}
	known = append(known, "user", "arguments", "result")
	for key, attributes := range *m {
		if !slices.Contains(known, key) {
			return fmt.Errorf("attributes: %q is not one of %s", key, strings.Join(known, ", "))
		}
		if slices.Contains(attributes, "") {
			return fmt.Errorf("attributes: %s: a name is empty", key)
		}
	}
	return nil
}

func (m *Mapping) apply(s *Span, r *Report) {
	for key, attributes := range *m {
		switch value := s.Find(attributes...); {
		case value == "":
		case key == "server":
			r.nameServer(value, observation.FromRoute)
		case key == "user":
			r.User = value
		case key == "arguments":
			r.Arguments = value
		case key == "result":
			r.takeResult(s.Get(attributes...))
		default:
			*observation.DimensionNamed(key).Of(&r.Names) = value
		}
	}
}

// readOwnNames reads what a resource says of the reporter, once that is known to be the server.
func readOwnNames(s *Span, r *Report) {
	for i := range observation.Dimensions {
		if d := &observation.Dimensions[i]; len(d.OwnAttributes) > 0 && *d.Of(&r.Names) == "" {
			*d.Of(&r.Names) = s.Resource.Get(d.OwnAttributes...)
		}
	}
}
