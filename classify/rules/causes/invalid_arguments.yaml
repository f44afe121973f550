rules:
  # A validator's report echoes names and values of any kind, so it outweighs whatever they say.
  - name: validator's report
    category: invalid_arguments
    weight: 88
    text:
      - input|argument|parameter|request (schema) validation <failed>
      - invalid argument for tool|prompt
      - <number> validation error for
      - validating <quoted> ^ validating
      - <cannot> deserialize|unmarshal|parse|bind|decode|validate (tool) argument|parameter
      - ^ unmarshal|unmarshaling|parsing|decoding|binding argument|parameter
      - required argument|parameter|field|property (<quoted>|<name>) not found
    examples:
      - "Input validation error: 'blocked by policy' is not a colour"
      - "2 validation errors for lookupArguments\nquota_exceeded\n  Field required [type=missing, input_value={'message': 'timed out'}, input_type=dict]"
      - Failed to unmarshal arguments

  - name: value breaks a stated rule
    category: invalid_arguments
    weight: 66
    text:
      - column (<quoted>|<name>|<path>) <absent>
      - <unknown>|<invalid>|undefined column
      - to between <number>
      - field|property|parameter (that) <absent>
      - <cannot> find property|field
      - resolved to <number> element
      - not (valid) number|integer|string|boolean|date|array|uuid|url|email $
      - value|option|choice .. not exist for|in field|enum
      - cannot exceed|greater|less|more|larger|smaller|earlier|later|longer than|<number>
      - cannot after|before|same|zero|in_future|in_past
      - field|property|column|attribute (<quoted>|<name>|<id>) cannot_set|read_only|not_editable|immutable|not_writable|not_updatable
      - expect|expected|expecting .. but got|received|found
      - must|should (not) defined|present|integer|object|array|numeric|unique|lowercase|relative|iso|divisible|within|exactly|no_more|no_longer|shorter|longer|smaller|larger|higher|lower|exceed|<number>
      - should|must not present
      - not property|field|column that exist
      - missing column|field|property|argument|parameter|value|operand
      - either .. or .. <required>|must|provided
      - provide|specify|pass|supply either|one_of|at_least|exactly|valid
      - parsing|parse|decoding (tool) argument|parameter
      - unexpected keyword
      - value too long for
      - data truncated|too_long for column
      - invalid identifier|literal|enum|cast|datetime|choice
      - must|should|need_to (valid|positive|non_negative|non_empty|finite) (positive) string|number|integer|int|boolean|array|list|object|uuid|date|url|email|float|dictionary|numeric|positive|iso|absolute
      - must|should (not) one_of|between|greater|less|at_least|at_most|empty|blank|null|negative|unique_item|non_empty|valid_json|in_range|in_format|either|multiple_of|before|after
      - must|should contain|match|start_with|end_with|begin_with|specify|conform
      - expected|want|expecting (type) string|number|integer|int|boolean|bool|array|list|object|record|uuid|date|float|dict|str|one_of
      - got string|number|integer|boolean|array|object|null ^
      - not one_of|of_type|valid_enum
      - mutually exclusive
      - <cannot> specify|use|provide|combine|set|pass|supply both
      - only|exactly|at_least one of .. <required>|allowed|specified|provided|set|must
      - cannot empty|blank|null|negative|used_together|combined
      - out of range|bound
      - additional|unexpected|extra|unknown|unrecognized (keyword) property|argument|parameter|field|option|flag|input
      - unrecognized key
      - missing (<number>) required (positional|keyword|query|path|body) <argument>
      - required <argument> .. <missing>
      - <invalid>|<expired> .. page|pagination|cursor|continuation|sync|next token
      - <invalid>|<expired> (pagination) cursor
      - violate not_null|check|foreign_key constraint
      - not_null|check|foreign_key constraint failed
    code: [EINVAL, EISDIR, ENOTDIR, ENAMETOOLONG, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_URL, IsADirectoryError, NotADirectoryError,
      ZodError, invalid_type, invalid_enum_value, too_small, too_big, unrecognized_keys, BAD_USER_INPUT, GRAPHQL_VALIDATION_FAILED, GRAPHQL_PARSE_FAILED,
      22P02, "22007", "22003", "23502", "23503", "23514", "42601", "42883", "42804", "42803", "42702", "42703", ER_BAD_FIELD_ERROR, ORA-00904, ER_PARSE_ERROR, ORA-00936, ORA-00933, ORA-01722]
    unless: ["<variable>|<setting> must set", indices must]
    examples:
      - rate_limit must be a positive integer
      - "size: Expected number, received string"
      - since and cursor are mutually exclusive
      - The page token is invalid; got an invalid next page token
      - 'null value in column "sku" violates not-null constraint'

  - name: query does not parse
    category: invalid_arguments
    weight: 62
    text:
      - ^ mismatched|extraneous input
      - no viable alternative
      - unbounded ~ query|jql
      - unknown function|operator|aggregation|identifier
      - unrecognized name|token
      - no matching signature
      - illegal type
      - cannot unmarshal .. into
      - error in sql|jql|soql|cql|kql|graphql|cypher|query|formula|expression
      - syntax ~ error|invalid|incorrect
      - <invalid>|parse|parsing|parser ~ sql|jql|soql|cql|kql|graphql|cypher|promql|query|regex|regexp|regular_expression|expression|selector|xpath|formula|glob|cron|jsonpath
      - <cannot> parse .. date|time|query|range|filter|url|number|value|timestamp|input|expression
      - cannot query field
      - <cannot> convert|converted|cast|coerce|coerced|parsed .. to|as|into
      - ambiguous -argument
      - operator|function .. not exist
      - group by clause
      - compilation|binder error
      - unterminated quoted|group|regex
    unless: [import statement, json at|input|parse, valid json, <cannot>|error parse|parsing|unmarshal .. response|result]
    examples: ['syntax error at or near "FORM"', "Error in the JQL Query: expecting operator", "Cannot query field \"nme\" on type \"User\""]

  - name: validation failed
    category: invalid_arguments
    weight: 58
    text:
      - validation ~ <failed>|exception
      - <invalid>|<missing>|<unsupported> .. argument|parameter|field|input|property|value|option|attribute|filter|format|enum
      - argument|parameter|field|input|property|value|option|attribute .. <invalid>|<missing>|<required>|<unsupported>
      - found <number> match|occurrence|element
      - multiple|more_than_one match|occurrence
      - strict mode violation
    examples: [Validation Failed, "Invalid value for sort order", "Parameter owner is required", Found 3 matches of the text to replace]

  - name: rejected fields
    category: invalid_arguments
    weight: 52
    when: field_errors
    examples: [{response: {errors: {nickname: [has a swear word in it]}}}]

  - name: something is wrong or missing
    category: invalid_arguments
    weight: 46
    text:
      - contain|providing|using|passing|combining ... not_allowed|not_permitted
      - cannot start_with|end_with|contain
      - not (json) object|list|array|dict
      - multiple .. matched
      - <unknown> .. type|format|mode|sort|order|unit|language|locale|timezone|currency|level|category|status|kind|metric|dimension|operator|preset|style|voice|size
      - greater|less|larger|smaller|earlier|later than
      - expect|expected .. got|received|found
      - <invalid> .. id|identifier|name|path|url|request|range|query
      - <invalid> <record>|<quoted>|<name>|url|uri|date|time|email|phone|number|json|name|uuid|range|data|character|amount|currency|address|type|body|payload|identifier|language|action
      - <required> $
      - <quoted>|<name> <required>|<missing>|<invalid>
      - <missing> required|<quoted>|<name>
      - must|should provide|include|supply|pass|given|provided|valid|equal|set
      - not valid
      - not match .. pattern|format|schema|type|regex
      - type mismatch
      - too short|small|few|low
      - not directory
      - unprocessable
      - argument exception|error
      - <unsupported> .. type|file|language|currency|model|format|country|operation|action
      - no .. provided|specified|given|supplied
      - take <number> .. argument
      - allowed|valid|supported|accepted|possible value|option
    unless: [unexpected token ... json, invalid character ... looking_for|after]
    examples: [Invalid date, "title: Required", "Unsupported file type", No recipient provided]

  - name: a word for invalid
    category: invalid_arguments
    weight: 40
    text:
      - should -retry|try|not_happen|contact|never
      - <invalid> -gateway
      - <required>|<missing>|not_recognized|unrecognized|must|expect|can_only|please_provide|please_specify
    unless: [went wrong, unexpected token ... json, invalid character ... looking_for|after]
    examples: [That timezone is invalid here, "Internal error: size must be <= 100"]

  - name: talk of arguments
    category: invalid_arguments
    weight: 26
    text:
      - empty $|string|list|array|value|query|text|input|body|content
      - <cannot> understand|interpret
      - outside .. limit|range|bound
      - cannot filter|sort|group|order|compare|assign|insert|combine|mix
      - not assignable|applicable|compatible|acceptable|accepted|allowed
      - incompatible|negative|misspelled|typo
      - mean <quoted>
      - <unsupported>|mismatch|not_match|expected|cannot_used|needs_to
      - -with argument|parameter
      - field <quoted>|<name>
      - value error
      - only .. allowed|supported|accepted
      - minimum|at_least|at_most
      - need|require|specify|either|identical
    examples: [The range is empty]

  - name: parameters of a call
    category: invalid_arguments
    weight: 76
    method: [tools/call, prompts/get, ""]
    rpc_code: -32602
    text: [^ invalid request parameter $]
    examples: [Invalid request parameters]

  - name: a limit on a value
    category: invalid_arguments
    weight: 50
    status: [400, 422]
    text: [<limit> ~ <exceeded>, <too_many>]
    examples: [Maximum number of tags exceeded]
