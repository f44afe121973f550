rules:
  - {name: DevSpeak's 403 is the tier, vendor: devspeak, status: 403, when: not html, category: plan_restricted, weight: 74, examples: ""}
  # Over MCP only the error's words arrive, without the status.
  - {name: DevSpeak's refusal is the tier, vendor: devspeak, text: ^ forbidden $, when: not html, category: plan_restricted, weight: 74, examples: Forbidden}

  - name: DevSpeak's list of models
    vendor: devspeak
    text: [model ... <allow_list>]
    category: invalid_arguments
    weight: 84
    hint: Pass a model's id, not its label, or leave managedModel out so that DevSpeak chooses.
    examples: [That model is not on the allowlist]

  - vendor: devspeak
    for: plan_restricted
    hint: The tier does not include this feature, and a new key will not help. Check get_account_info and upgrade the plan.
    examples: [Forbidden]
  - vendor: devspeak
    for: unauthenticated
    hint: Regenerate the key under Account Settings, Credentials.
    examples: [Invalid API key]
  - vendor: devspeak
    for: rate_limited
    hint: Wait as long as the error says. The limit is per key, so give each client a key of its own.
    examples: [Rate limit exceeded]
  - vendor: devspeak
    for: quota_exhausted
    hint: Wait for the next hour, connect your own provider key, or upgrade the plan. Early retries count against the limit too.
    examples: [Hourly limit reached]
  - vendor: devspeak
    for: timeout
    hint: Send a smaller input, lower the tone or disable connectors that you do not need. The server may still be working on the request.
    examples: [The request timed out]
  - vendor: devspeak
    for: misconfigured
    hint: The request did not reach DevSpeak's API. Check the base URL first, then any proxy or gateway in between.
    examples: ["Expected JSON, received text/html"]
