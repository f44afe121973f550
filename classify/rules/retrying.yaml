# What an error says about retrying decides its disposition, whatever its category.
# Members and headers are read by their names; these are the same statements made in words.
ideas:
  retryable: [retryable, retriable, retry able, reintentable]
  retry_flag: [<retryable>, should retry, can retry, transient, safe to retry]
retryable:
  - -not|non|no|never <retry_flag> ^ true|yes
  - -not|non|no|never|un|if|unless|any|on <retryable> error|exception|failure
  - -if|whether|unless error|failure|request|operation|call|it <retryable> $
  - non|not <retryable> ^ false|no
  - -not|never|if|whether|when safe to retry $|request|call|operation
  - -not|never|if|whether can|may safely retried|retry|repeated|resent
  - -if|whether request|call|operation|it can|may retried $
  - -if|whether retrying (request|call|it) safe $
not_retryable:
  - -not|non|no|never <retry_flag>|retry ^ false|no $
  - -not|non|no|never <retry_flag> ^ false
  - non|not|un <retryable> ^ true|yes
  - non|not|un <retryable> error|exception|failure
  - -if|whether|unless not|non <retryable> $
  - ^ non <retryable>
  - nonretryable|nonretriable|unretryable
  # "Do not retry before noon" is a wait.
  - ^|please|so|should|must not|never retry (request|call|operation|it) $
  - should|must not|never retried|repeated|resent (automatically) $
  - cannot retried $
  - ^ permanent error|failure $
  - ^ error|failure permanent $
  - retrying|retry|retrie|trying_again|repeating|resending (same) (request|call|operation|query|it) (unchanged) not|never help|succeed|work|fix|change|resolve -until|before|for|within
  - retrying|retry|retrie (request|call|it) pointless|futile|useless
  - no point (in) retrying|trying_again
  - not safe to retry $|request|call|operation
  - ^|please|so not try again $
rules:
  # Whoever says how long to wait is not refusing the arguments, the plan or the bill, whatever else it offers.
  - name: told how long to wait
    category: rate_limited
    weight: 39
    when: [told_to_wait, not long_wait]
    status: [400, 422]
    examples: [{headers: {Retry-After: "30"}}]

  - name: a wait beside a sales pitch
    category: rate_limited
    weight: 80
    when: [told_to_wait, not long_wait]
    text: [upgrade|<paid>|buy|purchase|subscribe|top_up]
    unless: [<long_window>, maintenance|<down>|overloaded|<working>]
    examples: [Wait 9 seconds or go Premium]

  - name: a long wait for a refusal
    category: quota_exhausted
    weight: 80
    when: [told_to_wait, long_wait]
    text: [upgrade|<paid>|<money>|<payment>]
    unless: [maintenance|<down>|overloaded|<working>]
    examples: [No credits. Come back in 6 hours.]

  - name: an allowance with a stated reset
    category: quota_exhausted
    weight: 84
    when: reset
    text: [<money>, <plan> <limit>]
    unless: [<short_window>, <rate_limit>]
    examples: [{response: {error: Out of credits, resets_at: "2031-01-01T00:00:00Z"}}]

  - name: a long reset under a 402
    category: quota_exhausted
    weight: 84
    status: 402
    when: long_wait
    examples: [{headers: {Retry-After: "7200"}}]

  - {name: only told how long to wait, category: rate_limited, weight: 22, when: [told_to_wait, not long_wait, no_status], with: <retry>, examples: [Come back in 40 seconds]}
