package ingest

import (
	"sync"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// cappedNames keeps outsiders from making any number of series in the metrics.
type cappedNames struct {
	sync.Mutex
	known map[string]bool
}

// admit returns name if it is known or there is room for it, and otherwise a name for all the rest.
func (c *cappedNames) admit(name string) string {
	c.Lock()
	defer c.Unlock()
	if !c.known[name] && len(c.known) >= observation.Source.Cap {
		return "(other)"
	}
	if c.known == nil {
		c.known = map[string]bool{}
	}
	c.known[name] = true
	return name
}
