ideas:
  capability: [elicitation, sampling, roots, capability, completion, logging, task augmentation, batch request, batching]
  json_rpc: [json rpc, jsonrpc]
rules:
  - name: bad JSON-RPC envelope
    category: protocol_error
    weight: 97
    text:
      - <missing>|<invalid> (^) <json_rpc>
      - <json_rpc> version|field|member|id|message|request .. must|<required>|<missing>|<invalid>
      - <json_rpc> must|<required>|<missing>|not_handled
      - validation error for jsonrpc_message|jsonrpc_request|client_request|client_notification
      - invalid message version
      - invalid initialize parameter|request
      - fail to deserialize request body
      - invalid request ^ missing|no method|id
      - ^ request id must|cannot .. null|string|integer
      - ^ parse error ^ invalid json $
    unless: [invalid <json_rpc> response, from server]
    examples: [Invalid JSON-RPC envelope, 3 validation errors for JSONRPCMessage]

  - name: envelope field rejected
    category: protocol_error
    weight: 84
    field: [jsonrpc, params.name, params.protocolVersion, params.clientInfo*, params.capabilities, params._meta*]
    examples: [{response: {issues: [{code: invalid_type, path: [params, clientInfo], message: Required}]}}]

  - name: version not supported
    category: protocol_error
    weight: 82
    text:
      - protocol_version|protocol_revision|mcp_version ~ <unsupported>|<invalid>|<missing>|<unknown>|<required>|mismatch|incompatible|not_available|not_accepted
      - no .. version .. client|server support
    unless: [ssl|tls|tlsv1]
    examples: [Unsupported protocol version 2019-01-01]

  - name: MCP header or metadata wrong
    category: protocol_error
    weight: 82
    text:
      - <missing>|<invalid> (required) mcp .. header
      - header ~ mismatch
      - <missing>|<invalid> (required) (^) meta field
      - meta .. <required>|<missing>
    examples: [Mcp-Method header/body mismatch]

  - name: no session id
    category: protocol_error
    weight: 84
    text:
      - <missing>|no|no_valid|without|require (mcp) session_id|session_header
      - session_id|session_header .. <required>|<missing>
      - missing session $
      - invalid session id header
      - session_id|sessionid must provided|sent|set|included
    examples: [A session id is required here]

  - name: steps out of order
    category: protocol_error
    weight: 84
    text:
      - request|method|call|message .. before|during (session|server) initialization|initialize
      - invalid during session initialization
      - server|session not|already (yet|properly) initialized
      - expect|expected|not initialize|initialized|initialization request|notification
      - initialize|initialization (request) <required>|must|not_complete
      - only one initialize|initialization|sse_stream
      - first message|request .. must
      - duplicate <quoted>|initialize received
      - only created by initialize
      - already connected to transport
      - transport .. cannot_reused|already_started|already_connected
      - before server|session initialized -by
    unless: [<timeout>, <ended> .. before|during, session <expired>|<absent>, terraform]
    examples: [Got a call before initialization]

  - name: wrong content type or Accept header
    category: protocol_error
    weight: 76
    text:
      - must accept|send .. json|event_stream
      - accept (header) must|<required>|<missing>
      - content_type must
      - invalid|missing content_type|accept_header
      - unsupported media type
      - ^ not acceptable $
    when: not html
    unless: [content_type expected]
    examples: [The client must accept text/event-stream, Content-Type must be application/json]

  - name: method not supported
    category: protocol_error
    weight: 72
    text:
      - method (<quoted>|<name>) not_found|not_allowed|not_available
      - method .. not_found|<unsupported>|not_implemented $|with|by|in|on|for
      - <unknown>|<unsupported> (rpc|mcp|http) method
      - <unknown> request type
      - <unknown> notification ^
      - handler for .. not_implemented|not_registered
      - no handler for method|request
      - <invalid> mcp request|message
      - no request|notification handler
      - not supported|known|recognized method $
      - only post|get request accepted|allowed|supported
      - ^ invalid method ^
    code: [UNIMPLEMENTED]
    unless: [payment|shipping|auth|authentication|delivery method]
    examples: [Method not found]

  - name: capability not supported
    category: protocol_error
    weight: 72
    text:
      - client|server .. <unsupported>|not_declare|not_declared|not_advertise|not_implement .. <capability>
      - client|server|session not support root|sampling|elicitation|resource|prompt|tool|subscription|notification|sse|streaming|streamable|session
      - <capability>|event_stream <unsupported>
      - require|not_support task augmentation
    examples: [The client does not support sampling]

  - name: request body does not parse
    category: protocol_error
    weight: 68
    status: 400
    when: transport_status
    text: [malformed payload|message, invalid message format, <cannot> deserialize request body, syntax error ... json]
    examples: ["SyntaxError: Unexpected token } in JSON at position 9"]

  # One SDK answers an unknown method so. To a tool call, the same words mean bad arguments.
  - name: unknown method answered as bad parameters
    category: protocol_error
    weight: 70
    rpc_code: -32602
    text: [^ invalid request parameter $]
    examples: [{method: tools/list, error: Invalid request parameters}]

  # These requests carry nothing that the caller chose.
  - {name: first request refused, category: protocol_error, weight: 62, method: &first [initialize, server/discover, ping, notifications/*], status: [400, 422], examples: ""}
  - {name: first request invalid, category: protocol_error, weight: 64, method: *first, rpc_code: [-32602, -32600], examples: Invalid params}

  - {name: JSON-RPC's invalid request, category: protocol_error, weight: 50, rpc_code: -32600, text: [^ invalid request $], examples: [Invalid Request]}
  - {name: JSON-RPC's own words, category: protocol_error, weight: 42, text: [^ parse error $, not implemented, cannot parse message, protocol violation], examples: [Parse error]}

  # Clients begin so whatever stopped the first request, and must yield to the cause that follows.
  - {name: negotiation failed, category: protocol_error, weight: 48, text: [version_negotiation ~ <failed>|exhausted], examples: [Version negotiation failed]}
