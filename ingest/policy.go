package ingest

import (
	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// A Policy says what may be stored. It replaces the Redactor and Classifier of the Options while the receiver runs.
type Policy struct {
	Redactor   *redact.Redactor
	Classifier *classify.Classifier
	// Forgotten tenants' and users' observations go no further than ingest.
	Forgotten *erasure.List
}

// Follow applies a policy to all requests from now on.
func (r *Receiver) Follow(p Policy) { r.policy.Store(&p) }

// StoredName returns a tenant's or user's name as it is stored, which may be a pseudonym.
func StoredName(redactor *redact.Redactor, name string) string {
	return (&batch{Policy: &Policy{Redactor: redactor}}).cleanName(name)
}
