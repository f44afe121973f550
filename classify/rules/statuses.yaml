# What a status or a JSON-RPC code means by itself. Its weight says how hard it
# is for words to overrule: servers send 400 and 500 for anything, 429 for one thing.
rules:
  - {name: HTTP 3xx, category: misconfigured, weight: 44, status: [301, 302, 303, 307, 308], examples: ""}
  - {name: HTTP 400, category: invalid_arguments, weight: 34, status: [400, 422, 416], examples: ""}
  - {name: HTTP 401, category: unauthenticated, weight: 66, status: [401, 498], examples: ["", User not found]}
  - {name: HTTP 402, category: payment_required, weight: 64, status: 402, examples: ["", invalid_argument]}
  - {name: HTTP 403, category: permission_denied, weight: 54, status: 403, examples: ""}
  - {name: HTTP 404, category: not_found, weight: 60, status: [404, 410], examples: ["", Invalid order id]}
  - {name: HTTP 405, category: protocol_error, weight: 52, status: [405, 406, 411, 415, 426, 501, 505], examples: ""}
  - {name: HTTP 407, category: misconfigured, weight: 68, status: [407, 421, 508, 525, 526, 530], examples: ""}
  - {name: HTTP 408, category: timeout, weight: 62, status: [408, 504, 522, 524], examples: ""}
  - {name: HTTP 409, category: conflict, weight: 52, status: [409, 412], examples: ""}
  - {name: HTTP 413, category: too_large, weight: 76, status: [413, 414, 431, 507], examples: ""}
  - {name: HTTP 423, category: busy, weight: 56, status: [423, 425], examples: ""}
  - {name: HTTP 428, category: invalid_state, weight: 36, status: 428, examples: ""}
  - {name: HTTP 429, category: rate_limited, weight: 64, status: [429, 420], examples: ""}
  - {name: HTTP 451, category: policy_blocked, weight: 60, status: 451, examples: ""}
  - {name: HTTP 499, category: cancelled, weight: 60, status: 499, examples: ""}
  - {name: HTTP 500, category: internal_error, weight: 36, status: 500, examples: ""}
  - {name: HTTP 502, category: upstream_error, weight: 54, status: [502, 424, 520, 527], examples: ""}
  - {name: HTTP 503, category: unavailable, weight: 56, status: [503, 529, 521, 523], examples: ""}

  - {name: JSON-RPC -32700, category: protocol_error, weight: 72, rpc_code: -32700, examples: ""}
  - {name: JSON-RPC -32600, category: protocol_error, weight: 35, rpc_code: -32600, examples: ""}
  - {name: JSON-RPC -32601, category: protocol_error, weight: 56, rpc_code: -32601, examples: ""}
  - {name: JSON-RPC -32602, category: invalid_arguments, weight: 36, rpc_code: -32602, examples: ""}
  - {name: JSON-RPC -32603, category: internal_error, weight: 16, rpc_code: -32603, examples: ""}
  # Servers use -32002 for their own ends too, so almost any word overrules it.
  - {name: JSON-RPC -32002, category: not_found, weight: 18, rpc_code: -32002, method: resources/*, examples: ""}
  - {name: JSON-RPC -32020, category: protocol_error, weight: 50, rpc_code: [-32020, -32021, -32022], examples: ""}
  - {name: JSON-RPC -32042, category: handshake, weight: 96, rpc_code: -32042, examples: ""}
  - {name: JSON-RPC -32800, category: cancelled, weight: 44, rpc_code: -32800, examples: ""}
