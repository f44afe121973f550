ideas:
  scope: [scope]
rules:
  - name: scope missing
    category: insufficient_scope
    weight: 82
    text:
      - <required> access ... <scope>
      - <lacking>|<missing>|<needs>|without|not_granted|not_include|additional|not_contain|not_authorized .. <scope>
      - <scope> .. <lacking>|<missing>|<required>|not_granted|not_authorized|not_match|<denied>
      - token|grant .. not|no .. <scope>
      - <invalid> (oauth) <scope>
      - outside (of) authorized|granted <scope>
      - cannot|not .. with current|granted <scope>
      - appropriate|required|necessary oauth|oauth1|oauth2 .. permission
      - approve|approval|grant|consent|request|add .. <name>|<quoted> (oauth|access) <scope>
      - access (^) <required> ... <scope>
    unless: [<scope> parameter|field|argument|must, parameter|field|argument (^) <scope>]
    examples: [The grant has insufficient scopes, "This token is missing the repo scope", missing_scope]

  - name: scope named in a refusal
    category: insufficient_scope
    weight: 72
    status: 403
    text: [<scope>]
    unless: [over scope, out of scope, at cluster scope]
    examples: ["Add the files:write scope to this app"]

  - name: required scope stated
    category: insufficient_scope
    weight: 74
    when: scope_named
    examples: [{response: {error: Forbidden, requiredScope: "files:write"}}]
