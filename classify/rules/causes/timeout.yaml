ideas:
  timed: [request, read, write, connect, connection, gateway, socket, operation, execution, statement, query, idle, response, handshake, navigation, io, o, header,
    body, upstream, client, pool]
rules:
  - name: timed out
    category: timeout
    weight: 73
    text:
      - timed_out|timing_out
      - <timeout> .. exceeded|expired|reached|elapsed|occurred|after|waiting|while|awaiting
      - <timeout> error|exception|connecting|calling|reading|fetching|executing|during|on|from
      - <timeout> of|in|at (<number>) <time_unit>
      - <timed> timeout|time_out -must|should|parameter|value|setting|option
      - due_to|because_of|exceeded|reached .. timeout
    code: [ETIMEDOUT, ESOCKETTIMEDOUT, ETIME, "57014", ORA-01013, MaxTimeMSExpired]
    examples: [The query timed out after 30s, Timeout 30000ms exceeded., canceling statement due to statement timeout]

  - name: out of time, in other words
    category: timeout
    weight: 70
    text:
      - <exceeded> <number> ms|s|second|minute $
      - deadline ~ exceeded|expired|elapsed|passed|reached
      - took|taking|take too_long|longer_than
      - time_limit|execution_time|maximum_duration|time_budget|wait_time ~ <exceeded>
      - <exceeded> .. maximum|allowed|allotted (execution|processing|wait) time|duration|runtime
      - <exceeded> <number> <time_unit> (time|execution) limit|budget
      - not respond|complete|finish|answer|reply|return|load|start|appear|become|responded|completed|received|observe ... within|in_time
      - <cannot> ... within <number> <time_unit>
      - ran|running|runs (for) too_long|longer_than
      - no response|answer|reply|result|output|progress|activity ... within|after|for|in (waiting) <number> <time_unit>
      - gave_up|give_up|stopped waiting
      - polling|waiting ... maximum attempt
      - not (properly) respond|responded after
      - within allotted|allowed time
      - ran out of time
      - no heartbeat|pong|ping ... within|in|for
      - <number> ms exceeded
      - took|taking more_than <number> <time_unit>
      - not complete|finish .. after .. attempt|poll|<time_unit>
      - inactivity|idle limit
      - not acquired|received|answered|ready in time
    code: [WSAETIMEDOUT]
    examples: [The agent did not respond within 60 seconds, context deadline exceeded]

  - name: a word for timeout
    category: timeout
    weight: 50
    text: [<timeout> -must|should|parameter|value|argument|option, not responding, unresponsive, no response $|from, no response|result|reply received]
    examples: [Timeout]
