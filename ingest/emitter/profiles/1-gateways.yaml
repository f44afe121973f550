# docs/profiles.md describes this form. The first profile that matches reads a record.

- name: tap
  match: {$scope: faultline/tap}
  role: proxy
  tool_errors: shown
  keys: {server_id: faultline.upstream, result: faultline.response}
  cases:
    - match: {faultline.unread: "true"}
      tool_errors: hidden
    # The status message only repeats a part of the response.
    - match: {faultline.response: "*"}
      set: {error: ""}

- name: agentgateway
  fix: "add mcp.tool.result: toJson(mcp.tool.result) to agentgateway's tracing attributes or logging fields"
  hides: Its own rate limit refuses a request before it reads the method, so those refusals name no server or tool.
  match:
    - {mcp.target: "*"}
    - {agentgateway.outbound.kind: "*"}
    - {$scope: agentgateway}
    - {src.addr: "*", http.status: "*"}
    - {src.addr: "*", mcp.method.name: "*"}
  role: ignore
  tool_errors: hidden
  keys:
    user: [user.id, enduser.id, user.email, jwt.sub, src.identity]
    result: [mcp.tool.result, mcp.tool.error]
    id: id
  cases:
    # It carries other traffic too. A request that it refuses early has only its path to show.
    - match:
        - {mcp.method.name: "*"}
        - {mcp.target: "*"}
        - {protocol: [mcp, MCP]}
        - {protocol: ["", http, HTTP], mcp.session.id: "*"}
        - {protocol: ["", http, HTTP], error: "mcp: *"}
        - {protocol: ["", http, HTTP], $message: "mcp: *"}
        - {protocol: ["", http, HTTP], http.path: ["*/mcp*", "*/sse"]}
      role: gateway
    - match: {http.path: "*/.well-known/*"}
      role: ignore
    - match: {error: "*", mcp.error.message: "*"}
      keys: {error: [error, mcp.error.message]}
    - match: {$kind: client}
      traits: forwards
    # A guardrail's call carries the method too, and its success is no retry.
    - match: [{$kind: client, mcp.target: ""}, {$kind: client, agentgateway.outbound.kind: [Policy, policy]}]
      role: evidence
    # A tool that the backend really lacks comes back with a 200.
    - match: [{http.status: "400", error: "mcp: Unknown tool*"}, {http.status: "400", $message: "mcp: Unknown tool*"}]
      set: {error: "Unknown tool, or one that a policy hides"}
    # It takes whatever stands before a tool's first underscore for a server.
    - match: [{error: "*unknown service *"}, {$message: "*unknown service *"}]
      set: {backend: "", http_status: "", rpc_code: "", error_type: "", error: "Unknown tool: its name starts with no server's name"}

- name: toolhive
  fix: turn on includeResponseData in ToolHive's audit log, or put faultline tap in front of the server
  hides: Its audit log gives no HTTP status, and of a streamed answer it may hold only a piece.
  match: [{$kind: log, audit_id: "*"}, {$kind: log, msg: audit_event}]
  role: gateway
  tool_errors: hidden
  # Each outcome covers several statuses with different causes, so it names none.
  set: {error_type: "", method: "", subject: ""}
  keys:
    id: audit_id
    time: [logged_at, time]
    server: [metadata.extra.backend_name, component]
    client: subjects.client_name
    user: [subjects.user_id, subjects.user]
    method: target.method
    tool: target.name
    arguments: data.request.params.arguments
    rpc_code: metadata.extra.jsonrpc_error_code
    error: metadata.extra.jsonrpc_error_message
    result: data.response
  cases:
    - match: {component: toolhive-api, metadata.extra.backend_name: ""}
      set: {server: ""}
    - match: [{subjects.user: anonymous, subjects.user_id: ""}, {subjects.user_id: anonymous}]
      set: {user: ""}
    # The method is HTTP's where no MCP method was parsed.
    - match: {target.method: POST}
      set: {method: ""}
    - match: {type: mcp_tool_call}
      set: {method: tools/call}
    - match: [{type: "vmcp_workflow*"}, {target.method: [GET, DELETE, HEAD, OPTIONS, PUT]}]
      role: ignore

