# English, and the ideas that rules are built from. Other languages add their
# wordings to the same ideas, so most rules need no translation.

fillers: [the, a, an, is, are, was, were, be, been, has, have, had, do, does, did, will, would, you, your, we, our, i, my,
  this, these, its, their, currently, "'s", "'ve", "'re", "'ll", "'m", "'d", don, doesn, didn, isn, aren, wasn, weren, hasn, haven, won]
spellings: {"'t": not, cant: cannot, couldnt: cannot, could: can, couldn: can, dont: not, doesnt: not, isnt: not,
  canceled: cancelled, unauthorised: unauthorized, authorised: authorized, authorisation: authorization, unrecognised: unrecognized,
  recognised: recognized, licence: license, organisation: organization, initialised: initialized, param: parameter, arg: argument,
  properties: property, policies: policy, queries: query, entries: entry, capabilities: capability, directories: directory,
  dependencies: dependency, matches: match, max: maximum, min: minimum, ratelimit: rate limit, ratelimited: rate limited,
  apikey: api key, notfound: not found, timedout: timed out, signin: sign in, login: log in, env: environment, config: configuration}
pairs: {can not: cannot}
reporting: [error, exception, message, msg, reason, detail, description, desc, code, status, cause, response, body, returned, said,
  failed, stderr, sqlstate, errno, fault, err]
advising: [please, check, ensure, make, verify, try, if, see, consider, visit, tip, hint, suggestion, possible, possibly, may, might,
  either, contact, troubleshooting, learn, refer, note, common, alternatively, otherwise, usually, typically, use]

units:
  1ms: [ms, msec, millis, millisecond, milliseconds]
  1s: [s, sec, secs, second, seconds]
  1m: [m, min, mins, minute, minutes]
  1h: [h, hr, hrs, hour, hours]
  24h: [d, day, days]

statuses:
  - <status_word> (^) <status> -<counted>
  - ^ <status> <reason_phrase>
  - -<record> <status_line>
  - <status> error|status|response|client_error|server_error|http|from
  - <status_line_reversed>
  - failed_to|unable_to|error_fetching|error_calling .. ^ <status> $
  - -<record>|found ^ <status> ^ <status_subject>
  - ^ <status> <status_subject>
  - ^ <status> message|reason
  - status|code of <status> -<counted>
  - non_2xx|non_200|non_ok ^ <status>
  - get|post|put|patch|delete <url> ^ <status>
  - -<record> <status> ^ <reason_phrase>
waits:
  - <retry> (^) <number> <time_unit> -<exceeded>|elapsed|<timeout>|<too_big>|<invalid>|out
  - <retry> (request|call|it|later|again|operation) <in> (about|approximately|around|at_least) <number>
  - wait|back_off|pause (for|another) (about|approximately|around|at_least) <number> <time_unit> $|before|and|then|to|or
  - send|submit|repeat|call|resend .. again after|in <number> <time_unit>
  - retry_after (^) <number>
  - retry_after ... <number> <month> <number> <number> gmt
  - try after|in <number>
  - limit|quota|allowance|window|cap|it <lifts> in|after|at (about|approximately|around) <number>
implied_waits:
  - <retry>|retrying|backoff|retry_delay|cooldown|<lifts>|availability (^) <number> <time_unit>
  - <retry>|retrying|backoff|retry_delay|cooldown|<lifts>|availability .. <in> (about|approximately|around|at_least) <number>
  - wait|blocked|banned|locked|throttled|limited|cooldown .. for|another|within <number> <time_unit>
  - available|next_request .. in|after|at|once <number> <time_unit>
  - available again|in|after|at (in|after|at) <number>
  - can|may .. after|in <number> <time_unit>
  - wait|cooldown|delay|remaining_period of <number> <time_unit>
attempts:
  - permission|allowed|authorized|permitted to get|list|view|see|read|change|edit|set|update|manage|create|delete|configure
  - failed_to|unable_to get|list|fetch|check|set|update|retrieve|resolve|create|delete|read|load|configure|search|query
  - error getting|listing|fetching|checking|setting|updating|retrieving|resolving|creating|deleting|reading|loading|searching|querying
demands:
  - limit (^) <number> ... requested (^) <number>

