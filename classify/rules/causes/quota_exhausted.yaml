rules:
  - name: limit on a long window
    category: quota_exhausted
    weight: 82
    text:
      - hourly|daily|weekly|monthly|yearly|annual .. <limit>|usage
      - <limit>|<rate_limit>|<too_many> ... per_hour|per_day|per_week|per_month|today|tomorrow|midnight|rpd|tpd|next_month|billing_cycle|billing_period
      - per_hour|per_day|per_month .. <limit>|<exceeded>
      - <limit> .. for|of|in (<number>) day|month|week|hour
      - <number> hour|day|h (usage|rolling) <limit>
      - <limit>|<rate_limit>|<too_many> ... per|every|each|last|past|rolling <number>|one hour|h|day|week|month
      - used|<spent>|<exceeded> ... <number> hour|day window
      - <rate_limit> day|hour|month $
      - daily|hourly|monthly request|call budget .. <exceeded>|<spent>
      - <limit>|limited .. <number> (api) call|request|query|token hour|day|week|month
      - daily|hourly|monthly .. count|request|call .. <exceeded>
      - <exceeded>|<spent> ... per_hour|per_day|per_week|per_month|today|for_month|for_day|for_week
      - <spent>|<exceeded> .. hourly|daily|weekly|monthly
      - <limit>|<money> ... reset|renew|refresh|replenish .. <long_window>
      - used|no_more|no_remaining ... free ... month|today|week
      - come_back|try_again tomorrow|next_month
      - only|allow|allowed|get|limited_to|include|maximum_of|at_most <number> .. per_hour|per_day|per_week|per_month
      - only|allow|allowed|get|limited_to|include <number> <requests>|export|lookup|search|email|credit hour|day|week|month
      - <number> of <number> .. today|week|month
      - today .. <limit> .. <exceeded>|<spent>
      - <limit> .. <exceeded> ... hourly|daily|weekly|monthly
      - monthly|daily|hourly request|call|token count
    unless: [spend|spending|budget|billing (hard) <limit>|<exceeded>, date|time range, <too_big>, out of range]
    examples:
      - Daily limit reached
      - You have used all 500 lookups for today
      - "Rate limit exceeded: 1000 requests per day"

  # With a wait stated, "in 0h 5m" is the wait and not the window.
  - name: too many within hours
    category: quota_exhausted
    weight: 82
    text: [<limit>|<rate_limit>|<too_many> ... in|for|over <number>|one hour|h|day|week|month]
    when: not wait
    unless: [spend|spending|budget|billing (hard) <limit>|<exceeded>, date|time range, <too_big>, out of range]
    examples: [Too many requests in 1 hour]
    counterexamples: [Rate limit exceeded. Try again in 0h 5m 10s]
  - name: allowance that resets
    category: quota_exhausted
    weight: 86
    text: ["<exceeded>|<spent>|<lacking> ~ <limit>|<money>"]
    with: [<lifts> .. <long_window>|<month>|on, reset (at) <number> am|pm]
    unless: [<short_window>, rate limit]
    when: not wait
    examples: ["You are out of credits. They renew next month."]

  - name: a budget for a window, with a wait
    category: quota_exhausted
    weight: 86
    text: [<long_window> .. <money>]
    when: wait
    examples: [The daily budget is spent. It resets in 40 minutes.]

  - name: limit with a long wait
    category: quota_exhausted
    weight: 88
    text: [<rate_limit>, <too_many>, <limit>|limited]
    when: long_wait
    examples: [Too many calls. Come back in 3 hours.]

  - {name: 429 with a long wait, category: quota_exhausted, weight: 88, status: 429, when: long_wait, examples: [{headers: {Retry-After: "7200"}}]}

  - name: quota spent
    category: quota_exhausted
    weight: 70
    text:
      - <quota> ~ <exceeded>|<spent>|<lacking>|no_remaining
      - usage ~ <exceeded>
      - free|plan|trial (tier|usage) limit ~ <exceeded>
      - <exceeded> ... limit for|of|on .. plan|tier|seat|subscription
      - <spent>|<exceeded> .. free request|call|search|query|generation|message|usage|trial
    unless: [number of, concurrent|concurrency, per request, memory|cpu, disk|storage, <number> of <number> <holding>, rate limit exceeded for plan]
    examples: [Quota exceeded, You have reached your usage limit]

  - name: free allowance spent
    category: quota_exhausted
    weight: 70
    text: [free tier|allowance .. <spent>, <spent> .. capacity on|for, total request|call limit, allowance|quota renew|reset|refresh on|at|next, <spent> (of) free search|lookup|request|call|use]
    examples: [The free tier for this month is used up, You have used up your capacity for this model]

  - {name: some allowance reached, category: quota_exhausted, weight: 30, text: ["reached|hit .. limit $|for", limit reached], examples: [You have hit your limit]}
