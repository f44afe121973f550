# The last resort among words: a subject that belongs to one cause, said to be amiss in any way.
# "Failed to list tokens" names a subject too, as an object, and must stay unknown.
ideas:
  amiss: [not, "no", never, without, lacks, lost, gone, stopped, shut down, broke, broken, dead, stale, revoked, removed, ended, refused, turned off]
rules:
  - name: about a credential
    category: unauthenticated
    weight: 31
    text: ["<credential>|<authentication> ~ <amiss>", "<credential>|<authentication> cannot", revoked, "connect|link|reconnect|relink .. account"]
    examples: [The token has no owner, Connect your calendar account]

  - name: about access
    category: permission_denied
    weight: 30
    text: ["permission|privilege|access|grant|granted ~ <amiss>", "need|require .. access", "bot|app|integration|user not in|invited|added"]
    examples: [Microphone access was never given]

  - name: about money
    category: payment_required
    weight: 31
    text: ["credit|balance|billing|fund ~ <amiss>|used"]
    examples: [All your credits have been used]

  - name: about the plan
    category: plan_restricted
    weight: 30
    text: ["subscription|tier|license|<paid> ~ <amiss>", "for subscriber|paid|premium|enterprise|pro"]
    examples: [Exports are for subscribers]

  - name: about a connection
    category: connection_lost
    weight: 44
    text:
      - websocket|socket|transport|stream|channel|pipe|connection|contact ~ lost|gone|shut_down|broke|dead|closed|not_open|stopped
    examples: [The socket went dead, We lost contact with the device]

  - name: about a service
    category: unavailable
    weight: 29
    text:
      - no .. server|backend|host|instance|connection|node .. reachable|responding|alive|up|online
      - no living|reachable|online server|backend|host|instance|connection|node
      - <cannot> get .. response|answer|reply from
      - experiencing|having issue|problem|difficulties|trouble $
      - degraded
    examples: [The API is degraded]

  - name: about time
    category: timeout
    weight: 38
    text:
      - waited|idle|exceeded|stalled|hung|stuck (for) <number> <time_unit>
      - allotted|allowed time
      - ^ hung|stalled|stuck $
    examples: [Waited 20 seconds for nothing]

  - name: about the answer
    category: invalid_response
    weight: 60
    text:
      - <invalid>|<unsupported>|unexpected ... in tool result|output|response
      - returned .. failed|fail .. validation
      - returned duplicate tool
    examples: [Found an unsupported block in the tool result]

  - name: about an empty answer
    category: invalid_response
    weight: 30
    text: [empty response|result]
    examples: [The server gave an empty response]

  - name: about the set-up
    category: misconfigured
    weight: 62
    text:
      - <unknown>|<invalid>|<unsupported>|no .. transport type|specified|mode
      - proxy|manifest (url|setting|scheme|protocol|file) <invalid>|<unsupported>
      - <invalid>|<unknown>|<unsupported> proxy|manifest
      - ^ usage ^
      - socket path|file <absent>
      - redirected|returned .. log_in|sign_in page
    examples: [Unknown transport type, The proxy URL is malformed]

  - name: about state
    category: invalid_state
    weight: 28
    text:
      - not opened|created|built|saved|staged|set|selected|joined|in_meeting|in_call
      - before $|other|any|can|calling|using
      - paused|pending|empty .. first|at
      - first $
      - no change
      - only .. in .. mode
    examples: [The workbook has not been opened]