ideas:
  # Words that name no cause, however many of them there are.
  vacuous: [^, <quoted>, <name>, <id>, <number>, error, failed, failure, tool, call, calling, execution, execute, executing, invoking, invocation,
    returned, result, occurred, unknown, mcp, request, true, exception, while, during, with, to, in,
    unexpected, something went wrong]
  status_word: [http, status, status code, statuscode, code, error, returned, returning, answered, answered with, replied with, gave, responded, responded with, replied, failed with,
    failed, got, received, response, rejected with, api, http error]
  status_subject: [request, rate, quota, resource, invalid, insufficient, missing, no, page, model, too, exceeded, access, permission, server,
    upstream, prompt, key, api, credit, user, provider, incorrect, authentication, validation, failed, unable]
  reason_phrase: [bad request, unauthorized, payment required, forbidden, not found, method not allowed, not acceptable, request timeout, conflict, gone,
    precondition failed, payload too large, content too large, request entity too large, request too large, unsupported media type, unprocessable, locked,
    too many requests, internal server error, internal error, not implemented, bad gateway, service unavailable, service temporarily unavailable,
    gateway timeout, gateway time out, overloaded, moved permanently, temporary redirect, permanent redirect, misdirected request]
  status_line: [400 bad request, 401 unauthorized, 402 payment required, 403 forbidden, 404 not found, 405 method, 406 not acceptable, 408 request timeout,
    409 conflict, 410 gone, 412 precondition, 413 payload, 413 request, 413 content, 415 unsupported, 422 unprocessable, 423 locked, 429 too many, 500 internal,
    501 not implemented, 502 bad gateway, 503 service, 504 gateway, 529 overloaded, 301 moved, 302 found, 307 temporary, 308 permanent]
  status_line_reversed: [bad request 400, unauthorized 401, payment required 402, forbidden 403, not found 404, conflict 409, too large 413, too many requests 429,
    rate limit 429, rate limited 429, limit exceeded 429, bad gateway 502, unavailable 503, timeout 504, session terminated 404, session expired 404]
  counted: [<time_unit>, <size_unit>, item, row, record, result, file, request, error, credit, line, of]
  size_unit: [tb, line, byte, kb, mb, gb, kib, mib, gib, kilobyte, megabyte, gigabyte, token, character, char, pixel, px, word]
  month: [jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec]
  retry: [retry, try again, wait, back off, come back]
  lifts: [reset, resume, replenished, replenishe, refill, refilled, renewed, renew, lift, lifted, refreshe, reopen]
  in: [in, after, at, until]

  absent: [cannot found, cannot located, not found, not exist, no longer exist, nonexistent, non existent, inexistent, not located,
    non existing, cannot find any, not resolve to, not existing, nonexisting]
  cannot: [cannot, unable to, failed to, fail to, not able to, failure to, impossible to]
  missing: [not passed, not included in request, missing, not provided, not supplied, not specified, not given, not present, not sent, absent, omitted]
  unset: [not set, not configured, unset, not defined, undefined, unconfigured, not set up, not setup]
  required: [required, mandatory, needed, must provided, must specified, must supplied, must set]
  needs: [require, need, needed, required, must]
  invalid: [no longer accepted, invalid, not valid, incorrect, wrong, bad, malformed, illegal, badly formed, improperly formatted, not correct, no valid, no longer valid,
    ill formed, incorrectly formatted]
  expired: [expired, revoked, invalidated, lapsed]
  unknown: [unknown, unrecognized, not recognized, no such, not known]
  unsupported: [unsupported, not supported, not support, no longer supported]
  exceeded: [exceeded, exceed, exceeding, reached, hit, over, surpassed, breached, above, beyond, maxed out]
  spent: [exhausted, depleted, used up, used all, spent, consumed, run out, ran out, out of, drained]
  lacking: [insufficient, not enough, too low, not sufficient, inadequate, lack, lacking]
  denied: [denied, forbidden, not allowed, not permitted, prohibited, disallowed, refused, rejected]
  blocked: [blocked, blocking, flagged, filtered, banned, blacklisted, blocklisted, denylisted, intercepted]
  disabled: [disabled, deactivated, suspended, inactive, not active, not enabled, not activated, turned off]
  too_big: [too large, too big, too long, oversized, oversize, too heavy]
  too_many: [too many, excessive]
  already: [already]
  ended: [closed, terminated, ended, lost, dropped, reset, broken, aborted, interrupted, disconnected, severed, killed, disposed, torn down, hung up]
  down: [cannot reached, unavailable, not available, unreachable, not reachable, down, offline, not running, not ready, unhealthy, not accessible]
  failed: [errored, failed, failure, fail, error, unsuccessful, problem]
  timeout: [timeout, timed out, time out, timing out]
  cancelled: [cancelled, cancellation]

  credential: [oauth code, authorization code, auth code, code verifier, client key, secret id, app id, app token, auth credential, login detail, otp, verification code, passcode, api key, api token, token, jwt, bearer, credential, password, passphrase, secret key, access key, access key id, client secret, app secret, api secret,
    subscription key, auth key, app key, application key, license key, private key, account key, authorization header, auth header, authentication header, pat, client id,
    consumer key, auth cookie, session cookie]
  authentication: [authentication, auth, authn, authorization, log in, sign in, logon, oauth, oauth2, sso, sasl, mfa, 2fa, two factor]
  permission: [permission, privilege, right, access right, role, acl, entitlement, clearance]
  money: [credit, balance, fund, budget, wallet, money, prepaid, coin, spend, spending, buying power]
  payment: [payment, billing, invoice, card, charge, bill]
  plan: [plan, tier, subscription, license, edition, add on, addon, package, sku, membership]
  paid: [paid, premium, pro, enterprise, business, plus, higher, professional, ultimate, commercial]
  limit: [limit, quota, allowance, cap, maximum, threshold, allocation, ceiling]
  quota: [quota, allowance, usage limit, usage cap]
  short_window: [req s, req sec, request s, request sec, current minute, req minimum, requests minimum, per second, per minute, per sec, per minimum, rpm, tpm, rps, qps, qpm, tps, itpm, otpm, secondly, burst]
  long_window: [hourly, daily, weekly, monthly, yearly, annual, per hour, per day, per week, per month, per year, today, tomorrow, midnight,
    month, week, day, hour, rpd, tpd, billing cycle, billing period, current period]
  requests: [request, call, attempt, query, connection, operation, message, hit, tries, session, job, run, task, generation]
  argument: [argument, parameter, field, input, property, value, option, attribute, filter, key, payload, body, format, type, flag, operator, enum, variable]
  record: [snapshot, template, workflow, board, card, list, label, comment, post, video, image, account, member, group, calendar, asset, component, class, location, city, package, version, tag, release, deployment, secret, chat, thread, topic, queue, lead, deal, record, resource, file, directory, folder, path, page, item, object, entity, entry, document, user, project, repository, repo, branch, table, column,
    database, collection, index, bucket, channel, issue, ticket, order, invoice, customer, element, node, model, id, task, job, message, team, workspace, row,
    sheet, note, event, contact, product, dataset, pod, namespace, container, tab, window, ref, revision, commit, symbol, relation, schema, view, selector, key]
  content: [chunk, string, frame, header, url, array, list, transcript, screenshot, snapshot, pdf, sql, statement, history, request, response, payload, body, content, file, message, input, output, result, prompt, text, document, image, upload, attachment, data, context,
    entity, batch, query, object, video, audio, conversation, diff, size, length, page]
  service: [addon, plugin, extension, connector, integration, gateway, service, server, backend, upstream, api, endpoint, host, provider, gateway, database, cluster, daemon, system, network, site, engine, proxy, instance,
    model, origin, broker, node, application, app, bridge, runtime]
  upstream: [upstream, downstream, backend, provider, third party, external, origin, remote, dependency, dependent service, vendor, partner, carrier]
  connection: [connection, socket, stream, transport, pipe, channel, websocket, stdio, stdin, stdout, tunnel, conn]
  state: [fulfilled, released, executed, redeemed, retired, rejected, archived, closed, merged, completed, finished, cancelled, finalized, published, paid, refunded, captured, voided, shipped, submitted, approved, resolved, ended,
    stopped, paused, frozen, terminated, settled, confirmed, processed, sent, signed, draft, trashed, deleted, expired, inactive, disabled, suspended, sealed, accepted, delivered]
  policy: [setting, permission rule, policy, guardrail, rule, firewall, waf, filter, moderation, safety, administrator, admin, hook, sandbox, dlp, governance, compliance, security, classifier, guard]
  allow_list: [allowlist, allow list, whitelist, white list, allowlisted, whitelisted, allow listed]
  deny_list: [denylist, deny list, blocklist, block list, blacklist]
  setting: [environment variable, environment var, configuration, setting, base url, connection string, dsn]
  program_name: [git, npx, npm, node, uv, uvx, python, python3, pip, java, docker, kubectl, helm, ffmpeg, pandoc, chrome, chromium, adb, xcodebuild, bun, deno, dotnet,
    terraform, gh, az, gcloud, rg, ripgrep, tesseract, libreoffice, cargo, powershell, bash, osascript, cli, sdk, jdk]
  program: [module, executable, binary, command, package, library, program, interpreter, driver, dependency, shared object, dll, assembly]
  certificate: [certificate, cert, x509, ssl, tls, pkix, ca bundle]
