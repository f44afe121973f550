rules:
  - name: not in the plan
    category: plan_restricted
    weight: 76
    text:
      - seat|licence|entitlement <required>
      - <needs> .. seat|access_level
      - higher|different access_level
      - limited|restricted by .. plan|tier|license|subscription
      - free|trial|basic|starter (plan|tier) account|user|plan|tier|key .. cannot|not_allowed|not_eligible|only
      - not|no .. license $|for|to|assigned
      - license .. non_compliant|not_cover|not_assigned
      - only .. paid|paying|subscriber|premium|enterprise
      - <paid> <plan> .. only|<required>
      - <paid> <plan> or above|higher|later
      - not available .. free|trial
      - upgrade <required>|needed
      - account|organization|workspace|portal|team not|no access .. feature
      - api|feature disabled|not_enabled for org|organization|edition
      - not_available|unavailable|not_included|<unsupported>|not_enabled|not_allowed|not_permitted|disabled|not_part|not_offered|no_access|not_access .. on|in|for|with|under|of|by .. plan|tier|subscription|license|edition|trial|free_account|free_user
      - plan|tier|subscription|license|edition|trial|sku .. not include|support|allow|cover|permit|access|offer|provide|grant|entitle|eligible
      - <needs>|only|exclusive|exclusively|limited_to|restricted_to|reserved_for .. <paid> .. <plan>|account|user|customer|subscriber|feature|member|version|workspace|organization
      - <needs>|only_available|available_only .. plan|tier|subscription|license|add_on|addon|edition
      - <needs>|only_available|available_only (for|on|in|to|with) premium|enterprise|pro
      - plan|tier|subscription|license|add_on|addon|upgrade|premium .. <required>
      - <paid> feature|endpoint|only
      - plan|tier restricted|restriction|insufficient
      - <lacking>|no|<missing>|<invalid> (valid|active) license|plan|tier|entitlement|add_on|addon
      - not licensed|subscribed|entitled
      - upgrade .. to access|use|unlock|enable
    unless: [<short_window>, rate limit, <money> ~ <lacking>|<spent>]
    examples:
      - Audit logs are not available on the Starter plan
      - This endpoint requires an Enterprise subscription
      - Upgrade to Team to unlock exports

  - name: the plan's cap on things
    category: plan_restricted
    weight: 62
    text: ["<limit> .. seat|project|member|user|workspace|site|board|app|key|webhook|agent|domain|integration", "seat|project|member|user|workspace|plan <limit>", "plan allow|limited"]
    with: [plan|tier|upgrade|subscription]
    unless: [<long_window>, <short_window>, rate limit, <money>, usage]
    examples: [You have reached the maximum number of projects for your plan]

  - name: plan named in a refusal
    category: plan_restricted
    weight: 64
    status: 403
    text: [plan|tier|upgrade|subscription|premium|license|add_on|addon|feature]
    unless: [<exceeded>|<spent>|<expired>]
    examples: [Ask about a bigger plan]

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
