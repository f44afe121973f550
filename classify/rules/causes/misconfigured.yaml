rules:
  - name: setting not made
    category: misconfigured
    weight: 76
    text:
      - not set up for|on|in|yet
      - <credential> .. found|<missing> in configuration|environment
      - url must use https
      - keyring|keychain .. <down>|locked
      - initialization|startup <failed> ... <required>|<missing>
      - <invalid> .. configuration
      - server|base|api|database|instance|endpoint|connection url|uri|address .. <invalid>|<missing>|<required>|<unset>
      - <invalid>|<missing> server|base|api|database|instance|endpoint|connection url|uri|string
      - no allowed|valid directory|root
      - kubeconfig|dotenv|tsconfig
      - application .. not found in directory|tenant
      - set|setting|export|define|provide|add|configure .. <variable>|environment_variable
      - <credential>|oauth .. file .. <absent>
      - must specify region
      - no default driver
      - environment .. <unset>|<missing>
      - protected resource .. not match
      - not enabled .. configuration|setting
      - please configure
      - not properly configured|installed
      - <cannot> find .. configuration
      - <setting>|<variable> .. <unset>|<missing>|<required>|<absent>|empty
      - <variable> ... point to
      - <missing>|<needs>|no|<unset>|set|export .. environment_variable|environment_var
      - <missing>|no|set|export <variable>
      - -variable <credential>|url|endpoint|host|provider|region|path|key|secret|client|integration|service|server|database|backend|model|directory .. not_configured|unconfigured
      - <credential>|url|endpoint|host|provider|region|key|secret (<quoted>|<variable>) not_set
      - not configured
      - no .. configured
      - <invalid>|<missing> (server) configuration
      - configuration .. <invalid>|error|<absent>
      - <cannot> load|read|parse .. configuration
      - misconfigured|misconfiguration|improperly_configured
      - <cannot> locate|load|find|determine .. credential
      - key error ^ <variable>
      - api not used in project|<record>
      - api ~ not_enabled|service_disabled
    code: [NoCredentialsError, DefaultCredentialsError, NoRegionError, SERVICE_DISABLED, accessNotConfigured]
    examples:
      - WEATHER_API_KEY environment variable is not set
      - No search provider is configured
      - Unable to locate credentials

  - name: program or module missing
    category: misconfigured
    weight: 80
    text:
      - dyld
      - connect enoent
      - spawn <program_name>
      - undefined symbol
      - package subpath
      - no matching manifest
      - python|python3|node|java ^ cannot open file
      - not exported
      - <program_name> (^) (executable|binary|command|cli) not_found|<missing>|not_available
      - <cannot> find|locate|run|execute <program_name>
      - python|node|java|npm|uv|docker|runtime|sdk|jdk|version .. <required> $
      - must|need_to install
      - no .. runtime|interpreter|jdk|compiler present|found|available
      - while spawning
      - <absent> ... spawning
      - env|sh|bash|zsh|exec ^ ... ^ not_found|no_such_file
      - loading shared library
      - library not loaded
      - npm error|err
      - resolving .. dependency
      - <unsupported> engine|platform|architecture|node|python|runtime
      - import statement outside
      - fetch|require|crypto|file|readable_stream|transform_stream|blob|header not defined
      - not provide export
      - unknown file extension
      - version ... not found (^) required by
      - <cannot> find|locate .. installation
      - bad interpreter
      - pull access denied
      - <cannot> find|pull image
      - <cannot> determine executable
      - missing dependency
      - install it|with|using
      - dlopen
      - glibc|glibcxx|libc
      - program|executable|interpreter|binary .. <absent>|<missing>
      - <cannot> start ... <absent>|no_such_file
      - no module named
      - <cannot> find|load|import|resolve|locate module|executable|binary|library|driver|shared_object|shared_library|assembly|native|chrome|chromium|java|python
      - cannot find package <quoted> imported
      - module|executable|binary|command|interpreter|driver|dll|class|chrome|chromium (file|distribution) (<quoted>|<name>|<path>) <absent>
      - not found in|on path $
      - not installed
      - not recognized as internal|name
      - import error
      - cannot import name
      - spawn|spawning|fork_exec|exec|execvp ... enoent|eacces|einval|no_such_file|permission_denied
      - <cannot> spawn|launch
      - <cannot> start .. stdio|command|process
      - cannot open shared object
      - exec format error
      - exit|exited .. code|status 127|126
      - pip|npm|playwright|brew|apt install
      - <needs> node|python|java .. version|<number>
      - compiled against different
      - no class def found
    code: [ERR_REQUIRE_ESM, ERR_DLOPEN_FAILED, UnsatisfiedLinkError, UnsupportedClassVersionError]
    examples: ["No module named 'lxml'", "sh: 1: ffmpeg: command not found", spawn uvx ENOENT, Pandoc is not installed]

  - name: host name unknown
    category: misconfigured
    weight: 78
    text:
      - no such host
      - <cannot> resolve (remote) host|hostname|name|address|dns|<quoted>
      - name or service not known
      - nodename nor servname
      - unknown|unresolved host|hostname|address
      - getaddrinfo failed
      - name|host|hostname|dns .. not_resolved|resolution_failed|resolution_error|lookup_failed|cannot_resolved
      - dns error
      - host|hostname not found
      - <cannot> lookup address
      - no address associated
    code: [ENOTFOUND, NXDOMAIN, EAI_NONAME, gaierror]
    unless: [temporary failure, eai again]
    examples: [getaddrinfo ENOTFOUND api.internal.example, "dial tcp: lookup db.example: no such host"]

  - name: certificate or TLS set-up
    category: misconfigured
    weight: 80
    text:
      - ssl|tls (^) connection|handshake|unsafe .. <failed>|not_established|cannot|renegotiation
      - ssl error
      - certificate|cert ~ verify|verification|<expired>|<invalid>|untrusted|not_trusted|self_signed|unknown_authority|mismatch|issuer|not_match|validation|unknown
      - x509|pkix
      - wrong version number
      - http response to https
      - plain http request
      - ssl|tls .. handshake_failure|not_supported|<required>|wrong|protocol_version|not_enabled
      - <cannot> verify leaf
      - not look like tls
    code: [EPROTO, ERR_SSL_PROTOCOL_ERROR, SSLHandshakeException]
    unless: [<timeout>, eof, connection reset|closed]
    examples: [self-signed certificate in certificate chain, "x509: certificate signed by unknown authority"]

  - name: a page where the API should be
    category: misconfigured
    weight: 74
    text:
      - content_type expected
      - unexpected|invalid token|character <markup>
      - unexpected token in json at position 0
      - unexpected|<unsupported>|invalid|<unknown> content_type (^) <markup>|text_html
      - expected|expecting json ... html|<markup>
      - received|got|returned html|text_html
      - html instead
    unless: [<status> <reason_phrase>]
    examples: ["Unexpected token '<', \"<html> <h\"... is not valid JSON", "Expected JSON but got HTML"]

  - name: a page with no error status
    category: misconfigured
    weight: 50
    when: [html, no_status]
    examples: [{http_status: 200, response: "<!doctype html><title>Shop</title><div id=app></div>"}]

  - {name: a page for a 404, category: misconfigured, weight: 72, when: [html, transport_status], status: [404, 405], examples: [{response: "<html><h1>Not Found</h1></html>"}]}

  - name: no such route
    category: misconfigured
    weight: 72
    text:
      - endpoint|url|server|api .. moved|deprecated|retired|sunset|decommissioned
      - canonical|wrong|incorrect endpoint|base_url
      - route|endpoint (<path>|<quoted>) <absent>
      - no route .. match|matched|found|for
      - <unknown> route|endpoint
      - cannot post|get|put <path>
      - <invalid> base_url
      - too many redirect
      - unsupported protocol scheme
      - missing <quoted>|<url> or <quoted>|<url> protocol
    unless: [no route to host]
    examples: ["Cannot POST /api/mcp", No route matched with those values]

  # Before a session exists, nothing that the caller named can be missing: only the endpoint or the program.
  - name: nothing there to initialize
    category: misconfigured
    weight: 86
    method: [initialize, server/discover]
    text: [-method not found $, no such file, session terminated, permission denied ^ <quoted>|<path>]
    code: [ENOENT, EACCES]
    unless: [method ~ not_found, session not found, <credential>]
    examples: [Not Found, "[Errno 2] No such file or directory: 'srv'"]

  - {name: 404 to initialize, category: misconfigured, weight: 74, method: initialize, status: 404, examples: ""}

  - name: OAuth client or origin refused
    category: misconfigured
    weight: 80
    text:
      - <cannot> fetch|load|retrieve .. authorization_server|oauth .. metadata
      - invalid oauth error response
      - <unknown>|unregistered|<invalid> redirect_uri
      - origin not match
      - client registration .. <failed>|<unsupported>
      - issuer ~ mismatch
      - protected resource metadata
      - no authorization support
      - <unsupported> grant_type
      - grant_type <unsupported>
      - client_id|client .. not_registered
      - auth|authorization|oauth server .. not_support|incompatible
      - <cannot> discover .. oauth|metadata|authorization
      - oauth .. metadata|discovery .. <failed>|<absent>
      - redirect_uri|redirect_url|callback_url ~ mismatch|<invalid>|not_match|not_registered|not_allowed
      - <invalid>|untrusted|disallowed|forbidden host|origin header|$
      - origin|host_header .. not_allowed|not_permitted|rejected|not_trusted
      - cors
      - dynamic client registration
    examples: [redirect_uri_mismatch, Invalid Origin header]

  - name: host cannot serve
    category: misconfigured
    weight: 76
    text: ["port (<number>) (already) in use", address already in use, read only file system, no display, missing x server]
    code: [EADDRINUSE, EROFS]
    examples: ["listen EADDRINUSE: address already in use :::3000"]

  - name: something missing at start-up
    category: misconfigured
    weight: 70
    text: [<absent>, no such file, permission denied]
    code: [ENOENT, EACCES]
    with: [during|at|on (server) startup|start_up, <cannot> start|launch|boot, startup|start_up <failed>, <cannot> initialize .. server|client]
    unless: [session|method|tool ~ not_found]
    examples: ["The server failed to start: data directory not found"]

  - {name: a word for set-up, category: misconfigured, weight: 29, text: [configured|configure|environment_variable|installed|installation|base_url], examples: [See whether it is installed]}

  - {name: the server's own settings rejected, category: misconfigured, weight: 98, text: [validation error for .. setting|configuration], examples: [2 validation errors for AppSettings]}
