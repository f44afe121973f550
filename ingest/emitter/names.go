package emitter

import (
	"cmp"
	"strings"

	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// readNames finds who reports, and what the call was addressed to.
func (r *Reader) readNames(report *Report) {
	report.Environment, report.Gateway, report.Tenant = r.get(environment), r.get(gateway), r.get(tenant)
	report.Client, report.Credential, report.Version = r.get(client), r.get(credential), r.get(version)
	report.User, report.Session = r.get(user), r.get(session)
	if report.Credential != "" && strings.HasSuffix(r.from(credential).name, "hash") {
		report.Credential = report.Credential[:min(len(report.Credential), 12)] // Enough to tell keys apart.
	}
	if report.Method == ToolsCall {
		report.Tool, report.Arguments = r.get(tool), r.get(arguments)
		if r.at[tool] == 0 {
			report.Tool = r.get(subject)
		}
	}
	kind, seems := r.record.Kind, r.role == asItSeems
	switch {
	case seems && r.at[backend] != 0 && !r.isOverridden(backend), r.role == asGateway:
		report.Role = observation.Gateway
	case seems && kind == record.Client, r.role == asClient, r.role == asAgent:
		report.Role, report.Traits = observation.Client, report.Traits|observation.Outbound
	default:
		report.Role = observation.Server
	}
	if kind == record.Client {
		report.Traits |= observation.Outbound
	}
	r.readServer(report)
	// A service that takes a call addressed to some other host is passing it on.
	passesOn := seems && r.profile == nil && kind == record.Server && report.ServerFrom == observation.FromHost && !strings.Contains(report.Server, report.Service)
	if report.Role == observation.Gateway || passesOn {
		report.Gateway = cmp.Or(report.Gateway, report.Service)
	} else if report.Role == observation.Server && r.role != asProxy && (report.Emitter != General || report.Server == report.Service) {
		report.Version = cmp.Or(report.Version, r.serviceVersion)
	}
}

// readServer takes the best name that there is.
func (r *Reader) readServer(report *Report) {
	name := func(name string, from observation.ServerFrom) {
		if name != "" {
			report.Server, report.ServerFrom = name, from
		}
	}
	name(r.get(host), observation.FromID)
	name(r.get(serverID), observation.FromID)
	if report.Role == observation.Server && r.role != asProxy {
		name(report.Service, observation.FromService)
	}
	if !isAddress(r.get(host)) {
		name(r.get(host), observation.FromHost)
	}
	// Agents name a server's tool so.
	if rest, ok := strings.CutPrefix(report.Tool, "mcp__"); ok {
		if prefix, bare, ok := strings.Cut(rest, "__"); ok {
			report.Tool = bare
			name(prefix, observation.FromName)
		}
	}
	if named := r.get(server); named != "" && report.Role == observation.Client {
		report.Tool = strings.TrimPrefix(strings.TrimPrefix(report.Tool, "mcp_"+named+"_"), named+"__")
	}
	if report.Role == observation.Gateway {
		name(r.get(server), observation.FromRoute)
	} else {
		name(r.get(server), observation.FromName)
	}
	// A proxy's log may give the upstream's address where others give its name.
	if routed := r.get(backend); r.isOverridden(backend) || r.get(server) == "" || r.from(backend).hints&ofMCP != 0 && !r.isOverridden(server) {
		name(routed, observation.FromRoute)
	}
}
