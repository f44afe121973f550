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
      - no <record>|result|match (found) matching|containing ^
    unless: [<credential>, <program>, session]
    examples: [Card with title Rate limit exceeded not found, "Unable to find the text to replace:\ntimed out"]

  - name: missing, or hidden from the caller
    category: not_found
    weight: 72
    text: ["<absent> or .. <permission>|access|accessible|authorized|shared|private|inaccessible", either no ... exist or]
    unless: [<credential>]
    examples: [The board does not exist or you lack the permission to view it]

  - name: does not exist
    category: not_found
    weight: 60
    text:
      - <absent>
      - no such -host|tool
      - <cannot>|not find|locate
      - <cannot> resolve to|<quoted>
      - no .. found|exist
      - no <record> with|named|titled|called|matching|matched|match|associated|available|for|at|by|under
      - ^ no -<program> .. named|titled|called
      - there no <record>
      - no matching|match
      - nothing found|matched|match
      - not match any -variant|of
      - not resource type
      - not file or directory
      - not present in
      - unknown <record> -type|format|error
      - <record> missing|unknown $
      - <record> (<quoted>|<name>|<id>) cannot resolved
      - <record>|<quoted> not in workbook|list|index|database|store|catalog|graph|scene|project|dictionary
      - cannot get <record> <quoted>
      - invalid object name
      - undefined table|object
      - <cannot> resolve .. <quoted> $
      - subtitle|caption|transcript disabled
    code: [ENOENT, ESRCH, 42P01, 3D000, 3F000, ER_NO_SUCH_TABLE, ER_BAD_DB_ERROR, ORA-00942, P2025, PGRST116, PGRST205, NoResultFound, BlobUnknown, MANIFEST_UNKNOWN]
    examples:
      - Shipment 402 not found
      - 'relation "shipments" does not exist'
      - No customer with email on file
      - An error occurred (NoSuchBucket) when calling the ListObjects operation

  - name: is gone
    category: not_found
    weight: 60
    text:
      - ^ gone $
      - no longer available|present|there
      - <record> .. removed|purged|gone
      - <record> (<quoted>|<name>|<id>|<number>) deleted
      - may|might .. deleted|removed
      - video|page|item|post|file|document|product unavailable
      - stale element|ref|reference
      - already removed|purged|gone
      - model .. decommissioned|retired|discontinued|delisted
    examples: [That recording is no longer available, The post was removed by its author]

  - name: nothing came of the search
    category: not_found
    weight: 36
    text:
      - no result|row|data|record|transcript|content|caption|subtitle
      - <cannot> resolve <record>
      - <record> not available|present
      - not in .. list|index|database|registry|snapshot
    examples: ["sql: no rows in result set"]

  # The words between are the thing's name, whatever they seem to say.
  - name: a named thing is missing
    category: not_found
    weight: 70
    text:
      - ^ branch|channel|label|tag|project|repository|board|folder|topic|queue|table|page|document .. not_found|not_exist $
    when: no_status
    unless: [<credential>, <argument_name>]
    examples: [Branch fix/rate-limit not found]

  # The query that follows is the caller's.
  - name: a search that found nothing
    category: not_found
    weight: 80
    text: ["^ no result|match|matche|hit (found) for (search|query|term|keyword) ^", "^ no .. found|matched|matching|match (for) search|query|term|keyword|filter|pattern"]
    examples: ["No matches for: access denied"]
