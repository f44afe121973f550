rules:
  - name: output breaks its schema
    category: invalid_response
    weight: 98
    text:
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
      - invalid (json|input|tool) schema for|in
      - input_schema|tool_schema .. <invalid>|<unsupported>
      - input_schema ^ json schema <invalid>
      - tool .. invalid .. schema
    examples: ["Invalid schema for function 'search': array items are missing"]

  - name: result's fields rejected by the client
    category: invalid_response
    weight: 92
    field: [content.0*, content.1*, tools.0*, result, result.*, structuredContent*, contents.0*]
    when: no_status
    unless: [invalid argument, input validation]
    examples: ['[{"code": "invalid_union", "path": ["content", 0], "message": "Invalid input"}]']

  - name: answer does not parse
    category: invalid_response
    weight: 70
    text:
      - <cannot>|error parse|decode|unmarshal|deserialize|parsing|decoding .. response|result
      - <invalid>|unparsable|unparseable (json|json_rpc|jsonrpc|tool|server) response|result
      - response .. not_valid_json|malformed
      - returned <invalid> .. json|data|response|result|output
      - unexpected response format|type|shape|structure
    examples: [Failed to parse the server's response, The tool returned malformed JSON]

  - name: the client met something other than JSON
    category: invalid_response
    weight: 64
    text:
      - not valid json
      - in|after json at position
      - unexpected end of json
      - looking for beginning of value
      - <unknown>|<unsupported>|unexpected content type
    when: [client_side, no_status]
    unless: [argument|parameter|body]
    examples: ["Unexpected token 'S', \"Starting s\"... is not valid JSON"]
