ideas:
  privileged: [admin, administrator, owner, superuser, member, author, creator, manager, moderator, collaborator, staff]
rules:
  - name: lacks a permission
    category: permission_denied
    weight: 68
    text:
      - <lacking>|<missing>|no|not|without|<needs> .. permission|privilege|access_right
      - <permission> ~ <denied>|<lacking>
      - permission|privilege .. <required>|<missing>|error
      - not authorized|permitted|allowed|entitled to
      - not|no authorization to|for
      - unauthorized to|access|operation|action
      - action|operation unauthorized
      - not|no|<lacking>|<missing> (write|read|admin|edit|sufficient|required|necessary) access to|for|right|on|$
      - not|must .. grant|granted .. access
      - not accessible by
      - not shared with
      - user .. cannot list|get|create|delete|update|watch|patch resource
      - command denied to user
      - operation not permitted
      - saml enforcement
      - admin|administrator must|need_to authorize|approve|consent|grant
      - only authorized for
      - app access restriction
      - app|application|client .. not approved|verified
      - account|merchant|recipient .. not enabled|eligible|approved|set_up|setup for|to
      - user|account banned from
      - only approved for
      - integration|app|bot|token .. <lacking>|<missing>|not .. capability
      - anonymous|guest|external user cannot
      - owner disabled|restricted
      - <cannot> verify .. access
      - permission mismatch
      - permission|access check <failed>
      - topic|group|cluster authorization <failed>
      - need (to) (write|writer|read|reader|edit|editor|owner) access to
      - banned from
      - permission deny
      - access to .. resource .. not_allowed
    code: [SecurityException, EACCES, EPERM, "42501", ORA-01031, ER_TABLEACCESS_DENIED_ERROR, ER_DBACCESS_DENIED_ERROR, NOPERM, AuthorizationFailed, restricted_resource, not_in_channel,
      restricted_action, Authorization_RequestDenied, AADSTS50105, AADSTS90094, API_KEY_SERVICE_BLOCKED]
    unless: [publickey]
    examples: [Guests have no permission to edit this sheet, "User: deploy is not authorized to perform: s3:PutObject"]

  - name: kept for another role
    category: permission_denied
    weight: 68
    text:
      - only .. <privileged> .. can|may|allowed
      - restricted|limited|reserved to|for .. <privileged>
      - <needs> .. admin|administrator|superuser|sudo|elevated|root_access
      - must|not (workspace|team|project|organization) owner|member|admin|collaborator of|to|on|in
      - admin|administrator|role|ownership .. <required>|only
      - <lacking>|<missing>|not|<needs> .. role -parameter|field|must
      - role .. not allow|permit|include|cover
      - only .. own
      - not belong to user|account|organization|tenant|team|workspace|caller|$
      - belong to another|different
    unless: [role .. must one_of, approval]
    examples: [Only workspace owners can invite people, You are not a member of this space]

  - name: account shut out
    category: permission_denied
    weight: 72
    text:
      - account|organization|user|tenant (<quoted>|<id>|<name>) (temporarily|permanently) <disabled>|banned|blocked|locked|restricted $|from|by|for|due|because|or|and|after|until
      - not_available|not_enabled for|to partner|account|user|client|application|app
      - access disabled|revoked|suspended|withdrawn
    unless: [payment|billing|unpaid|overdue|<plan>]
    examples: [This account has been suspended]

  - name: withheld from this caller
    category: permission_denied
    weight: 66
    status: 403
    text: [unavailable|not_available]
    unless: [feature, temporarily]
    examples: [Model unavailable]

  - name: access denied
    category: permission_denied
    weight: 56
    text: [access ~ denied|forbidden|restricted|refused, not authorized, iam|rbac|acl, row level security, protected branch]
    examples: [Access is denied.]

  - {name: a word for forbidden, category: permission_denied, weight: 44, text: [forbidden], examples: [Forbidden]}
  - {name: a word for refusal, category: permission_denied, weight: 24, text: [not_allowed|not_permitted|denied|restricted, cannot access], examples: [That is not allowed]}