- name: toolhive
  hides: Its spans do not show a JSON-RPC error that came with HTTP 200, and by default it keeps only some of them.
  match:
    - {$scope: "*toolhive*"}
    - {target.workload_name: "*"}
    - {mcp.server.name: "*", url.path: "*", http.response.body.size: "*"}
    - {mcp.server.name: "*", http.target: "*", http.duration_ms: "*"}
  role: gateway
  tool_errors: hidden
  set: {host: ""} # It is the proxy's own.
  cases:
    - match: {target.workload_name: "*"}
      keys: {server: target.workload_name, tool: [gen_ai.tool.name, tool_name]}
      traits: forwards
    - match: [{url.path: "*/.well-known/*"}, {$kind: [client, internal], mcp.method.name: "", mcp.method: ""}]
      role: ignore

- name: contextforge
  hides: >-
    A call that it refuses for the caller's role, or for an unknown tool, leaves no call span, and a tool error has no text.
    For the text, put faultline tap behind ContextForge. For the refusals, use a tap in front of it in place of its spans.
  match:
    - {$name: [tool.invoke, tool.gateway_call], tool.name: "*", tool.id: "*"}
    - {$name: [tool.invoke, tool.gateway_call], tool.gateway_id: "*"}
    - {$name: tool.gateway_call}
    - {$name: [mcp.client.call, mcp.client.request, mcp.client.response]}
  role: gateway
  set: {method: tools/call}
  keys:
    tool: [tool.name, mcp.tool.name]
    server_id: [tool.gateway_id, contextforge.gateway_id, server_id]
    tenant: [tenant.id, team.name, team.scope]
  cases:
    - match: [{success: "*"}, {upstream.response.success: "*"}]
      tool_errors: shown
    - match: {$name: [tool.gateway_call, "mcp.client.*"]}
      traits: forwards
    # The response's span follows the request's, so a clean one would read as a retry.
    - match: {upstream.response.success: ["true", "True"]}
      traits: joins

- name: contextforge
  match: [{$name: [tool.lookup, tool.post_process], tool.id: "*"}, {$name: mcp.client.initialize}]
  role: ignore

- name: docker
  fix: put faultline tap in front of the server
  hides: It never records why a call failed, and a policy's denial leaves no span.
  match:
    - {$name: [mcp.tool.call, mcp.prompt.get, mcp.resource.read], mcp.server.type: "*"}
    - {$name: [mcp.tool.call, mcp.initialize, mcp.prompt.get, mcp.resource.read], $kind: client, mcp.method: "", mcp.method.name: ""}
  role: gateway
  tool_errors: hidden
  cases:
    - {match: {$name: mcp.tool.call}, set: {method: tools/call}}
    - {match: {$name: mcp.initialize}, set: {method: initialize}}
    - {match: {$name: mcp.prompt.get}, set: {method: prompts/get}}
    - {match: {$name: mcp.resource.read}, set: {method: resources/read}}

- name: envoy
  fix: send Envoy AI Gateway's spans too, or put faultline tap in front of the server
  match: [{$kind: log, mcp_method: "*", response_code: "*"}, {$kind: log, mcp.method.name: "*", response_code: "*"}]
  role: gateway
  tool_errors: hidden
  keys: {backend: [mcp_backend, mcp.provider.name, mcp.backend.name]}
  cases:
    - match: {response_flags: ["DC", "DC,*", "*,DC*"]}
      set: {error: "Connection closed by the client before the answer came"}
    - match: {response_flags: "*UT*"}
      set: {error: "upstream request timeout"}
    - match: {response_code: "0"}
      set: {is_error: "true"}

