rules:
  - name: could not be reached
    category: unavailable
    weight: 73
    text:
      - server running on
      - failed|failing health check
      - no .. instance|client|peer|device|extension|plugin connected|running
      - no .. editor|running instance .. found|available
      - connection slot .. reserved
      - server selection
      - connection ~ refused
      - actively refused
      - no route to host
      - network|host|server|destination|address .. unreachable
      - all connection attempt failed
      - <cannot> establish .. connection
      - temporary failure in name resolution
      - reset reason ^ connection_failure|remote_connection_failure|overflow
    code: [ECONNREFUSED, EHOSTUNREACH, ENETUNREACH, EHOSTDOWN, ENETDOWN, EAI_AGAIN, ERR_INTERNET_DISCONNECTED, "08001", P1001, ORA-12541]
    examples: ["dial tcp 10.0.0.7:5432: connect: connection refused", Network is unreachable]

  - name: shedding load
    category: unavailable
    weight: 72
    text:
      - no valid backend
      - server|service|system|backend|database still starting|initializing|booting|loading
      - overloaded|overload|over_capacity|at_capacity|load_shedding|shedding_load
      - high|heavy demand|load|traffic
      - server|service|system|model (too) busy -processing|handling|with|running
      - no|<lacking>|out_of (available) capacity
      - capacity ~ <exceeded>
      - no healthy|available|live|ready upstream|backend|server|endpoint|instance|host|node|replica|worker|provider|deployment|channel
      - no upstream|backend|server|endpoint|instance|host|node|replica|worker|deployment available
      - circuit ~ open|opened|tripped|breaker
      - under|for|in|scheduled|undergoing maintenance
      - maintenance mode
      - <too_many> connection|client
      - pool .. exhausted|full
      - queue full
      - starting_up|warming_up|shutting_down|restarting
      - model loading
    code: ["53300", 57P03, CLUSTERDOWN]
    examples: [The engine is overloaded, Circuit breaker is open, "sorry, too many clients already"]

  - name: down
    category: unavailable
    weight: 58
    text:
      - connection cannot established|made
      - not reachable
      - unreachable
      - no active|open|live connection
      - -container|pod|job|process|workflow|task not running
      - make_sure|ensure|verify|check .. running|reachable
      - connection not established|available|open|ready
      - server|service|backend .. not_ready
      - <service> (<quoted>|<name>|<id>|<url>) (temporarily) <down>
      - temporarily <down>|disabled
      - not connected
      - no connection
      - <cannot> acquire client|connection
      - ^ unavailable $
    examples: [Service Unavailable, Not connected]

  - name: the network failed
    category: unavailable
    weight: 37
    text: [fetch failed, failed to fetch $, network error|failure|issue, error sending request, maximum retrie exceeded, outage]
    examples: [fetch failed, Network Error]

  - name: asked to come back later
    category: unavailable
    weight: 20
    text: [try_again|retry later|shortly, temporary|transient <failed>|issue]
    examples: [Please try again later]

  # Many wrappers begin so, whatever went wrong, and must yield to the cause that follows.
  - name: could not connect
    category: unavailable
    weight: 38
    text: [<cannot> connect|reach|contact|reconnect|dial, connection|connect <failed>, <failed> connecting]
    examples: [Unable to connect to the database]

  - {name: fetch failed, category: unavailable, weight: 48, text: [type error ^ fetch_failed|failed_to_fetch|network_error], examples: ["TypeError: fetch failed"]}

  - {name: a word for unavailable, category: unavailable, weight: 44, text: [unavailable|offline], examples: [The needed feeds are unavailable]}
