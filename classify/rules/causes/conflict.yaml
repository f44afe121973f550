rules:
  - name: exists already
    category: conflict
    weight: 66
    text:
      - <already> .. exist
      - refusing_to overwrite
      - <already> preexist|existing|taken|registered|in_use|used|created|added|present|member|assigned|associated|linked|subscribed|defined|booked|invited|owned|claimed|installed|reacted|in_channel
      - <already> .. with (same) name|id|email|key
      - duplicate|duplicated
      - slot|time|seat .. no_longer_available|taken|booked
      - unique ~ constraint|violation|index
      - must unique
      - name|username|email|slug taken
      - file|resource|destination|record|object|key|name|user|table exist $
      - idempotency|idempotent .. different|mismatch|reused|conflict|same_parameter
      - already starred|pinned|following|liked|voted|imported|uploaded
      - only one .. allowed .. per|for_each
    code: [ResourceInUse, EEXIST, FileExistsError, "23505", 42P07, "42710", ER_DUP_ENTRY, E11000, ORA-00001, P2002, idempotency_error, EntityAlreadyExists]
    examples: [A label with that name already exists, "E11000 duplicate key error collection: shop.users", Username is already taken]

  - name: changed since it was read
    category: conflict
    weight: 66
    text:
      - modified|changed|updated|edited .. since|concurrently|by_another|by_someone|externally|meanwhile|in_meantime
      - changed|modified .. while|during
      - <record> modified|changed $
      - version|etag|revision|sha|checksum|generation|sequence ~ mismatch|conflict|not_match|stale|outdated|out_of_date
      - expected|not_latest version|revision|sha|etag
      - version must incremented
      - latest version and try
      - at <id> but expected
      - stale data|version|object|write|read|update|revision
      - out of sync
      - optimistic lock|locking|concurrency
      - concurrent modification|update|edit
      - merge|edit|write|update|scheduling conflict
      - non_fast_forward|not_fast_forward|fetch_first
      - remote contain work
      - behind .. remote
      - conditional check|request failed
      - condition not met
      - precondition|pre_condition .. not hold
      - since ... changed|moved|shifted|modified $|by
      - price|rate|quote changed|moved
    unless: [protocol|node|python|api|client|driver version, serialize access, command out of sync]
    examples: [The page was modified by another user since you opened it, ETag mismatch, ConditionalCheckFailedException]

  - name: a word for conflict
    category: conflict
    weight: 46
    text: [conflict|conflicting|conflicted, precondition failed, overlap|overlapping]
    examples: [Conflict, That booking overlaps an existing one]
