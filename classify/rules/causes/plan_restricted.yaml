ideas:
  # What an account holds, and keeps holding until it deletes one.
  holding: [seat, project, member, user, workspace, site, board, app, webhook, agent, domain, integration, license, collaborator, repository, repositorie, team,
    contact, device, storage, disk, disk space, storage space, mailbox, database, environment, subscriber, automation, dashboard, channel, monitor]
  licensed: [plan, tier, subscription, license, edition, add on, addon]
  excluded: [not available, unavailable, not included, <unsupported>, not enabled, not allowed, not permitted, disabled, not part, not offered, no access, not access]
rules:
  - name: not in the plan
    category: plan_restricted
    weight: 76
    text:
      - <excluded> .. on|in|for|with|under|of|by|to .. <licensed>|trial|free
      - <licensed>|trial|sku .. not include|support|allow|cover|permit|access|offer|provide|grant|entitle|eligible|assigned
      - limited|restricted by .. <licensed>
      - plan|tier restricted|restriction|insufficient
      - free|trial|basic|starter (plan|tier) account|user|plan|tier|key .. cannot|not_allowed|not_eligible|only
      - <lacking>|no|<missing>|<invalid> (valid|active) license|plan|tier|entitlement|add_on|addon
      - not|no .. license $|for|to|assigned
      - license .. non_compliant
      - not licensed|subscribed|entitled
      - account|organization|workspace|portal|team not|no access .. feature
      - api|feature disabled|not_enabled for org|organization|edition
      - <unsupported> .. with|for|on .. free|personal|consumer account
      - on|in|with|under .. <licensed> .. not_available|unavailable|not_included
      - <licensed> .. endpoint|feature disabled
    unless: [<short_window>, rate limit, <money> ~ <lacking>|<spent>, plan mode]
    code: [function_access_restricted]
    examples: [Audit logs are not available on the Starter plan, Your tier does not cover exports]

  - name: needs a better plan
    category: plan_restricted
    weight: 76
    text:
      - <needs>|only_available|available_only .. <licensed>|seat
      - <needs>|only|exclusive|exclusively|limited_to|restricted_to|reserved_for .. <paid> .. <plan>|account|user|customer|feature|member|version|workspace|organization
      - <needs>|only_available|available_only (for|on|in|to|with) premium|enterprise|pro
      - only .. paid|paying|subscriber|premium|enterprise
      - <licensed>|upgrade|premium|seat|entitlement .. <required>
      - <paid> feature|endpoint|only
      - pro|premium|enterprise <required>
      - <paid> <plan> .. only|above|higher
      - higher|different access_level
      - upgrade .. to access|use|unlock|enable
      - only .. billed|paying user|account|customer
      - available|accessible|supported only .. <paid>|<licensed>
      - available for|to|on|in|with (<paid>) <paid>|<licensed> only
      - <paid> .. or higher|above .. <required>
      - feature|action|endpoint <needs> upgrade
    unless: [<short_window>, rate limit, <money> ~ <lacking>|<spent>, subscription|plan id|key|name|parameter, owner of]
    examples: [This endpoint requires an Enterprise subscription, Upgrade to Team to unlock exports]

  - name: the plan's cap on things
    category: plan_restricted
    weight: 62
    text: ["<limit> .. seat|project|member|user|workspace|site|board|app|key|webhook|agent|domain|integration", "seat|project|member|user|workspace|plan <limit>", "plan allow|limited", <limit> .. number of]
    with: [plan|tier|upgrade|subscription|free]
    unless: [<long_window>, <short_window>, rate limit, <money>, usage limit]
    examples: [You have reached the maximum number of projects for your plan]

  - name: plan named in a refusal
    category: plan_restricted
    weight: 64
    status: 403
    text: [plan|tier|upgrade|subscription|premium|license|add_on|addon|feature]
    unless: [<exceeded>|<spent>|<expired>]
    examples: [Ask about a bigger plan]

  # Permission is the wrong word where paying is the remedy.
  - name: a refusal that an upgrade lifts
    category: plan_restricted
    weight: 74
    text: [<permission>|access ~ denied|not|no]
    with: [upgrade .. <plan>|<paid>|account, <paid>|subscriber user|member|account|customer only]
    unless: [<exceeded>|<spent>|<expired>, scope, role]
    examples: [You do not have access to exports. Upgrade your account.]
  - {name: a feature under a 402, category: plan_restricted, weight: 74, status: 402, text: [feature, not|no access to], unless: [<money>|<payment>], examples: [You have no access to exports]}
  - name: add-on stated
    category: plan_restricted
    weight: 84
    when: addon_named
    examples: [{response: {error: Forbidden, requiredAddon: exports}}]

  - name: a pitch
    category: plan_restricted
    weight: 42
    text: [upgrade .. <plan>|<paid>|account, subscribe to, must enabled for, feature .. not_available|not_enabled|unavailable|disabled]
    examples: [Please upgrade your plan]

  # A cap on things, unlike one on calls, does not reset.
  - name: a cap that never resets
    category: plan_restricted
    weight: 79
    text:
      - seat|storage|disk|mailbox|member|license|collaborator|contact|device (space) <limit> ~ <exceeded>|<spent>|full
      - seat|storage|project|member|workspace|site|board|collaborator limit|cap ~ <exceeded>
      - <exceeded> (maximum) <limit> (number) of (<number>) (active|free|private) <holding>
      - maximum (number) of (<number>) (active|free|private) <holding> .. <exceeded>
      - <spent>|no|no_more|all (of) (<number>) (available|free) seat|license_seat
      - <spent>|<lacking> (of) (<number>) storage
      - all <number> <holding> used|taken|assigned|in_use
      - <number> of <number> <holding> used|taken|assigned|in_use
      - already (maximum) (of) <number> <holding>
      - <plan>|account|can|may .. at_most|up_to|only|limited_to|maximum_of <number> <holding>
      - storage|mailbox full
      - <limit>|maximum .. <number> <holding>|index|indexe|table|key .. <plan>
      - maximum number of api_key|access_key .. <exceeded>
      - delete|remove|archive .. to add|create|make another|more|new|room
    when: [not wait, not reset]
    unless: [<long_window>, <short_window>, <rate_limit>, concurrent|simultaneous|connection, per request|call|query|batch|page, reset|renew, no space left]
    examples: [Member limit reached, The team has used up its 10 seats, Your mailbox is full]
