rules:
  - name: timed out
    category: timeout
    weight: 73
    text:
      - <exceeded> .. maximum|allowed|allotted (execution|processing|wait) time|duration|runtime
      - no response|answer|reply ... in <number> <time_unit>
      - polling|waiting ... maximum attempt
      - <exceeded> <number> <time_unit> (time|execution) limit|timeout|budget
      - gave_up|give_up|stopped waiting
      - after waiting <number>
      - no response|answer|reply|result ... after|within waiting|<number>
      - no activity|data .. for|within <number> <time_unit>
      - <timeout> of|in|at (<number>) <time_unit>
      - <timeout> connecting|calling|reading|fetching|executing|during|on|from|for
      - timed_out|timing_out
      - <timeout> .. exceeded|expired|reached|elapsed|occurred|after|waiting|while|awaiting
      - request|read|write|connect|connection|gateway|socket|operation|execution|statement|query|idle|response|handshake|navigation|io|o|header|body|upstream|client|pool timeout|time_out -must|should|parameter|value|setting|option
      - timeout error|exception
      - due_to|because_of|exceeded|reached .. timeout
      - deadline ~ exceeded|expired|elapsed|passed|reached
      - took|taking|take too_long|longer_than
      - time_limit|execution_time|maximum_duration|time_budget|wait_time ~ <exceeded>
      - not respond|complete|finish|answer|reply|return|load|responded|completed|received|observe ... within|in_time
      - no response|answer|reply|result|output|progress ... within|after|for <number> <time_unit>
    code: [ETIMEDOUT, ESOCKETTIMEDOUT, ETIME, "57014", ORA-01013, MaxTimeMSExpired]
    examples:
      - The query timed out after 30s
      - Timeout 30000ms exceeded.
      - The agent did not respond within 60 seconds
      - canceling statement due to statement timeout

  - name: a word for timeout
    category: timeout
    weight: 50
    text: [<timeout> -must|should|parameter|value|argument|option, not responding, unresponsive, no response $|from|received]
    examples: [Timeout]
