rules:
  - name: credential refused
    category: unauthenticated
    weight: 68
    text:
      - audience|issuer ~ not_match
      - <credential> acquisition|retrieval <failed>
      - grant exchange <failed>
      - code_verifier .. not_match
      - <invalid> user|client|app|developer|service key
      - cookie .. <invalid>|<expired>
      - <credential> .. already_used|not_active|cannot_verified|cannot_validated|cannot_decoded|not_authorized
      - <credential> <timeout>|too_old
      - oauth .. <failed>|<expired>|<invalid>
      - pkce
      - account|authorization|grant|consent|connection|integration <expired>
      - <invalid>|<expired> cookie
      - <invalid>|<expired>|unrecognized|unknown|inactive|disabled|deactivated .. <credential> -limit|count|length|address|id|type|in|at
      - -unexpected|page|pagination|maximum|csrf|device|sync|next <credential> .. <invalid>|<expired>|not_recognized|rejected|mismatch|<disabled>|not_accepted|leaked|deleted
      - <cannot> refresh|validate|verify|exchange|obtain|acquire|renew|decode|get|retrieve .. <credential>
      - <credential> refresh|exchange|validation|verification|renewal <failed>
      - signature .. <invalid>|not_match|mismatch|verification_failed|<expired>
      - <invalid> signature|grant|client|auth|authentication|authorization|log_in|username|issuer|audience
      - access denied for user .. using password
      - api_key|access_key|access_token|credential (id) (<quoted>|<id>|provided) <absent>
    code: [invalid_grant, invalid_client, unauthorized_client, not_authed, account_inactive, InvalidClientTokenId, UnrecognizedClient, RefreshError, 28P01, "28000",
      ER_ACCESS_DENIED_ERROR, ORA-01017, NOAUTH, WRONGPASS, E401, ENEEDAUTH, AADSTS700082, AADSTS7000215, AADSTS50173, AADSTS50076, INVALID_SESSION_ID, JsonWebTokenError]
    unless: [page|pagination|cursor|continuation|sync token, token .. position|json|line|expression|syntax]
    examples:
      - The API key you sent has been revoked
      - jwt expired
      - "Token refresh failed: invalid_grant"
      - The request signature we calculated does not match
    counterexamples: [Invalid page token]

  - name: sign-in failed or needed
    category: unauthenticated
    weight: 66
    text:
      - not authenticated|logged_in|signed_in
      - run ... log_in|auth_log_in
      - reconnect .. account|integration
      - account|user not connected|linked
      - anonymous .. not_allowed|disabled|denied
      - no .. <credential> .. set|provided|found|available|supplied|stored|present
      - no (stored|saved|cached|linked|connected) account|authentication
      - <cannot> .. verify|establish identity
      - consent <required>
      - interaction <required>
      - valid <credential> <required>
      - provide|supply|include|pass (valid) <credential>
      - <authentication> .. <failed>|<required>|<expired>|<invalid>|<missing>
      - <needs>|<missing>|no (valid|user) <authentication>
      - <cannot>|<needs>|please (to) authenticate|authenticated|log_in|sign_in|logged_in|signed_in|authorize
      - reauthenticate|re_authenticate|reauthorize|re_authorize|reauthentication|re_authentication|reauth|re_log_in|re_authorization
      - log_in|sign_in|authenticate again
      - unauthenticated|logged_out|signed_out
      - <missing>|no|without|<needs>|empty (valid) <credential> -limit|count|address|left|remaining
      - <credential> <missing>|<required>
      - permission denied (^) publickey
      - <cannot> read username
    unless: [<lacking>|<missing> .. scope, authorization failed ... <permission>|not_authorization|perform]
    examples: [Authentication failed, You are not logged in, An API key is required, "git@host: Permission denied (publickey)."]

  - name: a word for unauthorized
    category: unauthenticated
    weight: 52
    text: [unauthorized, <invalid>|<expired> key|secret, key <expired>]
    examples: [Unauthorized]

  - name: login session ended
    category: unauthenticated
    weight: 86
    text: ["session .. <expired>|<invalid>|timed_out"]
    with: [log_in|sign_in|authenticate|reauthenticate|<credential>|cookie|unauthorized]
    examples: [Your session has expired. Please sign in again.]

  - name: session refused with a 401
    category: unauthenticated
    weight: 86
    status: 401
    text: ["session ~ <expired>|<invalid>"]
    examples: [Session expired]

  - name: challenge with no status
    category: unauthenticated
    weight: 30
    when: [challenge, no_status]
    examples: [{headers: {WWW-Authenticate: Bearer}}]

  - {name: a word for credentials, category: unauthenticated, weight: 30, text: [api_key|access_token|refresh_token|credential|oauth|authentication|log_in|sign_in|password], when: no_status, examples: [There is a snag with your credentials]}

  - {name: told to sign in, category: unauthenticated, weight: 58, with: ["please|run|must|need_to (re) authenticate|log_in|sign_in|authorize|reauthenticate"], unless: [<permission>, scope], examples: [It did not work. Please log in.]}
