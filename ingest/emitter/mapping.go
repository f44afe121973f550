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

// rule is applied after any profile.
func (m *Mapping) rule() *Rule {
	r := &Rule{Keys: map[string]List[Source]{}}
	for field, attributes := range *m {
		if field == "server" {
			field = "backend" // It is as good as a gateway's name for the server.
		}
		for _, attribute := range attributes {
			r.Keys[field] = append(r.Keys[field], Source{Key: attribute})
		}
	}
	return r
}
