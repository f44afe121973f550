rules:
  - name: refused by a policy
    category: policy_blocked
    weight: 78
    text:
      - contain|include forbidden|prohibited|blocked|disallowed|banned|restricted|dangerous|unsafe|sensitive|illegal_content
      - organization|administrator|admin disabled|blocked|restricted .. connector|tool|server|feature|access|app
      - rejected ... support id
      - rule violation
      - not_allowed|not_permitted .. security|safety
      - disabled by default
      - conditional access
      - security check|restriction|violation
      - data loss prevention
      - tool .. not_allowed|not_permitted|<blocked>|denied
      - <blocked>|<denied>|disabled|restricted|prevented|stopped .. by|due_to|per|under|because_of|for .. <policy>
      - <policy> .. <blocked>|rejected|violation|violated|triggered|intervened|prohibit|forbid|prevent|disallow|denied
      - policy .. not allow|permit
      - violate|violation|violating|against .. policy|guideline|terms_of_service|terms_of_use
      - content_policy|content_filter|content_filtering|content_management|content_moderation|safety_system|safety_filter|guardrail|responsible_ai
      - prompt_injection|jailbreak|ssrf|path_traversal|directory_traversal
      - pii|secret|sensitive|harmful|unsafe|malicious|dangerous|inappropriate|nsfw|prohibited|destructive|forbidden (content|data|command|pattern|operation|information|keyword|sql) detected|found|<blocked>|not_allowed
      - harmful|unsafe|inappropriate|nsfw|prohibited|sensitive content
      - robot txt
      - <path> .. disallow|disallowed|autonomous
      - autonomous fetching
    unless: [row level security, identity based|policy, resource based policy, explicit deny, password policy]
    examples:
      - The call was blocked by a gateway policy
      - Your prompt was flagged by our moderation system
      - "mcpGuardrails rejected: card number in arguments"

  - name: not on the allow-list
    category: policy_blocked
    weight: 76
    text:
      - path .. escape
      - point|resolve|resolved .. private|internal|loopback|reserved network|ip|address
      - outside (of) (current) workspace|project|vault|sandbox|root|repository|directory|boundary
      - ip (address) not authorized|allowed|permitted
      - not on|in approved|allowed|permitted
      - access|navigation|request to .. <url>|<path>|domain|host|network|directory|url .. not_allowed|restricted|<blocked>
      - not .. allowed list|domain|host|directory|command|path|origin|tool
      - within|inside .. allowed|permitted directory|path|root
      - must within|inside|under .. directory|workspace|root|vault
      - not .. <allow_list>
      - <deny_list>|blacklisted|blocklisted
      - outside|not_in|not_within|not_under|not_inside|escape .. allowed|permitted|approved|sandbox|workspace_root|project_root|root_directory|working_directory|workspace_directory
      - domain|host|hostname|url|ip|ip_address|command|path|directory|country|region|location|territory|scheme (<quoted>|<path>|<number>|<url>|<name>) not_allowed|not_permitted|<blocked>|restricted|disallowed
      - private|internal|local (network|ip) address|ip|url|network .. <denied>|<blocked>
      - not_available|<unsupported> .. in|from country|region|location
      - <unsupported> country
    unless: [allowed value|option|type, must one of]
    examples: [That domain is not on the allowlist, The path is outside the allowed folders, "Command 'rm' is not allowed"]

  - name: read-only mode
    category: policy_blocked
    weight: 74
    text:
      - not allow|permit .. write|mutation|destructive
      - read_only|readonly database|db|instance|access|operation|session|user|endpoint
      - read_only|readonly|safe|restricted mode|transaction|connection|server|replica
      - only select|read|read_only .. allowed|permitted|supported
      - write|destructive|ddl|dml|delete|insert|update|drop|mutation (operation|query|statement|access|tool) disabled|not_allowed|not_permitted|<blocked>|not_enabled
    code: ["25006"]
    examples: [The server is in read-only mode, Only SELECT statements are allowed]

  - name: bot check
    category: policy_blocked
    weight: 66
    text: [captcha|recaptcha, bot detection|protection|detected, attention required ^ cloudflare, ^ just moment $, unusual traffic, verify human, not bot]
    examples: [{http_status: 403, response: "<html><title>Just a moment...</title></html>"}]

  - name: a word for blocked
    category: policy_blocked
    weight: 42
    text: ["spam|abuse|abusive|fraud|fraudulent|profanity", blocked|flagged, <allow_list>, moderation, ^ safety $, <needs> approval]
    examples: [Request blocked]

  - {name: address refused, category: policy_blocked, weight: 74, status: [401, 403], text: [ip|geo|country|region|location], unless: [<rate_limit>], examples: [Requests from this IP are not accepted]}
