- name: fastmcp
  fix: export the client's spans too, or put faultline tap in front of the server
  hides: A server shows the errors that a tool raises, and not a result that it returns with is_error.
  match: [{$scope: fastmcp}, {fastmcp.component.key: "*"}]
  tool_errors: some
  keys:
    server: fastmcp.server.name
    tool: [gen_ai.tool.name, {$name: "tools/call {}"}, {fastmcp.component.key: "tool:{}@*"}]
  cases:
    - match: {$kind: client}
      tool_errors: unproven
    - match: {$kind: client, gen_ai.tool.name: "*"}
      tool_errors: shown
    # A mount renames the tool, and this span joins the two names.
    - match: {$name: "delegate *"}
      keys: {tool: {$name: "delegate {}"}}
      set: {method: tools/call}
      traits: [forwards, joins]
    - match: {fastmcp.provider.type: ProxyProvider}
      role: gateway
      set: {server: ""}
    - match: {fastmcp.provider.type: ProxyProvider, $kind: client}
      traits: forwards
    # Before version 4, a proxy raises the errors that its backend returns.
    - match: {fastmcp.provider.type: ProxyProvider, $kind: client, gen_ai.tool.name: ""}
      tool_errors: shown
    # Without a session of the transport's, version 4 makes one up for each call.
    - match: [{mcp.protocol.version: ["2026-*", "2027-*"]}, {fastmcp.span.seam: "*", network.transport: pipe}]
      set: {session: ""}

- name: python-sdk
  fix: upgrade the mcp package to 2.4.1 or later, export the server's spans too, or put faultline tap in front of the server
  hides: A tool error has no text.
  match: [{$scope: mcp-python-sdk}, {$name: "MCP send *"}]
  cases:
    # Whether the client shows them depends on its release, which its spans do not state.
    - match: {$kind: server}
      tool_errors: shown

- name: csharp-sdk
  match: {$scope: "*ModelContextProtocol", mcp.method.name: "*"}
  tool_errors: shown

- name: mcp-go
  fix: export the mcp-go server's spans too, or put faultline tap in front of the server
  hides: A tool error has no text, and arguments that fail the schema look like a success.
  match: [{$name: "mcp.*/*", mcp.method: "*"}, {$name: [mcp.initialize, mcp.ping], mcp.method: "*"}, {$name: "tool.*", mcp.tool.name: "*", $scope: ["*mcp-go*", mcp]}]
  tool_errors: shown
  cases:
    - match: {$kind: client}
      tool_errors: hidden

- name: sentry
  fix: use Sentry's SDK for JavaScript, or put faultline tap in front of the server
  match: {sentry.op: "mcp.*"}
  cases:
    # Status messages are labels. internal_error is put on every JSON-RPC error, and means a crash only
    # beside is_error. cancelled is put on whatever was open when the transport closed, so it is not benign.
    - match: [{$message: cancelled}, {$message: internal_error, mcp.tool.result.is_error: ["", "false"]}]
      set: {error: ""}
      keys: {error: exception.message}
    - match: {$message: internal_error, mcp.tool.result.is_error: "true", mcp.tool.result.content: "", mcp.tool.result.0.content: ""}
      traits: vague
    - match: {mcp.tool.result.is_error: "true"}
      keys: {error: [mcp.tool.result.content, mcp.tool.result.0.content, mcp.tool.result.1.content, mcp.tool.result.2.content, mcp.tool.result.3.content]}
    - match: {mcp.method.name: "", mcp.tool.name: ""}
      role: ignore

- name: openllmetry
  hides: A server on the official SDK records only its answers, without the tool's name, and its JSON-RPC errors not at all.
  # Its other instrumentations name their spans "x.tool" too.
  match:
    - {$scope: "*instrumentation-mcp", mcp.method.name: ""}
    - {$scope: "opentelemetry.instrumentation.mcp*", mcp.method.name: ""}
    - {$name: "*.tool", traceloop.entity.input: '{"tool_name"*'}
  role: ignore
  tool_errors: shown
  cases:
    - match: {$name: ["*.tool", "*.mcp"]}
      role: client
      keys: {method: {$name: "{}.mcp"}}
    - match: {$name: "*.tool"}
      set: {method: tools/call}
      keys: {tool: [traceloop.entity.name, {$name: "{}.tool"}], arguments: traceloop.entity.input.arguments}
    - match: {$name: "*.tool", traceloop.workflow.name: "*.mcp"}
      role: server
      keys: {server: {traceloop.workflow.name: "{}.mcp"}}
    # Each message that either side writes has such a span. Only a tool's result makes it a call.
    - match: {$name: ResponseStreamWriter}
      role: server
    - match: {$name: ResponseStreamWriter, mcp.response.value: "", $message: ""}
      traits: joins
    - match: [{$name: ResponseStreamWriter, mcp.response.value: '*"isError":*'}, {$name: ResponseStreamWriter, $message: "*"}]
      set: {method: tools/call}

- name: logfire
  match: [{$scope: logfire.mcp}, {$name: ["MCP request: *", "MCP server handle request: *"]}]
  role: ignore
  keys: {method: [{$name: "MCP *request: {} *"}, {$name: "MCP *request: {}"}]}
  cases:
    - {match: {$name: "MCP request: *"}, role: client}
    - {match: {$name: "MCP server handle request: *"}, role: server}

- name: openlit
  match: {$scope: openlit.instrumentation.mcp}
  role: ignore
  keys: {tool: [mcp.tool.name, mcp.request.payload.params.args.0], arguments: mcp.request.payload.params.args.1}
  cases:
    - match: {mcp.method: call_tool}
      role: client
    - match: {mcp.method: call_tool, $kind: server}
      role: server
    # It wraps each call twice. The inner span ends at once, and is always clean.
    - match: {mcp.method: call_tool, mcp.response.payload: ["", "*coroutine*"], mcp.error.message: "", error.type: ""}
      traits: joins

- name: shinzo
  fix: put faultline tap in front of the server
  hides: A call that the SDK rejects leaves no span.
  # Its scope is the server's own name, but nobody else puts the session on the resource.
  match: {mcp.request.id: "*", mcp.method.name: "*", $resource.mcp.session.id: "*"}
  tool_errors: some
