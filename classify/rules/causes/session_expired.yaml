ideas:
  session: [session, session id]
rules:
  - name: session unknown or ended
    category: session_expired
    weight: 78
    text:
      - -checkout|payment|browser|debug|upload|chat|terminal|shell <session> (mcp) (<quoted>|<id>|<number>) <absent>|<expired>|terminated|<invalid>|<unknown>|ended|timed_out|no_longer_active|gone|evicted
      - mcp session closed
      - <invalid>|<expired>|<unknown>|stale|terminated (or_expired|or_missing) (mcp) <session>
      - no (active) transport|session found .. session|id
      - no .. transport|connection .. for session
      - transport|connection <absent> for session
      - no active|such <session>
      - <session> .. no longer exist|valid
      - <cannot> find <session>
      - sse connection not established
      - re_initialize|reinitialize .. <session>|$
      - -checkout|payment|browser|debug|upload|chat|terminal|shell <session> deleted|cleaned_up|reaped|destroyed
      - no connection established for request
    unless: [no valid session id, session id header, invalid_session_id ^ session expired, defunct connection]
    examples: [Session not found, Unknown or expired MCP session, "No transport found for sessionId"]

  - name: bare 404 in a session
    category: session_expired
    weight: 70
    status: 404
    when: [in_session, transport_status, not html]
    unless: ["<record>|method|tool|route .. <absent>", "no such", "unknown"]
    examples: [{headers: {Mcp-Session-Id: abc}}, {headers: {Mcp-Session-Id: abc}, response: Not Found}]
