ideas:
  over: [exceed, exceeded, exceeding, larger than, bigger than, longer than, greater than, over, above]
rules:
  - name: over a size limit
    category: too_large
    weight: 74
    text:
      - <too_big> -for_type|to_fit_in_int|ago|to_respond|to_complete|to_process
      - <content> ... <over> .. <number> (k) <size_unit>
      - <content>|<size_unit> .. <over> .. maximum (allowed|permitted|supported) $|size|length|<size_unit>|<number>|of
      - <over> .. maximum number of <size_unit>
      - <number> <size_unit> ... <over> .. limit|maximum|allowed
      - <number> <size_unit>|k ... but|^ limit|maximum <number>
      - size|length ~ exceed|exceeded|exceeding
      - size|length|memory limit ~ <exceeded>
      - <exceeded> .. maximum length|size|token|character
      - maximum buffer|payload|body|file|message|request|response|upload (size|length) <exceeded>|of
      - longer|larger|bigger than maximum|limit|allowed
      - longer|larger|bigger than <number>|<id> <size_unit>
      - chunk|line|frame <over> .. limit
      - <size_unit> (billed|processed|scanned) limit
      - reduce .. length|size|amount_of_data
      - <exceeded> .. maximum_allowed_packet|allotted_memory
      - in allotted memory
      - range|period|window .. too_wide|too_broad
      - <number> <size_unit> long ... maximum|limit
      - limited to <number> character|byte|kb|mb|gb|word
      - <number> <size_unit> .. maximum <number>
    code: [EFBIG, E2BIG, EMSGSIZE, ERR_STRING_TOO_LONG, ERR_CHILD_PROCESS_STDIO_MAXBUFFER, string_above_max_length, LimitOverrunError, "54000"]
    unless: [took|take|taking|waited|ran|running|idle (for) too_long|longer_than, server time, clock, too big ^ expected number, name too long, <short_window>, <long_window> .. <limit>]
    examples:
      - The upload is too large
      - The output exceeds maximum allowed size
      - "grpc: received message larger than max (5242880 vs. 4194304)"

  - name: over the context window
    category: too_large
    weight: 76
    text: [context_length|context_window|context_limit|context_size ~ <exceeded>|maximum|overflow|full, not fit .. context|memory|limit]
    examples: [The context window is full]

  - name: too much asked for
    category: too_large
    weight: 72
    text:
      - <too_many> (dml|query|result|input) token|byte|row|result|item|record|character|file|document|page|element|series|point|bucket|image|id|field|column|data
      - too much data|text|content
      - query .. complexity|too_complex|too_expensive|too_deep
      - returned more than <number>
    code: [MAX_NODE_LIMIT_EXCEEDED]
    unless: [<short_window>, <long_window>, please wait]
    examples: [The search matched too many documents]

  - name: over a count or token limit
    category: too_large
    weight: 56
    text:
      - maximum (file|upload|payload|body|request|message|content) size|length
      - token|character|byte|row|memory|output|input|payload limit ~ <exceeded>
      - <content> .. exceed|exceeded .. <limit>
      - maximum .. <size_unit> ~ <exceeded>
      - truncated
    unless: [rate limit, <long_window>, <short_window>, <quota>]
    examples: [Token limit exceeded for this prompt]

  # No amount of waiting lets such a request through.
  - name: larger than a whole allowance
    category: too_large
    weight: 92
    text: [request too large, request|prompt of|with <number> token .. <over> .. <limit>]
    examples: [{http_status: 429, error: "Request too large for an allowance of 6000 tokens per minute"}]

  - {name: asks for more than the allowance, category: too_large, weight: 96, when: over_allowance, examples: ["Rate limit for tokens per minute: Limit 500, Used 0, Requested 800"]}

  - {name: over some maximum, category: too_large, weight: 30, text: ["exceed|exceeded|above|over ... limit|maximum of|<number>", exceed .. limit|maximum], examples: [The list exceeds the limit of 40]}

  # A cap on things, unlike one on calls, does not reset.
  - name: holds as many as it can
    category: too_large
    weight: 44
    text:
      - maximum number|count|amount of ... reached|exceeded
      - reached|hit|exceeded|exceed .. maximum number|count|amount
      - number of .. <exceeded> .. <limit>
      - not|cannot .. more_than <number>
      - maximum .. dimension|resolution|duration|depth|width|height ~ <exceeded>
    unless: [retry|retrie|attempt|request|call|fetches|query|connection|session|iteration|redirect, <long_window>, <short_window>]
    examples: [The maximum number of pins has been reached]
