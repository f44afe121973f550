rules:
  - name: out of money
    category: payment_required
    weight: 78
    text:
      - <lacking>|<spent>|no_remaining|no_more|low|zero|negative .. <money>
      - <money> .. <lacking>|<spent>|empty|negative|zero|low|expired
      - <money> ~ exceeded|exceed|reached|hit
      - no (api|available|active) credit|balance|fund
      - <needs>|can_only_afford .. more_credit|credit
      - -to|cannot add|buy|purchase|recharge|reload .. credit|fund|balance
      - top_up|topup|recharge
      - can only afford
      - ^ 0 credit
      - <lacking> amount|point|unit|api_token
      - account .. run_out|ran_out
      - <money> .. remaining (^) 0
      - purchase|buy more|additional
      - remain|remaining|need quota (^) <number>
      - billing (hard) limit
      - <money> <required> for|to
      - key limit exceeded
      - rent|purchase|buy .. to use|run|access|continue
      - please purchase|buy|recharge
      - usage hard limit
      - over budget
    code: [insufficient_quota]
    unless: [retry|time|token|error|thinking|context|latency|<time_unit>|step|turn|complexity|request|call budget, load balance, credit card number, token count,
      <short_window>]
    examples:
      - Your balance is too low for this request
      - You have run out of credits
      - The team's spending limit has been reached
      - Budget has been exceeded for this key

  - name: bill not paid
    category: payment_required
    weight: 76
    text:
      - payment|card|charge .. declined|refused|overdue|past_due
      - payment|billing method|verification|settlement failed|failure|issue|problem|error|rejected
      - past_due|overdue|unpaid|arrear|arrearage|delinquent|non_payment|nonpayment|outstanding_balance|outstanding_invoice
      - billing .. <disabled>|<unset>|<required>|closed|enabled
      - enable|set_up|activate|<needs> billing
      - add|no|<needs>|update|<missing> (valid) payment_method|payment_detail|billing_detail|credit_card|billing_account|billing_information
      - subscription|trial|plan|license .. expired|lapsed|ended|inactive|cancelled|suspended|not_active
      - suspended|paused|disabled|blocked|on_hold ~ billing|payment
      - account .. <disabled> ... billing|payment
      - good standing
      - renew .. subscription|plan|license
      - no active subscription
      - expired card|subscription|trial
      - <invalid> payment instrument|method
      - transaction declined
      - declined by .. processor|issuer|bank
    unless: [already cancelled, cannot update|modify|change .. subscription]
    code: [deactivated_workspace, billing_not_active]
    examples: [Your card was declined, The account is past due, Your free trial has ended, Billing is not enabled for this project]

  # A quota that is tied to billing and names no window does not come back by itself.
  - name: quota tied to billing
    category: payment_required
    weight: 78
    text: ["<quota> ~ <exceeded>|<spent>"]
    with: [billing|payment|purchase|<money>]
    unless: [<long_window>, <short_window>, reset]
    when: not wait
    examples: [{http_status: 429, error: "Quota exceeded. Review your billing settings."}]

  # A heading, which yields to the cause that follows.
  - {name: payment failed, category: payment_required, weight: 67, text: [payment|billing failed|failure|issue|problem|error|rejected], examples: [The last payment failed]}

  - name: payment required
    category: payment_required
    weight: 60
    text: [payment <required>, <needs> payment]
    examples: [Payment Required]

  # Under a 402, only a limit that names its window is one that resets.
  - {name: limit under a 402, category: payment_required, weight: 74, status: 402, text: [<limit>], unless: [<long_window>], examples: [Quota exceeded]}