- name: envoy
  hides: It loses an upstream's HTTP status, and records a call as a success even if the client had hung up by then.
  match:
    - {mcp.backend.name: "*", mcp.method.name: "*"}
    - {mcp.method.name: "*", $name: CallTool}
    - {mcp.method.name: "*", $scope: "*ai-gateway*"}
  role: gateway
  tool_errors: shown
  keys:
    tool: [{gen_ai.tool.name: "*__{}"}, {mcp.tool.name: "*__{}"}]
    backend: [mcp.backend.name, {gen_ai.tool.name: "{}__*"}, {mcp.tool.name: "{}__*"}]
  cases:
    # These go to every backend, and the span lists those that answered.
    - match: {mcp.method.name: [initialize, "*/list", ping, logging/setLevel]}
      set: {backend: ""}
    # internal_error, and its code, are what Envoy says when it knows nothing better.
    - match: [{error.type: internal_error}, {exception.type: internal_error}]
      set: {error_type: "", exception_type: ""}
    - match: {error.type: internal_error, rpc.response.status_code: "-32603"}
      set: {rpc_code: ""}
    # The status is lost, and may as well have been a 402 as a 502.
    - match: {$message: ["*non-200 status code", "*tool returned isError=true*"]}
      set: {error: ""}
      keys: {error: {$message: "*tool returned isError=true: {}"}}

- name: kuadrant
  fix: put faultline tap in front of the server
  match: [{$scope: mcp-router}, {component: mcp-router}]
  role: gateway
  tool_errors: hidden
  cases:
    - match: {$name: ["mcp-router.route*", "mcp-router.tool*", "mcp-router.broker*", "mcp-router.session*"]}
      traits: [forwards, joins]

- name: bifrost
  fix: let Bifrost record the results of tools, or put faultline tap in front of the server
  match: [{$name: "mcp.*.*", mcp.method.name: "*", $service: "bifrost*"}, {$name: "mcp.*.*", mcp.method.name: "*", bifrost.virtual_key.id: "*"}]
  role: gateway
  tool_errors: hidden # Its tool_error means that the request failed.
  keys: {server: {$name: "mcp.*.{}"}}

# The Python SDK inside LiteLLM traces each call again, often under an earlier call's span.
- name: litellm-sdk
  match:
    - {$scope: mcp-python-sdk, $name: "*tools/call*", litellm.api_key.hash: "*"}
    - {$scope: mcp-python-sdk, $name: "*tools/call*", litellm.metadata.user_api_key_user_id: "*"}
    - {$scope: mcp-python-sdk, $name: "*tools/call*", $resource.model_id: "*"}
  role: gateway
  traits: echo

- name: litellm
  match:
    - {litellm.mcp.server.name: "*"}
    - {litellm.call_id: "*", mcp.method.name: "*"}
    - {llm.request.type: call_mcp_tool}
    - {gen_ai.operation.name: call_mcp_tool}
  role: gateway
  tool_errors: shown
  keys:
    server:
      - litellm.mcp.server.name
      - metadata.mcp_tool_call_metadata.mcp_server_name
      - {metadata.mcp_tool_call_metadata.namespaced_tool_name: "{}/*"}
      - {metadata.mcp_tool_call_metadata: "*'namespaced_tool_name': '{}/*"}
    tool: [gen_ai.tool.name, metadata.mcp_tool_call_metadata.name, {metadata.mcp_tool_call_metadata: "{'name': '{}'*"}]
    user: [user.id, litellm.end_user.id, metadata.user_api_key_end_user_id, litellm.metadata.user_api_key_user_id, metadata.user_api_key_user_id]
  cases:
    # Its older tracing puts on the span a status of its own making.
    - match: [{llm.request.type: call_mcp_tool}, {gen_ai.operation.name: call_mcp_tool}]
      set: {method: tools/call, http_status: "", rpc_code: ""}
