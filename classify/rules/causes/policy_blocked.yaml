ideas:
  harmful: [harmful, unsafe, malicious, dangerous, inappropriate, nsfw, prohibited, sensitive]
  destination: [domain, host, hostname, url, ip, ip address, command, path, directory, country, region, location, territory, scheme]
rules:
  - name: refused by a policy
    category: policy_blocked
    weight: 78
    text:
      - <blocked>|<denied>|disabled|restricted|prevented|stopped .. by|due_to|per|under|because_of|for .. <policy>
      - <policy> .. <blocked>|rejected|violation|violated|triggered|intervened|prohibit|forbid|prevent|disallow|denied
      - policy .. not allow|permit
      - violate|violation|violating|against .. policy|guideline|terms_of_service|terms_of_use
      - organization|administrator|admin disabled|blocked|restricted .. connector|tool|server|feature|access|app
      - tool (call|use|execution) (<quoted>|<name>) not_allowed|not_permitted|<blocked>|denied -by
      - disabled by default
      - conditional access
      - mod_security|modsecurity
      - security check|restriction
      - rejected ... support id
      - robot txt
      - <path> .. disallow|disallowed|autonomous
      - autonomous fetching
      - violate|violation|violating|against .. community_standard|usage_rule|acceptable_use
      - for security|safety|compliance reason
      - flagged for|as .. risk|abuse|spam|violation|unsafe
      - matching .. data_policy|guardrail
      - admission (webhook|controller|policy) .. denied|rejected
      - policy .. not approve|approved|authorize
      - not approved|authorized|allowed|permitted by .. policy|guardrail
      - sanction|compliance|fraud|aml screening|check|list
      - opt_out|suppression|do_not_call|do_not_contact list
      - opted out
    unless: [row level security, identity based|policy, resource based policy, explicit deny, password policy]
    examples: [The call was blocked by a gateway policy, "mcpGuardrails rejected: card number in arguments"]

  - name: content refused
    category: policy_blocked
    weight: 78
    text:
      - content_policy|content_filter|content_filtering|content_management|content_moderation|safety_system|safety_filter|guardrail|responsible_ai|data_loss_prevention
      - prompt_injection|sql_injection|jailbreak|ssrf|path_traversal|directory_traversal
      - <harmful>|pii|secret|destructive|forbidden (content|data|command|pattern|operation|information|keyword|sql) detected|found|<blocked>|not_allowed
      - <harmful> content
      - contain|include <harmful>|forbidden|blocked|disallowed|banned|restricted
      - contain|include potentially <harmful>
    examples: [The prompt tripped our content filter, Dangerous command detected]

  - name: not on the allow-list
    category: policy_blocked
    weight: 76
    text:
      - not .. <allow_list>
      - <deny_list>|blacklisted|blocklisted
      - not on|in approved|allowed|permitted
      - not .. allowed list|<destination>|origin|tool
      - <destination> (<quoted>|<path>|<number>|<url>|<name>) not_allowed|not_permitted|not_authorized|<blocked>|restricted|disallowed
      - access|navigation|request to .. <url>|<path>|<destination>|network .. not_allowed|restricted|<blocked>
      - private|internal|local (network|ip) address|ip|url|network .. <denied>|<blocked>
      - point|resolve|resolved .. private|internal|loopback|reserved network|ip|address
      - not_available|<unsupported> .. in|from country|region|location
      - <unsupported> country
      - ip .. not allowed|allow to access
      - not allowed|allow .. from ip
      - only command|domain|host .. allowed
      - not_allowed|not_permitted|not_offered .. in country|region|jurisdiction
      - user location <unsupported>
      - resolve|resolved .. non_public|non_routable|link_local
      - territory|country|region .. <unsupported> $
      - access to <destination> <denied>
    unless: [allowed value|option|type, must one of, request weight]
    examples: [That domain is not on the allowlist, "Command 'rm' is not allowed"]

  # The command that follows is the caller's.
  - {name: command refused, category: policy_blocked, weight: 88, text: [command not_allowed|not_permitted|blocked ^], examples: ["Command not allowed: pip install x"]}
  - name: outside the sandbox
    category: policy_blocked
    weight: 76
    text:
      - outside|not_in|not_within|not_under|not_inside|escape .. allowed|permitted|approved|sandbox|workspace_root|project_root|root_directory|working_directory -range|value|length
      - outside (of) (current) workspace|project|vault|root|repository|directory|boundary
      - must within|inside|under .. directory|workspace|root|vault
      - within|inside .. allowed|permitted directory|path|root
      - path .. escape
    unless: [allowed value|range]
    examples: [The path is outside the allowed folders]

  - name: read-only mode
    category: policy_blocked
    weight: 74
    text:
      - read_only|readonly|safe|restricted mode|transaction|connection|server|replica
      - read_only|readonly database|db|instance|operation|session|endpoint
      - only select|read|read_only .. allowed|permitted|supported
      - write|destructive|ddl|dml|delete|insert|update|drop|mutation (operation|query|statement|access|tool) disabled|turned_off|not_allowed|not_permitted|<blocked>|not_enabled
      - not allow|permit .. write|mutation|destructive
      - non_destructive|lockdown|locked_down|sandboxed mode
    code: ["25006"]
    examples: [The server is in read-only mode, Only SELECT statements are allowed]

  - name: address refused
    category: policy_blocked
    weight: 74
    status: [401, 403]
    text: [ip|geo|country|region|from_location]
    unless: [<rate_limit>, <permission>]
    examples: [Requests from this IP are not accepted]

  - name: bot check
    category: policy_blocked
    weight: 70
    text: [captcha|recaptcha, bot detection|protection|detected, attention required ^ cloudflare, ^ just moment $, unusual traffic, verify human, confirm|prove .. not bot|robot, cloudflare|waf|antibot|anti_bot challenge, unusual|suspicious activity]
    examples: [{http_status: 403, response: "<html><title>Just a moment...</title></html>"}]

  - name: a word for blocked
    category: policy_blocked
    weight: 42
    text: [blocked|flagged|spam|abuse|abusive|fraud|fraudulent|profanity|moderation|read_only|readonly, <allow_list>, ^ safety $, <needs> approval, refusing to, destructive ~ <needs>]
    examples: [Request blocked]

  # Outweighs "tool disabled", which alone is what an SDK says of a tool that it does not list.
  - name: switched off until the operator allows it
    category: policy_blocked
    weight: 92
    text:
      - tool .. disabled ... to enable|allow|guard|protect
      - tool .. disabled by|in .. <policy>|configuration|default|operator
    examples: [The shell tool is disabled. To enable it start with the flag.]

  - {name: blocked under a 403, category: policy_blocked, weight: 60, status: 403, text: [request|call|traffic blocked], unless: [<rate_limit>, <permission>], examples: [Your request was blocked]}
