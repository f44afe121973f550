ideas:
  busy: [busy]
  working: [in progress, processing, being processed, running, ongoing, underway, in flight, pending, executing, building, indexing, syncing, updating]
  another: [another, other, previous, concurrent]
rules:
  - name: locked
    category: busy
    weight: 77
    text:
      - <cannot> .. exclusive access
      - deadlock|deadlocked
      - database|table|file|resource|record|row|document|index|object|repository|workspace|state|session|directory|profile|item (<quoted>|<name>|<id>|<path>) (temporarily) locked
      - locked by|for
      - <cannot>|error|waiting_to acquire|obtain|get|acquiring|set .. lock
      - lock ~ <timeout>|held|contention|wait|not_available|conflict
      - <cannot> lock -issue|thread|conversation|account|user|door
      - in_use|used|held|opened .. by <another>
      - cannot serialize access
      - serialization failure
      - too much contention
      - sqlstate (^) 40001
      - lock_file|lockfile .. exist|present|held
      - <another> git process
      - rejected by callee
      - conflict with recovery
      - serialization conflict|error|anomaly
      - transaction .. <cannot> serialized
      - <cannot> serialize .. transaction
      - restart|restarting|rerun|retry transaction
      - lease|mutex|semaphore .. held|taken
      - <cannot> acquire|obtain .. lease|mutex|semaphore
    code: [EBUSY, ETXTBSY, SQLITE_BUSY, SQLITE_LOCKED, 40P01, 55P03, ER_LOCK_DEADLOCK, ER_LOCK_WAIT_TIMEOUT, ORA-00054, UNABLE_TO_LOCK_ROW, P2034, WriteConflict, TransactionConflict]
    unless: [unpaid|overdue|billing|non_payment]
    examples: [The table is locked, Lock wait timeout exceeded, The file is being used by another process]

  - name: other work holds it
    category: busy
    weight: 72
    text:
      - -server|service|system|model|free <busy>
      - <another> .. <working>
      - processing|procesando|handling|running <another>
      - already accessed|opened|locked|held by
      - being used|edited|accessed by
      - browser|profile already in_use|running
      - already active run|response
      - while run .. active
      - only one .. can run|running|active .. at time
      - browser|profile .. already in_use|running
      - reserved|held|tied_up by .. <working>|in_flight
      - when|once|after|until it|they|other finish|finishe|complete
    unless: [server|service|system|model (too) busy -processing|handling|with|running]
    examples: [Another import is in progress, Device or resource busy]

  - name: not finished yet
    category: busy
    weight: 72
    text:
      - already|still in_progress|processing|ongoing|underway|in_flight|executing|building|indexing|syncing|loading|generating|initializing|provisioning
      - still running|pending
      - being built|indexed|processed|created|updated|modified|prepared|generated|provisioned|rebuilt|migrated|deployed
      - operation|update|sync|indexing|build|migration|import|export|deployment|request|job|run|transaction|backup|scan in_progress|already_running
      - index|result|report|export|file|data|job|task|video|resource|media not_ready|not_yet_ready
      - compiling|reloading|recompiling|indexing ... wait|try_again|retry
      - wait .. to finish|complete
      - already .. in_progress|in_process
      - task|order|operation|job in_process
      - still transcoding|uploading|converting|computing
      - not_yet_ready|not_ready_yet ... later|again|retry
      - being submitted|recorded|computed|transcoded|uploaded
      - editor|project|workspace|server compiling|recompiling|reloading|reindexing
      - creation|payment|request|operation in_flight
    unless: [<service> still initializing|loading, <timeout>, <connection>|browser|process .. <ended>]
    examples: [The index is still being built, The export is not ready]

  - name: a word for locked
    category: busy
    weight: 40
    text: [locked, in progress, occupied]
    examples: [Locked]

  - name: conflict that asks for a retry
    category: busy
    weight: 62
    status: 409
    with: [try again later|shortly, retry later|shortly, in progress, processing, locked, wait]
    examples: [Not now. Try again later.]

  - name: held by calls that are still running
    category: busy
    weight: 82
    text: [<money> .. reserved|held|locked .. <working>]
    examples: [Your credit is held for jobs in progress]
