# Filmo's problem details say what they mean, so it needs no rules for causes.
rules:
  - vendor: filmo
    for: insufficient_scope
    hint: No client can add the scope by itself. Remove the connector, add it again and tick the scope on the consent screen; with a key, create a new key that has it.
    examples: [insufficient_scope]
  - vendor: filmo
    for: plan_restricted
    when: addon_named
    hint: Enable the add-on that the error names for this account.
    examples: [{response: {status: 403, title: Forbidden, requiredAddon: captions}}]
  - vendor: filmo
    for: internal_error
    hint: Retry with backoff. Quote the request id if you ask Filmo for help.
    examples: [Internal error]
