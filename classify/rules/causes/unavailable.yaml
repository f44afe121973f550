ideas:
  replica: [upstream, backend, server, endpoint, instance, host, node, replica, worker, provider, deployment]
rules:
  - name: could not be reached
    category: unavailable
    weight: 73
    text:
      - connection ~ refused
      - actively refused
      - no route to host
      - network|host|server|destination|address .. unreachable
      - all connection attempt failed
      - <cannot> establish .. connection
      - temporary failure in name resolution
      - reset reason ^ connection_failure|remote_connection_failure|overflow
      - no .. instance|client|peer|device|extension|plugin connected|running
      - no .. editor|running instance .. found|available
      - failed|failing health check
      - server selection
      - connection to ... refused
      - dial unix ... no_such_file
      - error during connect
      - connect call failed
      - <cannot> connect .. daemon
      - cannot assign requested address
    code: [ERR_NETWORK_CHANGED, ECONNREFUSED, EHOSTUNREACH, ENETUNREACH, EHOSTDOWN, ENETDOWN, EAI_AGAIN, ERR_INTERNET_DISCONNECTED, "08001", P1001, ORA-12541,
      ShutdownInProgress, NotWritablePrimary, HostUnreachable, EADDRNOTAVAIL]
    examples: ["dial tcp 10.0.0.7:5432: connect: connection refused", Network is unreachable]

  - name: shedding load
    category: unavailable
    weight: 72
    text:
      - overloaded|overload|over_capacity|at_capacity|load_shedding|shedding_load
      - high|heavy demand|load|traffic
      - server|service|system|model (too) busy -processing|handling|with|running
      - no|<lacking>|out_of (available) capacity
      - -storage|disk capacity .. <exceeded>
      - <exceeded> .. capacity
      - no healthy|available|live|ready|valid <replica>
      - no <replica> available
      - circuit ~ open|opened|tripped|breaker
      - <too_many> connection|client
      - connection slot .. reserved
      - pool .. exhausted|full
      - queue full
      - maximum .. connection reached|exceeded
      - unable_to handle|serve|service request
      - no working|usable|reachable .. <replica>
      - <cannot> get|acquire|obtain pool|pooled connection
      - <cannot>|not accept|accepting (new|more) task|request|work|job
      - no new task|request|work|job .. accepted
    code: ["53300", CLUSTERDOWN]
    examples: [The engine is overloaded, Circuit breaker is open, "sorry, too many clients already"]

  - name: starting, stopping or under repair
    category: unavailable
    weight: 72
    text:
      - starting_up|warming_up|shutting_down
      - <service> (still) starting|initializing|booting|loading|restarting $|please|try|retry
      - under|for|in|scheduled|undergoing maintenance
      - maintenance mode
      - shutdown|failover|restart|maintenance in_progress
      - quiesce|quiescing|draining
      - loading|reading dataset in|into memory
      - resuming|waking ... paused|sleep|suspended
    code: [57P03, ORA-12514, ORA-12528, ORA-01033, DatabaseResuming]
    examples: [The database system is starting up, Down for maintenance]

  - name: down
    category: unavailable
    weight: 58
    text:
      - <service> (<quoted>|<name>|<id>|<url>) (temporarily) <down>
      - server|service|backend .. not_ready
      - temporarily <down>|disabled
      - unreachable|not_reachable|not_connected -code|branch
      - no running|live .. instance|server|browser|editor
      - -container|pod|job|process|workflow|task not running
      - make_sure|ensure|verify|check .. running|reachable
      - server running on
      - no (active|open|live) connection
      - connection down
      - connection not|cannot established|made|available|open|ready
      - <cannot> acquire client|connection
      - ^ unavailable $
      - topology|pool closed|destroyed|cleared
      - server|service|daemon|bridge not (yet) started|up|listening
      - no .. listening
      - not accepting (new) connection|traffic
      - not ready to serve|accept|receive
      - service|deployment paused|asleep|sleeping|hibernated
      - <cannot> obtain|get (jdbc|database) connection
    examples: [Service Unavailable, Not connected]

  - {name: a word for unavailable, category: unavailable, weight: 44, text: [unavailable|offline], examples: [The needed feeds are unavailable]}

  # Many wrappers begin so, whatever went wrong, and must yield to the cause that follows.
  - name: could not connect
    category: unavailable
    weight: 38
    text:
      - <cannot> respond|answer
      - error .. while sending request
      - connect exception
      - tunnel error
      - <cannot> connect|reach|contact|reconnect|dial -node|pin|signal|wire
      - connection|connect|network <failed>|issue
      - connection to .. failed
      - <failed> connecting
      - fetch failed
      - failed to fetch $
      - error sending request
      - maximum retrie exceeded
      - outage
      - <cannot> attach|communicate|talk to|with .. <service>
      - <cannot> establish|open .. tunnel
    examples: [Unable to connect to the database, fetch failed]

  # This TypeError is the network's, not a bug.
  - {name: fetch failed, category: unavailable, weight: 48, text: [type error ^ fetch_failed|failed_to_fetch|network_error], examples: ["TypeError: fetch failed"]}

  - name: asked to come back later
    category: unavailable
    weight: 20
    text: [try_again|retry later|shortly, temporary|transient <failed>|issue]
    examples: [Please try again later]

  - name: a cluster between leaders
    category: unavailable
    weight: 72
    text:
      - not|no_longer|no (current|active|writable|elected) leader|primary|master $|elected|available|node|replica|server|found
      - not|no_longer|no leader of|for .. partition|shard|range|region|cluster|topic
      - node|broker|server|replica|member no_longer|not lead
      - leader|primary|master ~ election|elected|stepped_down|stepping_down
      - leader|leadership not_available|unavailable|changed|unknown|lost
      - <lacking>|no|lost|without|<cannot> (reach|achieve) quorum
      - quorum lost|not_reached|not_met|unavailable
      - replica|follower|standby|secondary|shard .. catching_up|lagging|behind|recovering|not_ready|unavailable|not_available|rebalancing|relocating
      - <lacking> (in_sync) replica
      - during|after failover
      - failing over
    unless: [primary key]
    code: [NOT_LEADER_FOR_PARTITION, NOT_LEADER_OR_FOLLOWER, NotPrimaryNoSecondaryOk, MASTERDOWN, TRYAGAIN]
    examples: [The cluster has no leader, The standby is still catching up, Not enough replicas]
