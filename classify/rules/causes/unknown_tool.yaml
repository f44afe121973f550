ideas:
  tool: [tool, prompt, mcp tool, tool name, toolset]
rules:
  - name: no such tool
    category: unknown_tool
    weight: 90
    text:
      - <unknown>|unsupported|nonexistent|unregistered|unavailable <tool> -call|argument|parameter|error|result|input|choice|type|use|execution|response
      - invalid tool_name
      - invalid tool ^|<quoted>|<name>
      - <tool> ^ <quoted>|<name> <absent>|not_available
      - <tool> (named|called|with_name) (<quoted>|<name>|<id>|<path>) <absent>|not_registered|not_available|disabled|not_recognized|not_enabled|no_longer_available|not_defined|not_exposed
      - ^ <tool> .. <absent>|not_registered $
      - no <tool> named|called|found|registered|matching|with_name
      - <cannot> find|locate <tool>
      - no handler|server .. for <tool>
      - <absent> in tool list|registry
      - unsupported call ^ <name>
      - not valid|known|registered|recognized tool
      - call tool (<quoted>) which not in
      - function .. <absent> in tool
    unless: [in|to path, on machine|system|host, executable file, tool result|call|use id, prompt file, terminal prompt]
    examples: ["Unknown tool: timeout_probe", Tool frobnicate not found, "No tool named 'sum' is registered", "Prompt 'intro' does not exist"]

  - name: no such operation
    category: unknown_tool
    weight: 30
    text: [unknown action|operation|command]
    examples: ["Unknown operation: fetch_all"]

  - name: method named like the tool
    category: unknown_tool
    weight: 74
    rpc_code: -32601
    text: ["tool .. <absent>|<down>"]
    examples: ["The requested tool, sum, is not available here"]
