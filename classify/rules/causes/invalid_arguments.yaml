ideas:
  type: [string, str, number, numeric, integer, int, float, boolean, bool, array, list, object, record, dict, dictionary, uuid, date, url, email]
  comparison: [greater, less, more, fewer, larger, smaller, longer, shorter, higher, lower, earlier, later, before, after, between, within, at least, at most,
    no more, no longer, exactly, exceed, equal]
  query_language: [sql, jql, soql, cql, kql, wiql, graphql, cypher, promql, logql, odata, query, regex, regexp, regular expression, expression, selector, xpath,
    formula, glob, cron, jsonpath]
  argument_name: [argument, parameter, field, input, property, value, option, attribute, filter, format, enum]
rules:
  # A validator's report echoes names and values of any kind, so it outweighs whatever they say.
  - name: validator's report
    category: invalid_arguments
    weight: 88
    text:
      - input|argument|parameter|request (schema) validation <failed>
      - invalid argument|parameter for tool|prompt|<name>
      - <number> validation error for
      - validating <quoted> ^ validating
      - <cannot> deserialize|unmarshal|parse|bind|decode|validate (tool) argument|parameter
      - unmarshal|unmarshaling|parsing|decoding|binding (tool) argument|parameter
      - required argument|parameter|field|property (<quoted>|<name>) not found
    examples:
      - "Input validation error: 'blocked by policy' is not a colour"
      - "2 validation errors for lookupArguments\nquota_exceeded\n  Field required [type=missing, input_value={'message': 'timed out'}, input_type=dict]"
      - Could not decode the tool arguments

  - name: wrong type
    category: invalid_arguments
    weight: 66
    text:
      - must|should|need_to (valid|positive|non_negative|non_empty|finite) (positive) <type>|positive|iso|absolute|relative|valid_json
      - expect|expected|want|expecting (type) <type>|one_of
      - got <type>|null $
      - not (valid) <type> $
      - not one_of|of_type|valid_enum -ours
      - invalid literal|enum|cast|datetime|choice|identifier
      - no|not valid value for|of|as
      - enum <quoted> <absent>
    code: [EISDIR, ENOTDIR, IsADirectoryError, NotADirectoryError, NumberFormatException, FormatException, ERR_INVALID_ARG_TYPE, invalid_type, 22P02, "22007", "42804", ORA-01722]
    unless: [indices must, undefined not object]
    examples: [rate_limit must be a positive integer, "size: Expected number, received string"]

  - name: value breaks a stated rule
    category: invalid_arguments
    weight: 66
    text:
      - must|should (not) <comparison>|<number>|one_of|either|empty|blank|null|negative|non_empty|in_range|in_format|multiple_of|defined|present|lowercase
      - must|should contain|match|start_with|end_with|begin_with|specify|conform
      - to between <number>
      - cannot <comparison> than|<number>
      - cannot empty|blank|null|negative|zero|after|before|same|in_future|in_past
      - out of range|bound
      - value|option|choice .. not exist for|in field|enum
      - value|data too_long|truncated for
      - violate not_null|check|foreign_key constraint
      - not_null|check|foreign_key constraint failed
      - <invalid>|<expired> .. page|pagination|cursor|continuation|sync|next token
      - <invalid>|<expired> (pagination) cursor
      - start|end|from|to date|time .. after|before .. start|end|from|to
      - date|time in past|future $
      - not meet .. requirement|criteria|constraint
      - input|argument|parameter .. not match|conform .. schema
      - value|parameter|quantity|amount exceed .. upper|maximum limit|value
      - not allowed to empty|null|blank
      - not well formed
      - not satisfiable
      - exceed grid limit
    code: [EINVAL, ENAMETOOLONG, ERR_INVALID_ARG_VALUE, ERR_INVALID_URL, ZodError, too_small, too_big, BAD_USER_INPUT, "22003", "23502", "23503", "23514"]
    examples: [The timeout must be at most 60, Invalid next page token, 'null value in column "sku" violates not-null constraint']

  # The value between is the caller's.
  - name: not one of the choices
    category: invalid_arguments
    weight: 76
    text: ["<invalid>|<unknown>|<unsupported> status|state|mode|type|value|option|action ... allowed|valid|accepted|supported value|option|choice"]
    examples: ["Unknown state: expired. Valid options: new, done"]

  # What follows the colon is the caller's.
  - name: a rejected value is repeated
    category: invalid_arguments
    weight: 76
    text: ["<invalid>|<unsupported>|unexpected value|choice|title|subject (for|of|in) (field|parameter|argument) (<quoted>|<name>) ^ -^"]
    unless: [<credential>, header|<setting>|<variable>, response|output|result]
    examples: ["Illegal value: too many requests"]

  - name: wrong set of arguments
    category: invalid_arguments
    weight: 66
    text:
      - missing (<number>) (required) (positional|keyword|query|path|body) argument|parameter|field|property|value|column
      - required <argument> .. <missing>
      - additional|unexpected|extra|<unknown> (keyword) property|argument|parameter|field|option|flag|input|column
      - unrecognized key
      - field|property|parameter|column (that|<quoted>|<name>|<path>) <absent>
      - <cannot> find property|field|column
      - <invalid>|undefined column
      - not property|field|column that exist
      - field|property|column|attribute (<quoted>|<name>|<id>) cannot_set|read_only|not_editable|immutable|not_writable|not_updatable
      - mutually exclusive
      - <cannot> specify|use|provide|combine|set|pass|supply both
      - cannot used_together|combined
      - only|exactly|at_least one of .. <required>|allowed|specified|provided|set|must
      - either .. or .. <required>|must|provided
      - provide|specify|pass|supply either|one_of|at_least|exactly
      - cannot|not both
      - <argument> .. cannot modified|changed|updated|overridden|set
      - <argument> .. more_than_once|twice|multiple_times
      - duplicate parameter|argument|field|column|property|header
      - may|can only specify|provide|pass|supply
      - nonexisting|nonexistent field|property|column
    code: ["42703", ER_BAD_FIELD_ERROR, ORA-00904, immutable_field]
    examples: [since and cursor are mutually exclusive, 'column "nme" does not exist', Provide either a path or a URL]

  - name: query does not parse
    category: invalid_arguments
    weight: 62
    text:
      - syntax ~ error|invalid|incorrect
      - <invalid>|parse|parsing|parser|unbounded ~ <query_language>
      - error in <query_language>
      - <cannot> parse .. date|time|range|filter|url|number|value|timestamp|input
      - <cannot> convert|converted|cast|coerce|coerced|parsed|unmarshal .. to|as|into
      - ^ mismatched|extraneous input
      - no viable alternative
      - no matching signature
      - <unknown> function|operator|aggregation|identifier|name|token
      - operator|function .. not exist
      - cannot query field
      - column|reference|name .. ambiguous
      - group by clause
      - compilation|binder error
      - unterminated quoted|group|regex
      - cast|conversion|coercion .. failed for|when|from
      - group by expression
      - <cannot> parse entity|entities|markdown|markup|html
      - sort|filter|restriction .. too_complex
    code: [GRAPHQL_VALIDATION_FAILED, GRAPHQL_PARSE_FAILED, "42601", "42883", "42803", "42702", ER_PARSE_ERROR, ORA-00936, ORA-00933,
      ORA-00979, ORA-00937, ORA-00907, ORA-01756, CastError, InefficientFilter]
    unless: [json at|input|parse, valid json, went wrong]
    examples: ['syntax error at or near "FORM"', "Error in the JQL Query: expecting operator", 'Cannot query field "nme" on type "User"']

  - name: matches too much
    category: invalid_arguments
    weight: 62
    text: [found <number> match|occurrence|element, resolved to <number> element, multiple|more_than_one .. match|matched|occurrence, strict mode violation]
    examples: [Found 3 matches of the text to replace]

  # Some vendors put this heading on any refusal, so a plain statement under it wins.
  - {name: validation failed, category: invalid_arguments, weight: 50, text: [validation ~ <failed>|exception], examples: [Validation Failed]}
  - name: an argument is wrong or missing
    category: invalid_arguments
    weight: 58
    text:
      - <invalid>|<missing>|<unsupported> .. <argument_name>
      - <argument_name> .. <invalid>|<missing>|<required>|<unsupported>
      - provide|specify|pass|supply valid
    examples: [Invalid value for sort order, Parameter owner is required]

  - {name: rejected fields, category: invalid_arguments, weight: 52, when: field_errors, examples: [{response: {errors: {nickname: [has a swear word in it]}}}]}

  - {name: a limit on a value, category: invalid_arguments, weight: 50, status: [400, 422], text: [<limit> ~ <exceeded>, <too_many>], examples: [Too many tags]}

  - name: something is wrong or missing
    category: invalid_arguments
    weight: 46
    text:
      - <invalid> <record>|<type>|<quoted>|<name>|uri|time|phone|json|data|character|amount|currency|address|type|body|payload|language|action
      - <invalid> .. id|name|path|url|range
      - <unknown>|<unsupported> .. type|format|mode|sort|order|unit|language|locale|timezone|currency|level|category|status|kind|metric|dimension|style|size|extension
      - <required> $
      - <quoted>|<name> <required>|<missing>|<invalid>
      - <missing> required|<quoted>|<name>
      - no .. provided|specified|given|supplied
      - must|should provide|include|supply|pass|given|provided|valid|set
      - not valid|directory
      - not (json) object|list|array|dict
      - not match .. pattern|format|schema|type|regex
      - type mismatch
      - too short|small|few|low
      - greater|less|larger|smaller|earlier|later than
      - expect|expected .. got|received|found
      - cannot start_with|end_with|contain
      - contain|providing|using|passing|combining ... not_allowed|not_permitted
      - allowed|valid|supported|accepted|possible value|option
      - argument exception|error
      - take <number> .. argument
      - unprocessable
      - <quoted>|<argument> .. cannot parsed|decoded|interpreted
      - <cannot> extract|determine|parse|derive .. from url|link|input|string
      - only support|accept
      - immutable
    unless: &parser [unexpected token ... json, invalid character ... looking_for|after, went wrong]
    examples: [Invalid date, "title: Required", Unsupported file type, No recipient provided]

  # Vendors put this label on any 400, so it says no more than the status.
  - {name: invalid request, category: invalid_arguments, weight: 38, text: [<invalid> .. request], examples: [invalid_request_error]}

  - name: a word for invalid
    category: invalid_arguments
    weight: 40
    text:
      - <invalid> -gateway|happened
      - required|mandatory|<missing>|not_recognized|unrecognized|must|expect|can_only|please_provide|please_specify|ambiguous
      - should -retry|try|not_happen|contact|never|resolve|work|wait|recover|back|available
    unless: *parser
    examples: [That timezone is invalid here, "Internal error: size must be <= 100"]

  - name: talk of arguments
    category: invalid_arguments
    weight: 26
    text:
      - -with argument|parameter
      - field <quoted>|<name>
      - value error
      - <unsupported>|mismatch|not_match|incompatible|expected|need|require|specify|either|identical|negative|at_least|at_most
      - -<number> minimum
      - not assignable|applicable|compatible|accepted
      - only .. allowed|supported|accepted
      - cannot used|understand|interpret|filter|sort|group|compare|assign|combine|mix
      - outside .. limit|range|bound
      - empty $|string|list|array|value|query|text|input|body|content
      - mean <quoted>
    examples: [The range is empty]

  - name: parameters of a call
    category: invalid_arguments
    weight: 76
    method: [tools/call, prompts/get, ""]
    rpc_code: -32602
    text: [^ invalid request parameter $]
    examples: [Invalid request parameters]
