ideas:
  refused: [<invalid>, <expired>, <disabled>, rejected, not recognized, not accepted, not authorized, mismatch, leaked, deleted, too old, already used,
    cannot refreshed, cannot verified, cannot validated, cannot decoded]
  signed_in: [authenticate, authenticated, log in, logged in, sign in, signed in, authorize]
rules:
  - name: credential refused
    category: unauthenticated
    weight: 68
    text:
      - <invalid>|<expired>|<unknown>|inactive|disabled|deactivated .. <credential> -limit|count|length|address|id|type|in|at
      - -unexpected|maximum|csrf|device <credential> .. <refused>
      - -secret|file|column|variable api_key|access_key|access_token|credential (id) (<quoted>|<id>|provided) <absent>
      - <invalid> user|client|app|developer|service key
      - <invalid> grant|client|auth|authentication|authorization|log_in|username
      - signature|cookie|audience|issuer|code_verifier ~ <invalid>|<expired>|not_match|mismatch|verification_failed
      - account|authorization|grant|consent|connection|integration <expired>
      - access denied for user .. using password
      - permission denied (^) publickey
      - oauth|csrf ~ state
      - state ... csrf
      - <credential> ... but empty
      - tenant or user not found
      - invalid_session_id ^ session expired
      - jwk|jwks ... kid|key
      - kid .. <absent>|<unknown>|not_match
      - not enough segment
      - <invalid>|<missing> secret $
      - api_key format .. <unknown>
      - <invalid>|<missing> or <invalid>|<missing>|<expired> key
      - session not valid for
      - authorization header .. <invalid>
    code: [unauthorized_client, account_inactive, InvalidClientTokenId, UnrecognizedClient, 28P01, "28000", ER_ACCESS_DENIED_ERROR, ORA-01017, WRONGPASS, E401,
      AADSTS700082, AADSTS7000215, AADSTS50173, AADSTS50076, JsonWebTokenError,
      AADSTS50020, AADSTS50126, AADSTS50058, AADSTS50079, AADSTS70008, AADSTS70043, AADSTS7000222, AADSTS54005]
    unless: [page|pagination|cursor|continuation|sync|next token, token .. position|json|line|expression|syntax, thinking|thought|function|method signature|block]
    examples: [The API key you sent has been revoked, jwt expired, The request signature we calculated does not match]
    counterexamples: [Invalid page token]

  - name: could not get a token
    category: unauthenticated
    weight: 66
    text:
      - <cannot> refresh|validate|verify|exchange|obtain|acquire|renew|decode|get|retrieve .. <credential> -count|usage|balance|price|list|info|metadata
      - <credential>|grant refresh|exchange|validation|verification|renewal|acquisition|retrieval <failed>
      - pkce
    code: [RefreshError]
    examples: [Token refresh failed]

  - name: sign-in failed or needed
    category: unauthenticated
    weight: 66
    text:
      - <authentication> .. <failed>|<required>|<expired>|<invalid>|<missing>|rejected
      - <needs>|<missing>|no (valid|user) <authentication>
      - -admin|administrator <cannot>|<needs>|not|please (to) <signed_in>
      - <signed_in> again|first
      - reauthenticate|re_authenticate|reauthorize|re_authorize|reauthentication|re_authentication|reauth|re_log_in|re_authorization
      - -many unauthenticated|logged_out|signed_out
      - consent|interaction <required>
      - anonymous .. not_allowed|disabled|denied
      - <cannot> verify|establish .. identity
      - account|user not connected|linked -to
      - reconnect .. account|integration
      - no (stored|saved|cached|linked|connected) account
    code: [not_authed, NOAUTH, ENEEDAUTH]
    unless: [<lacking>|<missing> .. scope, authorization failed ... <permission>|not_authorization|perform, permission mismatch, topic|group|cluster|payment|card authorization]
    examples: [Authentication failed, You are not logged in]

  - name: no credential
    category: unauthenticated
    weight: 68
    text:
      - <missing>|no|without|<needs>|empty|provide|supply|include|pass (valid) <credential> -limit|count|address|left|remaining
      - no .. <credential> .. set|provided|found|available|supplied|stored|present
      - <credential> <missing>|<required>
      - <cannot> read username
    unless: [<lacking>|<missing> .. scope]
    examples: [An API key is required, No stored credentials were found]

  - name: login session ended
    category: unauthenticated
    weight: 86
    text: ["session ~ <expired>|<invalid>|timed_out"]
    with: [<signed_in>|authorization|checkpoint|reauthenticate|<credential>|cookie|unauthorized|sso]
    examples: [Your session has expired. Please sign in again.]

  - name: an API's own session ended
    category: unauthenticated
    weight: 86
    code: [INVALID_SESSION_ID]
    with: [session expired or invalid]
    examples: ['[{"message": "Session expired or invalid", "errorCode": "INVALID_SESSION_ID"}]']
  - {name: session refused with a 401, category: unauthenticated, weight: 86, status: 401, text: ["session ~ <expired>|<invalid>"], examples: [Session expired]}

  - name: told to sign in
    category: unauthenticated
    weight: 58
    with: ["please|run|must|need_to (re) <signed_in>|reauthenticate"]
    unless: [<permission>, scope, <signed_in> or]
    examples: [It did not work. Please log in.]

  - {name: a word for unauthorized, category: unauthenticated, weight: 52, text: [unauthorized, <invalid>|<expired> key|secret, key <expired>], examples: [Unauthorized]}
  - {name: challenge with no status, category: unauthenticated, weight: 30, when: [challenge, no_status], examples: [{headers: {WWW-Authenticate: Bearer}}]}

  - name: talk of credentials
    category: unauthenticated
    weight: 30
    text: [api_key|access_token|refresh_token|credential|oauth|authentication|log_in|sign_in|password]
    when: no_status
    examples: [There is a snag with your credentials]

  - name: the token's issuer is a stranger
    category: unauthenticated
    weight: 78
    text:
      - jwt issuer|audience not configured|allowed|trusted
    examples: [Jwt audience is not allowed]
