rules:
  # What follows or precedes these is the caller's own text.
  - name: what was sought is quoted
    category: not_found
    weight: 78
    text:
      - with name|id|title|key|slug|label .. <absent>
      - <cannot> find .. match|string|text
      - string|text .. not found in
      - string to replace not found
    unless: [<credential>, <program>]
    examples: [Card with title Rate limit exceeded not found, "Unable to find the text to replace:\ntimed out"]

  - name: does not exist
    category: not_found
    weight: 60
    text:
      - not find
      - <record> (<quoted>|<name>|<id>) cannot resolved
      - <record>|<quoted> not in workbook|list|index|database|store|catalog|graph|scene|project|dictionary
      - not resource type
      - not file or directory
      - video|page|item|post|file|document|product unavailable
      - no <record> match|titled|called|associated|under|available
      - there no <record>
      - nothing found|matched|match
      - cannot get <record> <quoted>
      - unknown revision
      - not in working tree
      - never existed
      - no longer available|present|there
      - not exist|present in
      - <record> missing|unknown $
      - <absent>
      - no such -host|tool
      - <cannot> find|locate
      - <cannot> resolve to
      - no .. found|exist
      - no <record> with|named|matching|matched|for|at|by
      - no matching|match
      - not match any -variant|of
      - unknown <record> -type|format|error
      - may|might .. deleted|removed
      - -already ^ gone $
      - <record> .. no_longer_available|removed|purged|gone
      - <record> (<quoted>|<name>|<id>|<number>) deleted
      - invalid object name
      - stale element
      - undefined table|object
    code: [ENOENT, ESRCH, 42P01, 3D000, 3F000, ER_NO_SUCH_TABLE, ER_BAD_DB_ERROR, ORA-00942, P2025, PGRST116, PGRST205,
      resource_missing, DoesNotExist, NoResultFound, BlobUnknown, MANIFEST_UNKNOWN]
    examples:
      - Shipment 402 not found
      - 'relation "shipments" does not exist'
      - Could not resolve to a Repository with the name 'x/y'.
      - No customer with email on file
      - "An error occurred (NoSuchBucket) when calling the ListObjects operation"

  - name: missing, or hidden from the caller
    category: not_found
    weight: 70
    text: ["<absent> or .. <permission>|access|accessible|authorized|shared|private|inaccessible"]
    unless: [<credential>]
    when: not challenge
    examples: [The board does not exist or you do not have permission to view it]

  - name: nothing came of the search
    category: not_found
    weight: 36
    text: [<cannot> resolve <record>, "no result|row|data|record|transcript|content|caption|subtitle", "<record> not available|present", "not in .. list|index|database|registry|snapshot"]
    examples: ["sql: no rows in result set"]
