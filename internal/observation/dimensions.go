package observation

import "slices"

// Names are a call's value in each dimension. An empty one was not stated.
type Names struct {
	Environment string `json:"environment" ch:"environment"`
	Gateway     string `json:"gateway" ch:"gateway"`
	Server      string `json:"server" ch:"server"`
	Method      string `json:"method" ch:"method"`
	Tool        string `json:"tool" ch:"tool"`
	Tenant      string `json:"tenant" ch:"tenant"`
	Client      string `json:"client" ch:"client"`
	Credential  string `json:"credential" ch:"credential"`
	Version     string `json:"version" ch:"version"`
}

// A Dimension is something that calls are counted by.
type Dimension struct {
	// Name is what users write: a view's column, a flag, an API parameter, a Grafana
	// variable, an event's field, and a key under attributes in the configuration.
	Name string
	// Column holds it in the tables.
	Column string
	Title  string
	// Cap is how many names a period has room for. Outsiders choose them, and one
	// caller trying random tools must not make every query slow.
	Cap int
	// Attributes name it by default, on a span or its resource. OwnAttributes do so
	// only where the server itself reports, since they describe the reporter.
	Attributes, OwnAttributes []string
	// OfServer says that a name means something only together with its server's.
	OfServer bool
	// Of returns its place among a call's names.
	Of func(*Names) *string
}

// Dimensions is the one list of them. To add one, give it a field in Names, a row
// at the end of this table, and a migration that adds its column.
var Dimensions = []Dimension{
	{Name: "environment", Column: "environment", Title: "Environment", Cap: 50, Of: func(n *Names) *string { return &n.Environment },
		Attributes: []string{"deployment.environment.name", "deployment.environment"}},
	{Name: "gateway", Column: "gateway", Title: "Gateway", Cap: 500, Of: func(n *Names) *string { return &n.Gateway }},
	{Name: "server", Column: "server", Title: "Server", Cap: 500, Of: func(n *Names) *string { return &n.Server }},
	{Name: "method", Column: "method", Title: "Method", Cap: 64, Of: func(n *Names) *string { return &n.Method },
		Attributes: []string{"mcp.method.name", "mcp.method"}},
	{Name: "tool", Column: "tool", Title: "Tool", Cap: 2000, OfServer: true, Of: func(n *Names) *string { return &n.Tool },
		Attributes: []string{"gen_ai.tool.name", "mcp.tool.name"}},
	{Name: "tenant", Column: "tenant", Title: "Tenant", Cap: 5000, Of: func(n *Names) *string { return &n.Tenant },
		Attributes: []string{"tenant.id", "tenant"}},
	{Name: "client", Column: "client", Title: "Client", Cap: 200, Of: func(n *Names) *string { return &n.Client },
		Attributes: []string{"mcp.client.name"}},
	{Name: "credential", Column: "credential", Title: "Credential", Cap: 5000, Of: func(n *Names) *string { return &n.Credential }},
	// The tables' own column version is that of their rows.
	{Name: "version", Column: "server_version", Title: "Version", Cap: 2000, OfServer: true, Of: func(n *Names) *string { return &n.Version },
		Attributes: []string{"mcp.server.version"}, OwnAttributes: []string{"service.version"}},
}

// Source is capped and filtered like a dimension. But it belongs to the reporter, and so has no place in Names.
var Source = Dimension{Name: "source", Column: "source", Title: "Source", Cap: 500}

// DimensionNamed returns nil if there is no such dimension.
func DimensionNamed(name string) *Dimension {
	if i := slices.IndexFunc(Dimensions, func(d Dimension) bool { return d.Name == name }); i >= 0 {
		return &Dimensions[i]
	}
	return nil
}

// Complete takes from other each name that n lacks.
func (n *Names) Complete(other *Names) {
	for i := range Dimensions {
		if name := Dimensions[i].Of(n); *name == "" {
			*name = *Dimensions[i].Of(other)
		}
	}
}
