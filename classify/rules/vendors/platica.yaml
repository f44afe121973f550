rules:
  - name: Platica's 422 is about state
    vendor: platica
    status: 422
    category: invalid_state
    weight: 62
    hint: The resource exists, in a state that does not allow this. Read the error's details.
    examples: [Unprocessable Entity]

  # Platica reports bad tool arguments in a result, so a -32602 is about the envelope.
  - name: Platica's -32602 is a malformed request
    vendor: platica
    rpc_code: -32602
    when: not tool_result
    category: protocol_error
    weight: 72
    examples: [Invalid params]

  - name: Platica's -32001 is the credential
    vendor: platica
    rpc_code: -32001
    category: unauthenticated
    weight: 40
    examples: ""

  - name: Platica's -32000 refuses GET and DELETE
    vendor: platica
    rpc_code: -32000
    http_method: [GET, DELETE]
    category: handshake
    weight: 90
    examples: ""

  - vendor: platica
    for: invalid_arguments
    text: [specify .. workspace]
    hint: The credential covers several workspaces. Call list_workspaces and pass one's id as workspace.
    examples: [You must specify which workspace]
  - vendor: platica
    for: unauthenticated
    hint: With OAuth, let the client refresh or authorize again. With an API key, regenerate it and check the Authorization header.
    examples: [Unauthorized]
  - vendor: platica
    for: payment_required
    hint: The workspace is at its credit limit. Review its plan or usage before calling again.
    examples: [Payment Required]
  - vendor: platica
    for: insufficient_scope
    hint: Authorize again and ask for the platica:write scope.
    examples: [insufficient_scope]
  - vendor: platica
    for: permission_denied
    text: [missing .. permission]
    hint: Your role in the workspace does not cover this module. Use an account that has it, or an API key.
    examples: [Missing agents permission]
  - vendor: platica
    for: permission_denied
    hint: Confirm the workspace, and that the credential has access to it.
    examples: [Forbidden]
  - vendor: platica
    for: not_found
    hint: Confirm the id. If the credential covers several workspaces, pass workspace too.
    examples: [Webhook not found]
  - vendor: platica
    for: busy
    hint: Read the conversation again, and retry with backoff once its turn is over.
    examples: [The conversation is busy]
  - vendor: platica
    for: rate_limited
    hint: Wait until X-RateLimit-Reset. Each API key may make 30 requests a second.
    examples: [Too Many Requests]
  - vendor: platica
    for: [timeout, upstream_error]
    when: not idempotent
    hint: Read the chat or conversation before retrying, since the operation may have finished.
    examples: [Bad Gateway]
