rules:
  - name: output breaks its schema
    category: invalid_response
    weight: 98
    text:
      - tool_result_request|call_tool_result|list_tool_result
      - output|result|response (schema) validation <failed>
      - validating tool output
      - <invalid>|<missing>|no|not_return structured content|output
      - structured content .. not_match|<invalid>
      - output schema .. but|<invalid>|defined
      - not match|conform .. output|response schema
      - invalid tool call result
      - validation error for call_tool_result|list_tool_result|read_resource_result|initialize_result|get_prompt_result|text_content
    examples: ["Output validation error: 'total' is a required property", 2 validation errors for ListToolsResult]

  - name: tool's schema is invalid
    category: invalid_response
    weight: 90
    text:
      - invalid ^ tool <number>
      - ^ tool <number> (custom|function) name|input_schema|description|parameter|custom
      - input_schema|output_schema .. not_support|must
      - <cannot> validate tool <name>|<quoted>
      - <cannot> resolve reference|ref .. <path>|schema|id
      - tool name must unique
      - <invalid> output_schema|input_schema
      - function declaration
      - array .. must|missing item
      - schema .. must .. type <quoted>|object
      - no schema with key
      - <unsupported> .. json schema
      - invalid (json|input|tool) schema for|in
      - input_schema|tool_schema .. <invalid>|<unsupported>
      - input_schema ^ json schema <invalid>
      - tool .. invalid .. schema
    examples: ["Invalid schema for function 'search': array items are missing"]

  - name: result's fields rejected by the client
    category: invalid_response
    weight: 92
    field: [content.0*, content.1*, content.2*, serverInfo*, capabilities*, resources.*, prompts.*, tools.*, result, result.*, structuredContent*, contents.0*]
    when: no_status
    unless: [invalid argument, input validation]
    examples: ['[{"code": "invalid_union", "path": ["content", 0], "message": "Invalid input"}]']

  - name: answer does not parse
    category: invalid_response
    weight: 74
    text:
      - response not contain|include
      - no .. in response
      - unexpected (server|initialize) response|result
      - expect|expected .. response ... received|got
      - response id .. expected|mismatch
      - <invalid> .. in response
      - <cannot> serialize|encode .. response|result
      - return type .. not serializable
      - <missing> .. in|from response
      - server|tool|backend sent .. <invalid>|unexpected
      - not match any variant .. json_rpc_message|server_result|response
      - <cannot> parse|decode|deserialize .. message from server
      - response .. unknown .. id
      - structured_content must
      - tool|server|handler returned|return .. unexpected|invalid|unsupported|nothing|none|undefined|null
      - non json ~ output|response|stdout
      - stdout .. json
      - <invalid>|unexpected content|data|message|output|reply|json from
      - response|result .. must|should contain|include|have
      - response|result <missing> .. id|result|field|content
      - no result in response
      - <cannot>|error parse|decode|unmarshal|deserialize|parsing|decoding|converting|convert .. response|result
      - <invalid>|unparsable|unparseable (json|json_rpc|jsonrpc|tool|server) response|result
      - response .. not_valid_json|malformed
      - returned <invalid> .. json|data|response|result|output
      - unexpected response format|type|shape|structure
    unless: [end of file, <connection> .. <ended>, <timeout>]
    examples: [Failed to parse the server's response, The tool returned malformed JSON]

  - name: the client met something other than JSON
    category: invalid_response
    weight: 64
    text:
      - <cannot> parse|decode|deserialize (json_rpc|jsonrpc|sse|server) message
      - serde error
      - expected value at line
      - invalid character ... after|in
      - unexpected token ... not valid json
      - in|after json at position
      - unexpected end of json
      - looking for beginning of value
      - <unknown>|<unsupported>|unexpected content type
    when: [client_side, no_status]
    unless: [argument|parameter|body]
    examples: ["Unexpected token 'S', \"Starting s\"... is not valid JSON"]

  # These requests have no arguments to get wrong, so what fails to parse or validate is the answer.
  - name: a listing that the client could not read
    category: invalid_response
    weight: 68
    method: [tools/list, initialize, prompts/list, resources/list]
    when: [client_side, no_status]
    text: [invalid character|json|literal|input|type|schema, <cannot> parse|unmarshal|decode|deserialize, validation ~ <failed>, unexpected token]
    unless: [<setting>]
    examples: ["invalid character 'x' after object key"]

  - name: a message from the server does not parse
    category: invalid_response
    weight: 100
    when: [client_side, no_status]
    text: [validation error for jsonrpc_message ... invalid json]
    examples: ["1 validation error for JSONRPCMessage\n  Invalid JSON: trailing characters"]

  - name: a listing that the client could not read, in words
    category: invalid_response
    weight: 70
    when: no_status
    text: [invalid character|json|literal|input|type|schema, <cannot> parse|unmarshal|decode|deserialize, validation ~ <failed>]
    with: [list|listing|load|loading|discover|discovering|fetch|fetching|register|registering (mcp) tool, tool list]
    examples: ["could not list tools: cannot unmarshal array into a string"]
