ideas:
  rate_limit: [rate limit, rate limited, rate limiting, rate limiter, rate exceeded, request rate, throttled, throttling, throttle, slow down, slowdown, flood wait,
    flood control, flood prevention, flood protection, flood limit, by flood, flooding, too frequent, too frequently, too fast, too quickly, too often, spike arrest]
rules:
  - name: too many requests
    category: rate_limited
    weight: 69
    text:
      - <rate_limit> -must|should|parameter|value|setting|option|status|rule|policy|configuration|lookup|update|store|dashboard|report
      - <too_many> (concurrent|parallel|simultaneous|api|failed|log_in|active|pending|write|unauthenticated|anonymous|search|recent) request|call|attempt|query|operation|message|tries|job|run
      - concurrency|concurrent|parallel|simultaneous ~ <limit>|<exceeded>|<too_many>
      - request|call|frequency limit ~ <exceeded>
      - throughput|frequency ~ <exceeded>
      - requested|called|accessed|sent too many times
      - <too_many> .. in short
      - wait .. between request|call|attempt|message
      - resource exhausted
      - abuse detection
      - wait of <number> <time_unit> .. <required>
      - key|credential|account|token .. cooling down
      - queued|pending|in_flight request .. <exceeded>
      - complexity budget .. <spent>
      - too much request weight
      - number of request|call .. <exceeded> $
      - <too_many> ... wait before
      - trigger|triggered frequency limit
      - only request .. after <number> <time_unit>
      - ^ frequent query|request|call|access|operation
      - call|request|query frequency .. <number>
    code: [OVER_QUERY_LIMIT]
    examples: [Rate limit exceeded, You are sending messages too quickly, ThrottlingException, Maximum concurrent renders reached]

  - name: limit on a short window
    category: rate_limited
    weight: 84
    text: [<short_window>, per|every|each <number> s|second|minute|sec|minimum]
    with: [<limit>|<exceeded>|<spent>|<too_many>|<rate_limit>|only|allowed|allow|limited|request]
    unless: [<exceeded>|<spent> .. <long_window>, <long_window> .. <exceeded>|<spent>, per day]
    when: not long_wait
    examples: ["Quota exceeded for metric 'reads' and limit reads per minute", Only 5 calls every 10 seconds are allowed]

  # If waiting will do, an offer to sell more does not make it a billing problem.
  - name: limit with a short wait
    category: rate_limited
    weight: 79
    text: [<rate_limit>, <too_many>, <limit> ~ <exceeded>|<spent>]
    when: [wait, not long_wait]
    unless: [<long_window>, connection]
    examples: ["Limit reached. Wait 8 seconds, or purchase more credits."]

  - name: nothing left in the window
    category: rate_limited
    weight: 60
    status: 403
    when: none_remaining
    examples: [{headers: {X-RateLimit-Remaining: "0"}}]

  - name: some limit reached
    category: rate_limited
    weight: 28
    text: [limit exceeded $|exception|error, exceeded limit $, cooldown|cool_down]
    examples: [Limit exceeded]

  - name: told to wait a little
    category: rate_limited
    weight: 45
    text:
      - wait few|couple|some second|minute|moment before
    examples: [Wait a few seconds before asking again]

  - name: too many of something, under a 429
    category: rate_limited
    weight: 72
    text:
      - <too_many> -request|token|connection
    status: 429
    examples: [Too many failed authentication attempts]

  - name: a pitch under a 429
    category: rate_limited
    weight: 77
    text:
      - <limit> ~ exceeded|reached
    status: 429
    with: [upgrade]
    unless: [<money>, <long_window>, <quota>, usage, plan|trial|free|seat|storage|project|member|workspace limit]
    examples: [The key has exceeded its limit. An upgrade is required.]
