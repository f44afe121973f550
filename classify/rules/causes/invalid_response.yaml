ideas:
  parse: [parse, parsing, decode, decoding, unmarshal, deserialize]
  mcp_result: [call tool result, list tool result, read resource result, initialize result, get prompt result, tool result request]
rules:
  - name: output breaks its schema
    category: invalid_response
    weight: 98
    text:
      - output|result|response (schema) validation <failed>
      - validating tool output
      - <invalid>|<missing>|no|not_return structured content|output
      - structured content .. not_match|<invalid>|must
      - output schema .. but|<invalid>|defined
      - not match|conform .. output|response schema
      - invalid tool (call) result
      - validation error for <mcp_result>|text_content
      - validation error for tool input_schema
      - malformed tool result
    examples: ["Output validation error: 'total' is a required property", 2 validation errors for ListToolsResult]

  - name: tool's schema is invalid
    category: invalid_response
    weight: 90
    text:
      - invalid (json|input|tool) schema for|in
      - input_schema|output_schema|tool_schema ~ <invalid>|<unsupported>|must
      - input_schema ^ json schema <invalid>
      - tool .. invalid .. schema
      - ^ tool <number> (custom|function) name|input_schema|description|parameter|custom
      - invalid ^ tool <number>
      - function declaration
      - <cannot> validate tool <name>|<quoted>
      - <cannot> resolve reference|ref .. <path>|schema|id
      - no schema with key
      - array schema|type .. must|missing item
      - <unsupported> .. json schema
      - tool name must unique
      - tool name must|should|exceed|too_long
      - compiling|compile schema
      - unknown format .. in schema
      - tool name <quoted> .. invalid_character|character_long
      - not valid .. json schema
      - schema conversion <failed>
      - unrecognized schema
      - tool name length
      - duplicate tool name
      - validating <quoted> in metaschema
    examples: ["Invalid schema for function 'search': array items are missing"]

  - name: result's fields rejected by the client
    category: invalid_response
    weight: 92
    field: [content.0*, content.1*, content.2*, contents.0*, structuredContent*, tools.*, resources.*, prompts.*, nextCursor, serverInfo*, capabilities*, result, result.*]
    when: no_status
    unless: [invalid argument, input validation]
    examples: ['[{"code": "invalid_union", "path": ["content", 0], "message": "Invalid input"}]']

  - name: answer does not parse
    category: invalid_response
    weight: 74
    text:
      - <cannot>|error <parse>|convert|converting|serialize|encode .. response|result|<mcp_result>
      - <cannot> <parse> .. message from server
      - <invalid>|unparsable|unexpected (json|<json_rpc>|tool|server|initialize) response|result -status
      - response .. not_valid_json|malformed
      - not match any variant .. json_rpc_message|server_result|response
      - non json ~ output|response|stdout
      - stdout .. json
      - malformed http status|response|version
      - illegal|invalid|malformed chunk|chunked header|length|encoding
      - <cannot> <parse> server .. message
      - sse event .. <unknown>|<unsupported>|<invalid>
      - <unknown>|<unsupported> sse event
    unless: [end of file, <connection> .. <ended>, <timeout>, <status_line>, stream error, reading body, oauth|token response, upstream|proxy|gateway .. <invalid> response|content,
      <invalid>|unexpected .. response (code|status) (^) <status>, <invalid>|unexpected .. response ... status|http|code (^) <status>]
    examples: [Failed to parse the server's response]

  - name: answer is not what was promised
    category: invalid_response
    weight: 72
    text:
      - tool|server|handler|backend returned|return|sent .. <invalid>|unexpected|unsupported|none|undefined|null -error|status
      - <invalid>|unexpected content|data|message|output|reply|json from
      - <invalid>|<missing>|no .. in|from response
      - response|result not contain|include
      - response|result must|should contain|include
      - response|result <missing> .. id|result|field|content
      - response .. unknown .. id
      - response id .. expected|mismatch
      - expect|expected .. response ... received|got
      - return type .. not serializable
      - handler|tool returned no result|content|response
      - response neither result
      - <unsupported> response content_type|format|type
      - <invalid> message received from
      - content_type .. <unsupported> for .. response
    unless: [<markup>, upstream|proxy|gateway .. <invalid> response|content,
      <invalid>|unexpected .. response (code|status) (^) <status>, <invalid>|unexpected .. response ... status|http|code (^) <status>]
    examples: [The tool returned malformed JSON, There was no result in the response]

  # A client parses nothing but the server's messages. A tool's parser could have been reading anything.
  - name: the client met something other than JSON
    category: invalid_response
    weight: 65
    when: [client_side, no_status]
    text:
      - unexpected token ... not valid json
      - in|after json at position
      - unexpected end of json
      - invalid character ... looking_for|after|in
      - expected value at line
      - serde error
      - <cannot> <parse> (<json_rpc>|sse|server) message
      - <unknown>|<unsupported>|unexpected content type
      - after array element in json
      - invalid json ^ eof|expected|trailing
    unless: [argument|parameter|body]
    examples: ["Unexpected token 'S', \"Starting s\"... is not valid JSON"]

  - name: the client's validator met something other than JSON
    category: invalid_response
    weight: 100
    when: [client_side, no_status]
    text: [validation error for jsonrpc_message ... invalid json]
    examples: ["1 validation error for JSONRPCMessage\n  Invalid JSON: trailing characters"]

  # These requests have no arguments to get wrong, so what fails to parse or validate is the answer.
  - name: a listing that the client could not read
    category: invalid_response
    weight: 70
    method: [tools/list, initialize, prompts/list, resources/list]
    when: [client_side, no_status]
    text: &unreadable [<cannot> resolve reference, invalid character|json|literal|input|type|schema, <cannot> <parse>, validation ~ <failed>,
      unexpected token|character, <missing> field, json parse exception, response id]
    unless: [<setting>]
    examples: ["invalid character 'x' after object key"]

  - name: tools that the client could not list
    category: invalid_response
    weight: 70
    when: no_status
    text: *unreadable
    with: [list|listing|load|loading|discover|discovering|fetch|fetching|register|registering (mcp) tool, tool list]
    examples: ["could not list tools: cannot unmarshal array into a string"]

  # Whatever is amiss in a schema itself, no choice of arguments will mend it.
  - name: talk of a tool's definition
    category: invalid_response
    weight: 68
    text:
      - tool (<quoted>|<name>|<id>) ... parameter|argument|input schema
      - schema for|of tool|function
      - json schema .. dialect|draft|keyword
      - schema must .. json schema
    with: [<missing>|<invalid>|<unsupported>|incompatible|must|skipped|no]
    unless: [match|conform|satisfy|validate|validation|against]
    examples: [The schema of tool lookup has no type]

  - name: met while reading the answer
    category: invalid_response
    weight: 70
    text:
      - while|when <parse>|deserializing|validating response|result
      - <mcp_result>
      - not marked as ignorable
      - tool result .. cannot parsed|decoded|processed
      - tool result ... not_match
    unless: [<connection> .. <ended>, <timeout>, end of file, <status_line>, client capability|initialize_request]
    examples: [Missing field while decoding the response]
