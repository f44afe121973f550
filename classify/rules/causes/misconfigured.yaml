rules:
  - name: setting not made
    category: misconfigured
    weight: 76
    text:
      - <setting>|<variable> .. <unset>|<missing>|<required>|<absent>|empty
      - <missing>|<needs>|no|<unset>|set|setting|export|define|provide|add|configure .. <variable>|environment_variable|environment_var
      - <credential>|url|endpoint|host|provider|region|key|secret (<quoted>) not_set|unset
      - <credential> .. found|<missing> in configuration|environment
      - <credential>|oauth .. file .. <absent>
      - not (properly|correctly) configured|set_up -to
      - no -fallback .. configured
      - please configure
      - <cannot> locate|load|find|determine .. credential
      - key error ^ <variable>
      - must specify region
      - no allowed|valid directory|root
      - api ~ not_enabled|service_disabled
      - api not used in project
      - <needs> quota project
      - subscription|provider not registered
      - identity unknown
      - disallowed|privileged intent
    code: [NoCredentialsError, DefaultCredentialsError, NoRegionError, SERVICE_DISABLED, accessNotConfigured,
      MissingSubscriptionRegistration, MailboxNotEnabledForRESTAPI]
    unless: [not_enabled for organization|org, oauth|oauth1 .. permission]
    examples: [WEATHER_API_KEY environment variable is not set, No search provider is configured, Unable to locate credentials]

  - name: setting is wrong
    category: misconfigured
    weight: 74
    text:
      - <invalid>|<missing> .. configuration|kubeconfig
      - configuration|kubeconfig .. <invalid>|error|<absent>
      - no configuration|kubeconfig .. found
      - error loading|reading|parsing .. configuration|kubeconfig
      - <cannot> load|read|parse|find .. configuration|kubeconfig
      - misconfigured|misconfiguration|improperly_configured
      - server|base|api|database|instance|endpoint|connection url|uri|address ~ <invalid>|<missing>|<required>|<unset>
      - <variable> ... point to
      - keyring|keychain .. <down>|locked
      - base_url|base_uri .. not absolute|valid
      - <invalid> .. secret|credential|key|account file
      - clock|time ~ skew|skewed
      - request time and server time
      - none of .. directory .. accessible
      - deployment for resource <absent>
    code: [DeploymentNotFound]
    examples: [The server URL is wrong, Could not parse the config file]

  - {name: the server's own settings rejected, category: misconfigured, weight: 98, text: [validation error for .. setting|configuration], examples: [2 validation errors for AppSettings]}

  - name: program missing
    category: misconfigured
    weight: 80
    text:
      - program|executable|interpreter|binary .. <absent>|<missing>
      - -parent|child|target|source|root|start|end <program_name>|command (^) (executable|binary|command|cli|distribution) (<quoted>|<path>) <absent>|not_available
      - <program_name>|command (executable|binary|command|cli) (<quoted>|<path>) <missing> $|from|on|in
      - <cannot> find|locate|run|execute|determine <program_name>|executable|binary|installation -with|by|id|script
      - <cannot> spawn|launch $|<program_name>|<program>|<quoted>|<path>|process|server|mcp|browser|child|stdio
      - <cannot> start .. stdio|command|process
      - spawn|spawning|fork_exec|exec|execvp ... enoent|eacces|einval|no_such_file|permission_denied
      - spawn <program_name>
      - enoent ... spawn
      - trying to start process
      - <absent>|cannot_find ... spawning
      - env|sh|bash|zsh ^ ... ^ not_found|no_such_file
      - <program_name> ^ cannot open file
      - not found in|on path $
      - not recognized as internal|name
      - exit|exited .. code|status 127|126
      - bad interpreter
      - not valid win32 application
      - <cannot> find utility
      - exec format error
      - connect enoent
      - no .. runtime|interpreter|jdk|compiler present|found|available
      - pull access denied
      - <cannot> pull .. image
      - no matching manifest
    examples: ["sh: 1: ffmpeg: command not found", spawn uvx ENOENT, Chrome executable does not exist]

  - name: module missing
    category: misconfigured
    weight: 80
    text:
      - no module named
      - <cannot> find|load|import|resolve|locate module|library|driver|shared_object|shared_library|assembly|native
      - module|driver|dll (<quoted>|<name>|<path>) <absent>
      - cannot find package
      - no such module
      - not in (npm) registry
      - <cannot> load file or assembly
      - library|shared_object|shared_library|linker|compiler (<quoted>|<name>|<path>) <absent> $
      - no suitable driver
      - cannot import name
      - import error
      - not provide export
      - not exported
      - package subpath
      - not (properly) installed
      - must|need_to install
      - pip|npm|playwright|brew|apt install
      - <missing>|resolving .. dependency
      - cannot open shared object
      - loading shared library|libraries
      - library not loaded
      - undefined symbol
      - dlopen|dyld
      - no default driver
      - <cannot> find|locate|load .. binding
      - externally managed environment
      - no solution found when resolving
      - <cannot> load .. package
    code: [ERR_DLOPEN_FAILED, ERR_PACKAGE_PATH_NOT_EXPORTED, UnsatisfiedLinkError, NoClassDefFoundError, ClassNotFoundException]
    examples: ["No module named 'lxml'", Pandoc is not installed]

  - name: runtime too old
    category: misconfigured
    weight: 80
    text:
      - <needs> node|python|java .. version|<number>
      - node|python|java|runtime|sdk|jdk .. <required> $
      - <unsupported> engine|platform|architecture|node|python|runtime
      - version ... not found (^) required by
      - glibc|glibcxx
      - compiled against different
      - import statement outside
      - dynamic require
      - unknown file extension
      - fetch|require|crypto|readable_stream|transform_stream|blob not defined
      - incompatible|wrong architecture|elf
      - driver .. only support .. version
      - client|cli|sdk|plugin|extension|driver (version) (<number>) too_old|outdated
    code: [ERR_REQUIRE_ESM, UnsupportedClassVersionError]
    examples: [Python 3.12 or newer is required, "ReferenceError: fetch is not defined"]

  - name: host name unknown
    category: misconfigured
    weight: 78
    text:
      - no such host
      - <cannot> resolve|lookup (remote) host|hostname|address|dns
      - name|host|hostname|dns .. not_resolved|cannot_resolved|resolution_failed|resolution_error|lookup_failed
      - unknown|unresolved host|hostname|address
      - host|hostname not found
      - name or service not known
      - nodename nor servname
      - no address associated
      - getaddrinfo failed
      - dns error
    code: [ENOTFOUND, NXDOMAIN, EAI_NONAME, gaierror]
    unless: [temporary failure, eai again]
    examples: [getaddrinfo ENOTFOUND api.internal.example, "dial tcp: lookup db.example: no such host"]

  - name: certificate or TLS set-up
    category: misconfigured
    weight: 80
    text:
      - certificate|cert ~ verify|verification|<expired>|<invalid>|untrusted|not_trusted|self_signed|mismatch|issuer|not_match|validation|unknown
      - x509|pkix
      - <cannot> verify leaf
      - ssl|tls (^) connection|handshake|unsafe .. <failed>|not_established|cannot|renegotiation
      - ssl|tls .. not_supported|<required>|wrong|protocol_version|not_enabled
      - ssl error
      - wrong version number
      - http response to https
      - plain http request
      - not look like tls
      - url must use https
      - must use|utilize https|tls|ssl
      - insecure transport|connection .. <denied>
      - host key verification
      - not support authentication protocol
      - not support ssl|tls
      - https client .. http response
    code: [EPROTO, ERR_SSL_PROTOCOL_ERROR, SSLHandshakeException]
    unless: [<timeout>, eof, connection reset|closed, bad record mac]
    examples: [The certificate is self-signed, "x509: certificate signed by unknown authority"]

  - name: a page where the API should be
    category: misconfigured
    weight: 74
    text:
      - unexpected|invalid token|character <markup>
      - unexpected token in json at position 0
      - unexpected|<unsupported>|invalid|<unknown> content_type (^) <markup>|text_html
      - content_type expected
      - expected|expecting json ... html|<markup>
      - received|got|returned html|text_html|<markup>
      - html instead
    unless: [<status_line>]
    examples: ["Unexpected token '<', \"<html> <h\"... is not valid JSON", Expected JSON but got HTML]

  - {name: a page with no error status, category: misconfigured, weight: 50, when: [html, no_status], examples: [{response: "<!doctype html><title>Shop</title>"}]}
  - {name: a page for a 404, category: misconfigured, weight: 72, when: [html, transport_status], status: [404, 405], examples: [{response: "<html><h1>Not Found</h1></html>"}]}

  - name: no such route
    category: misconfigured
    weight: 72
    text:
      - route|endpoint (<path>|<quoted>) <absent>
      - no route .. match|matched
      - <unknown>|wrong|incorrect|canonical route|endpoint
      - endpoint|url|server|api .. moved|deprecated|retired|sunset|decommissioned
      - api|endpoint removed|discontinued|shut_down
      - ^ cannot post|get|put <path> $
      - too many redirect
      - unsupported protocol scheme
      - missing <quoted>|<url> or <quoted>|<url> protocol
      - no scheme_supplied|connection_adapter
      - must addressed .. endpoint
    code: [PermanentRedirect]
    examples: [Cannot POST /api/mcp, No route matched with those values]

  - name: OAuth client or origin refused
    category: misconfigured
    weight: 80
    text:
      - redirect_uri|redirect_url|callback_url ~ mismatch|<invalid>|<unknown>|not_match|not_registered|unregistered|not_allowed
      - client_id|client .. not_registered
      - application .. not found in directory|tenant
      - dynamic client registration
      - client registration .. <failed>|<unsupported>
      - auth|authorization|oauth server .. not_support|incompatible
      - no authorization support
      - grant_type ~ <unsupported>
      - <cannot> discover|fetch|load|retrieve .. authorization_server|oauth|protected_resource .. metadata
      - oauth|protected_resource .. metadata|discovery .. <failed>|<absent>
      - issuer|protected_resource ~ mismatch|not_match
      - invalid oauth error response
      - <invalid>|untrusted|disallowed|forbidden host|origin header|$
      - origin|host_header .. not_allowed|not_permitted|rejected|not_trusted|not_match
      - cors
      - authorization_server metadata .. <down>|<missing>|<absent>
      - invalid request origin
      - client_id metadata
      - only .. redirect_uri|redirect_url
    code: [AADSTS700016, AADSTS50011, AADSTS90002, AADSTS50194, AADSTS500011]
    examples: [redirect_uri_mismatch, Invalid Origin header]

  - name: host cannot serve
    category: misconfigured
    weight: 76
    text: ["port|address (<number>) (already) in use", read only file system, no display, missing x server, dubious ownership, running as root, unable to open database file]
    code: [EADDRINUSE, EROFS]
    examples: ["listen EADDRINUSE: address already in use :::3000"]

  # Before a session exists the caller has named nothing, so what is missing or wrong is part of the set-up.
  - name: nothing there to initialize
    category: misconfigured
    weight: 86
    method: [initialize, server/discover]
    text: [-method not found $, no such file, session terminated, permission denied ^ <quoted>|<path>]
    code: [ENOENT, EACCES]
    unless: [method ~ not_found, session not found, <credential>]
    examples: [Not Found, "No such file: srv"]

  - {name: 404 to initialize, category: misconfigured, weight: 74, method: initialize, status: 404, examples: ""}

  - name: something missing at start-up
    category: misconfigured
    weight: 70
    text: [<absent>, no such file, <cannot> find, permission denied]
    code: [ENOENT, EACCES]
    with: &starting
      - <cannot> start|boot $
      - <cannot> start|boot|initialize|connect_to|create .. server|client|transport
      - during|at|on (server) startup|start_up
      - while starting|launching
      - startup|start_up|initialization|server_launch <failed>
      - error initializing|starting|activating .. server|client
    unless: [session|method|tool ~ not_found]
    examples: ["The server failed to start: data directory not found"]

  - name: something wrong at start-up
    category: misconfigured
    weight: 53
    text: [<invalid>|<missing>|<required>|<unsupported>|<unknown> -error|character|json|message]
    with: *starting
    when: no_status
    examples: ["Could not start the MCP server: a region is required"]

  - {name: a package manager failed, category: misconfigured, weight: 45, text: [npm error|err], examples: [npm error code ETARGET]}
  - name: a setting missing at start-up
    category: misconfigured
    weight: 69
    text: [<missing> (required) field|argument|option|parameter]
    with: [server <cannot> start, <cannot> start .. server]
    when: no_status
    examples: ["The server failed to start: missing field `token`"]
  - name: a word for set-up
    category: misconfigured
    weight: 29
    text: [configured|configure|environment_variable|installed|installation|install|base_url|deprecated]
    examples: [See whether it is installed]

  - {name: 404 to the event stream, category: misconfigured, weight: 68, status: 404, with: [sse error], examples: ["SSE error: status 404"]}

  - name: what the server printed as it died
    category: misconfigured
    weight: 68
    text:
      - stderr ... no_such_file|enoent|eacces|permission_denied
      - no_such_file|file_not_found_error
    with: [<connection> .. <ended>, process|server exited]
    examples: ["Connection closed. stderr: no such file or directory"]

  - name: told to mend a variable
    category: misconfigured
    weight: 64
    text:
      - <absent>|not_directory|not_accessible
    with: [check|verify|correct|fix|update <variable>]
    when: no_status
    examples: ["The vault does not exist. Check NOTES_VAULT_PATH."]

  - name: no MCP endpoint at that address
    category: misconfigured
    weight: 72
    status: 404
    text: [<cannot>|error connect|reconnect|connecting]
    when: client_side
    unless: [session]
    examples: ["Failed to connect to notes: HTTP 404"]

  - name: a validator's report on the configuration
    category: misconfigured
    weight: 90
    text: [^ <invalid> (server) configuration $, ^ configuration (validation) <failed> $]
    when: field_errors
    examples: ['Invalid configuration: [{"path": ["port"], "code": "invalid_type", "message": "Required"}]']
