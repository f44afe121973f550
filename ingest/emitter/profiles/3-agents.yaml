# Most agent frameworks need no profile: the general reader knows execute_tool spans and OpenInference's.

- name: claude-code
  hides: It gives a tool, its server and the text of an error only with OTEL_LOG_TOOL_DETAILS=1.
  match: [{$kind: log, $scope: "com.anthropic.claude_code*"}, {$kind: log, $message: "claude_code.*"}]
  role: ignore
  tool_errors: shown
  keys:
    server: [tool_parameters.mcp_server_name, mcp_server_name]
    tool: [tool_parameters.mcp_tool_name, mcp_tool_name, tool_name]
  cases:
    - {match: {tool_name: "*"}, role: ignore} # One of its own tools.
    - match:
        - {event.name: [tool_result, claude_code.tool_result], tool_name: "mcp_*"}
        - {$message: claude_code.tool_result, tool_name: "mcp_*"}
        - {event.name: [tool_result, claude_code.tool_result], tool_parameters.mcp_server_name: "*"}
      role: client
    - match: {tool_name: mcp_tool, tool_parameters.mcp_tool_name: "", mcp_tool_name: ""}
      set: {tool: "", method: tools/call}

- name: gemini-cli
  # Its spans of tools are all OK, and do not tell its own tools from a server's.
  match: [{$kind: log, event.name: "gemini_cli.*"}, {$name: tool_call, $scope: gemini-cli}]
  role: ignore
  tool_errors: shown
  keys: {tool: function_name}
  cases:
    - {match: [{tool_type: native}, {$name: tool_call}], role: ignore}
    - match: [{event.name: gemini_cli.tool_call, tool_type: mcp}, {event.name: gemini_cli.tool_call, mcp_server_name: "*"}]
      role: client
    - match: {error: "*reported tool error*with response: *"}
      # It quotes the call's arguments first.
      set: {error: ""}
      keys: {result: {error: '*with response: *"response":{}}}]'}}

- name: vercel-ai
  fix: leave recordOutputs on in the AI SDK's telemetry, or put faultline tap in front of the server
  match: [{$name: ai.toolCall}, {ai.operationId: ai.toolCall}]
  role: agent
  tool_errors: hidden
  set: {method: tools/call}
  keys: {tenant: [tenant.id, ai.telemetry.metadata.tenant, ai.telemetry.metadata.tenantId]}

# It sums up parallel calls that each have a span of their own.
- name: google-adk
  match: {$name: "execute_tool (merged*"}
  role: ignore
