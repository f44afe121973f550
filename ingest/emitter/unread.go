package emitter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// maxNamedKeys bounds the list of a record's keys.
const maxNamedKeys = 16

// AsUnread leaves of the last record only the names of its keys, and a profile to start from.
func (r *Reader) AsUnread(report *Report) {
	report.Role, report.Traits = observation.Detail, observation.Unread
	report.Evidence, report.User, report.Session, report.Arguments = classify.Evidence{}, "", "", ""
	report.Names = observation.Names{Environment: r.get(environment)}
	report.Service = cmp.Or(report.Service, r.get(gateway))
	r.suggest(report, "keys: {tool: %s, outcome: KEY, error: KEY}, set: {method: tools/call}")
}

// asTentative marks an agent's tool that nothing shows to be an MCP server's.
func (r *Reader) asTentative(report *Report) {
	report.Traits |= observation.Tentative
	r.suggest(report, "role: client, keys: {tool: %s}")
}

func (r *Reader) suggest(report *Report, reading string) {
	var keys []*key
	for _, f := range r.fields[r.own:r.ownEnd] {
		if f.key != noKey && !slices.Contains(keys, f.key) {
			keys = append(keys, f.key)
		}
	}
	// Those about a tool come first.
	slices.SortFunc(keys, func(a, b *key) int {
		return cmp.Or(cmp.Compare(b.hints&ofTool, a.hints&ofTool), cmp.Compare(b.hints&ofMCP, a.hints&ofMCP), strings.Compare(a.written, b.written))
	})
	var names []string
	for _, k := range keys[:min(len(keys), maxNamedKeys)] {
		names = append(names, k.written)
	}
	report.Keys = cmp.Or(strings.Join(names, ", "), "(none)")

	toolKey := "KEY"
	if k := r.from(tool); r.at[tool] != 0 && k != spanName {
		toolKey = fmt.Sprintf("%q", k.written)
	} else if len(keys) > 0 && keys[0].hints&ofTool != 0 {
		toolKey = fmt.Sprintf("%q", keys[0].written)
	}
	match := toolKey + `: "*"`
	if name := r.get(service); name != "" {
		match = fmt.Sprintf("$service: %q, %s", name, match)
	}
	report.Profile = fmt.Sprintf("profiles: [{name: mine, match: {%s}, "+reading+"}]", match, toolKey)
}

// A Taking is one thing that was read from a record.
type Taking struct{ Field, Key string }

// An Account tells how the latest record was read. It holds no values.
type Account struct {
	// Profile is nil where the general reader was on its own.
	Profile *Profile
	Kind    record.Kind
	Service string
	Took    []Taking
	Ignored []string
}

// Account explains the latest call of Read.
func (r *Reader) Account() Account {
	a := Account{Kind: r.record.Kind, Service: r.get(service)}
	if r.profile != nil {
		a.Profile = r.profile.Profile
	}
	used := map[string]bool{}
	for m := range meanings {
		if k := r.from(m); r.get(m) != "" && (m != subject || r.at[tool] == 0) {
			a.Took, used[k.name] = append(a.Took, Taking{vocabulary[m].name, k.written}), true
		}
	}
	if r.record.Kind != record.Line && r.record.Status == record.Error {
		a.Took = append(a.Took, Taking{vocabulary[errorText].name, "(the span's status)"})
	}
	fields := r.fields[r.own:r.ownEnd]
	for i, f := range fields {
		opened := i+1 < len(fields) && strings.HasPrefix(fields[i+1].key.written, f.key.written+".") && strings.ContainsAny(f.value, "{")
		if !used[f.key.name] && !opened && !strings.HasPrefix(f.key.name, "http.response.header.") {
			a.Ignored = append(a.Ignored, f.key.written)
		}
	}
	return a
}
