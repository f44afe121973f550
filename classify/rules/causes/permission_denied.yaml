rules:
  - name: lacks a permission
    category: permission_denied
    weight: 68
    text:
      - only .. own -risk
      - restricted|limited|reserved to .. admin|administrator|owner|member|staff|manager
      - <lacking>|<missing>|not|<needs> .. role -parameter|field|must
      - must .. grant .. access
      - saml enforcement
      - must owner|member|admin|administrator|superuser
      - not grant|granted .. access
      - command denied to user
      - not belong to
      - belong to another|different
      - not|no authorization to|for
      - <lacking>|<missing>|no|not|without|<needs> .. permission|privilege|access_right
      - <permission> ~ <denied>|<lacking>
      - permission|privilege .. <required>|<missing>|error
      - not authorized|permitted|allowed|entitled to
      - unauthorized to|access|operation|action
      - not|no|<lacking>|<missing> (write|read|admin|edit|sufficient|required|necessary) access to|for|right|on|$
      - not accessible by
      - only .. owner|admin|administrator|member|author|creator|manager|moderator .. can|may|allowed
      - <needs> .. admin|administrator|owner|superuser|sudo|elevated|root_access
      - admin|administrator|role|ownership .. <required>|only
      - role .. not allow|permit|include|cover
      - not (workspace|team|project|organization) member|owner|collaborator|admin
      - user .. cannot list|get|create|delete|update|watch|patch resource
      - not shared with
      - operation not permitted
    code: [EACCES, EPERM, "42501", ORA-01031, ER_TABLEACCESS_DENIED_ERROR, ER_DBACCESS_DENIED_ERROR, NOPERM, AuthorizationFailed, restricted_resource, not_in_channel,
      restricted_action, Authorization_RequestDenied]
    unless: [role .. must one_of, publickey]
    examples:
      - You do not have permission to edit this sheet
      - Only workspace owners can invite people
      - "User: deploy is not authorized to perform: s3:PutObject"

  - name: access denied
    category: permission_denied
    weight: 56
    text: [access ~ denied|forbidden|restricted|refused, not authorized, iam|rbac|acl, row level security, protected branch]
    examples: [Access is denied.]

  - name: account shut out
    category: permission_denied
    weight: 72
    text: ["account|organization|user|tenant (<quoted>|<id>|<name>) (temporarily|permanently) suspended|disabled|deactivated|banned|blocked|locked|restricted|inactive|not_active $|from|by|for|due|because|or|and|after|until", "not_available|not_enabled for|to partner|account|user|client|application|app"]
    unless: [payment|billing|unpaid|overdue|<plan>]
    examples: [This account has been suspended]

  - name: a word for forbidden
    category: permission_denied
    weight: 44
    text: [forbidden]
    examples: [Forbidden]

  - name: a word for refusal
    category: permission_denied
    weight: 24
    text: [not_allowed|not_permitted|denied|restricted, cannot access]
    examples: [That is not allowed]

  - {name: withheld from this caller, category: permission_denied, weight: 66, status: 403, text: [unavailable|not_available], unless: [feature, temporarily], examples: [Model unavailable]}
