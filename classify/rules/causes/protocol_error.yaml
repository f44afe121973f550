ideas:
  capability: [elicitation, sampling, roots, capability, completion, logging, task augmentation, batch request, batching]
rules:
  - name: bad JSON-RPC envelope
    category: protocol_error
    weight: 97
    text:
      - <missing>|<invalid> (^) jsonrpc
      - json_rpc|jsonrpc .. must|<required>|<missing>|<invalid>
      - validation error for jsonrpc_message|jsonrpc_request|client_request
      - <invalid> json_rpc|jsonrpc -response
      - json_rpc|jsonrpc not handled
      - invalid message version
    unless: [invalid json_rpc|jsonrpc response, from server]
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
      - version negotiation <failed>
      - not_available|not_accepted|<unsupported> .. protocol revision|version
      - protocol version ... not_supported|not_accepted
      - <missing> (required) mcp .. header
      - protocol_version (<number>|<quoted>) not_supported
      - meta .. <required>|<missing>
      - protocol_version ~ <unsupported>|<invalid>|<missing>|mismatch|incompatible|<unknown>|<required>
      - no .. version .. client|server support
      - <missing>|<invalid> meta field
      - header ~ mismatch
      - invalid mcp .. header
    unless: [ssl|tls|tlsv1]
    examples: [Unsupported protocol version 2019-01-01, "Mcp-Method header/body mismatch"]

  - name: session not started properly
    category: protocol_error
    weight: 84
    text:
      - only one initialize|initialization
      - missing session $
      - no transport .. provided
      - already connected to transport
      - transport .. cannot_reused|already_started
      - not initialize|initialization request
      - initialize|initialization .. <required>|must_first|not_complete
      - <missing>|no|no_valid|without|require (mcp) session_id|session_header
      - session_id|session_header .. <required>|<missing>
      - invalid session id header
      - server|session|client|connection not|already (yet) initialized
      - before|during (session|server) initialization|initialize
      - expect|expected initialize|initialized request|notification
      - duplicate <quoted>|initialize received
      - only created by initialize
      - only one sse stream
    unless: [cannot access <quoted> before, <timeout>, <ended> .. before|during]
    examples: [The Mcp-Session-Id header is required, Received a request before initialization was complete]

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

  - name: method or capability not supported
    category: protocol_error
    weight: 72
    text:
      - <unknown> request type
      - handler for .. not_implemented|not_registered
      - no handler for method|request
      - server|client not support .. required for
      - server not support sse|streaming|streamable|session
      - server|client not support resource|prompt|tool|subscription|notification|<capability>
      - method .. <unsupported>|not_implemented $|with|by|in|on|for
      - <invalid> mcp request|message
      - -payment|shipping|auth|authentication method (<quoted>|<name>) not_found|<unsupported>|not_implemented|not_allowed
      - ^ method .. not found $
      - <unknown>|<unsupported> (rpc|mcp|http) method
      - client|server .. <unsupported>|not_declare|not_advertise .. <capability>
      - <capability> <unsupported>
      - require task augmentation
    code: [UNIMPLEMENTED]
    unless: [payment|shipping|auth|authentication|delivery method]
    examples: [Method not found, The client does not support sampling]

  - name: request body does not parse
    category: protocol_error
    weight: 68
    text:
      - malformed payload|message
      - <cannot> deserialize request body
      - syntax error ... json
    status: 400
    when: transport_status
    examples: ["SyntaxError: Unexpected token } in JSON at position 9"]

  - name: unknown method answered as bad parameters
    category: protocol_error
    weight: 70
    rpc_code: -32602
    text: [^ invalid request parameter $]
    examples: [{method: tools/list, error: Invalid request parameters}]

  - name: JSON-RPC's own words
    category: protocol_error
    weight: 40
    text: [^ parse error $, not implemented, cannot parse message, protocol violation]
    examples: [Parse error]

  - name: JSON-RPC's invalid request
    category: protocol_error
    weight: 48
    rpc_code: -32600
    text: [^ invalid request $]
    examples: [Invalid Request]

  - name: parameters of the first request
    category: protocol_error
    weight: 62
    method: [initialize, server/discover, ping, notifications/*]
    status: [400, 422]
    examples: ""
