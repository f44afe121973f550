ideas:
  bearer: [authorization header, auth header, bearer token, bearer, access token, authorization token, authentication token, token, credential, authorization, authentication]
rules:
  - name: 401 to a request with no credential
    category: handshake
    weight: 100
    status: 401
    when: [no_credential, transport_status]
    examples: [{credential_sent: false}]

  - name: 401 that says no token was sent
    category: handshake
    weight: 94
    status: 401
    text: &none_sent [-or missing|no <bearer>, <bearer> <missing> -or, authorization_header|bearer_token <required>]
    when: [transport_status, not credential_sent, not tool_result]
    unless: &maybe_sent [or <invalid>|<expired>, <invalid>|<expired> or, api key]
    examples: [No bearer token was found]
    counterexamples: [Missing or invalid access token, {error: Missing bearer token, credential_sent: true}]

  # Before a session exists, a status in the client's exception can only be the endpoint's own.
  - name: client's report that no token was sent
    category: handshake
    weight: 94
    status: 401
    method: [initialize, server/discover]
    text: *none_sent
    when: [client_side, not credential_sent]
    unless: *maybe_sent
    examples: [{http_status: 200, error: "HTTP 401: missing bearer token"}]

  - name: challenge to the first request
    category: handshake
    weight: 94
    status: 401
    method: [initialize, server/discover]
    when: [challenge, transport_status, not credential_sent]
    unless: [-or <invalid> <credential> -or, <credential> <invalid> -or, -or <expired>]
    examples: [{headers: {WWW-Authenticate: Bearer}}]
    counterexamples: [{headers: {WWW-Authenticate: 'Bearer error="invalid_token"'}}]

  - {name: no stream or session to end, category: handshake, weight: 100, status: 405, http_method: [GET, DELETE], when: transport_status, examples: ""}

  - name: a client's report of the same
    category: handshake
    weight: 90
    status: 405
    text: [-to get|delete <url>|<path>, session termination, terminate session, open|offer .. sse|event stream]
    with: [session|sse|stream|mcp]
    when: not tool_result
    unless: [post <url>|<path>]
    examples: ["Session termination failed: 405"]
  - name: probe for something optional
    category: handshake
    weight: 96
    rpc_code: -32601
    method: &probes [server/discover, resources/list, resources/templates/list, prompts/list, roots/list, tasks/list]
    unless: [session]
    examples: ""

  - {name: probe refused in words, category: handshake, weight: 96, method: *probes, text: [method .. not_found|not_available|<unsupported>, <unknown> method], examples: Method not found}
  - {name: discovery unknown to an older server, category: handshake, weight: 90, method: server/discover, rpc_code: -32602, examples: ""}

  # The client falls back on initialize, which is the point of the probe.
  - name: discovery before an older server's session
    category: handshake
    weight: 96
    method: server/discover
    status: 400
    text: [initialized|initialize|session]
    examples: ["Bad Request: Server not initialized", "Bad Request: Missing session ID"]

  - name: input wanted from the user
    category: handshake
    weight: 96
    when: input_required
    examples: [{response: {resultType: input_required}}]

  - {name: elicitation wanted, category: handshake, weight: 90, text: [url elicitation <required>], examples: URL elicitation required}

  - name: x402 price quote
    category: handshake
    weight: 96
    when: [payment_asked, not payment_offered]
    unless: [<lacking>|<invalid>|<expired>|failed|rejected|declined]
    examples: [{http_status: 402, response: {x402Version: 1, error: X-PAYMENT header is required, accepts: []}}]
    counterexamples: [{http_status: 402, response: {x402Version: 1, error: insufficient_funds}}]
