package dashboards

import "github.com/mcp-faultline/faultline/classify"

// WhoActs puts each owner into words.
var WhoActs = map[classify.Owner]string{
	classify.OwnerCaller:   "The calling model or agent",
	classify.OwnerClient:   "The MCP client's maker",
	classify.OwnerAccount:  "The account's holder",
	classify.OwnerOperator: "The operator",
	classify.OwnerServer:   "The server's maintainer",
	classify.OwnerUnknown:  "Not known until the cause is",
}
