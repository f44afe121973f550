ideas:
  change: [modify, modified, edit, edited, update, updated, change, changed, delete, deleted, cancel, cancelled, merge, merged, refund, refunded, capture, captured, add,
    post, send, sent, start, started, stop, stopped, remove, removed, close, closed, reopen, reopened, approve, approved, publish, published, resume, resumed, void,
    voided, transition, move, comment, write, submit, complete, confirm, perform, execute, run, pay, restore, assign, retry, pause, paused, reply]
  step: [call, run, use, open, create, select, start, load, navigate, initialize, activate, enable, complete, verify, connect, read, take, capture, index, build, save, join]
  prepared: [open, opened, selected, loaded, active, activated, started, indexed, initialized, synced, built, saved, attached, created, launched]
rules:
  - name: its state rules it out
    category: invalid_state
    weight: 66
    text:
      - can only used|run|called in .. mode
      - <invalid>|incompatible|current|terminal|final (<record>|<state>) state -parameter|code|abbreviation|exception
      - <invalid>|current|incompatible (<record>) status -code|value|filter|parameter|line
      - <invalid>|<denied>|no ~ transition
      - not|must|only .. in .. state|status -code
      - cannot|not_allowed|not_available|not_possible|<unsupported> .. in|during|while .. mode|state
      - because it .. status|state|<state>
      - <already> <state>|started|running|active|verified|enabled|attached|open
      - cannot|unable_to|not_allowed_to <change> .. <state>
      - <state> .. cannot <change>
      - only <state>|open|pending|active|running .. can
      - can only <change> .. when|while|if|after|once|before|<state>
      - only available|allowed|possible|valid when|while|if|after|during|once
      - can no longer <change>
      - only .. within .. <time_unit> of|after
      - no longer editable|open|modified|cancelled|pending
      - not mergeable|editable|cancellable|cancelable|refundable|eligible
      - current transaction aborted
      - cannot|unable_to close|delete|remove|archive|leave .. last|only|default|primary
      - previously <state>
      - while in recovery
      - transition (<quoted>) not_available|not_possible
      - since|because|as|while status|state <name>|<quoted>|<state>
      - only .. while|when .. status|state
      - transaction aborted ... ignored|skipped
    code: [FAILED_PRECONDITION, 25P02, is_archived]
    unless: [file already closed, <connection> ~ <state>, <invalid>|current|in status (^) <status>, client closed, one of, allowed|valid value|option, <cannot> connect]
    examples:
      - Cannot edit an archived board
      - This invoice has already been paid
      - The order is not in a shippable state
      - Only draft campaigns can be scheduled

  - name: something else is in the way
    category: invalid_state
    weight: 64
    text:
      - still in_use|referenced|attached|contain
      - dependent object|record|resource
      - uncommitted|unsaved|unstaged|unmerged|unresolved change|path|file|conflict
      - modal|dialog state|open|present|blocking
      - cannot|unable_to delete|remove ... used_by|in_use|referenced_by
      - directory|bucket|folder .. not empty
      - cannot|unable_to delete|remove ... because .. attached|child|children|dependent|contain
      - local change ... overwritten
      - intercept pointer event
    code: [ENOTEMPTY, DependencyViolation]
    examples: [The volume is still attached, You have unsaved changes]

  - name: a step was skipped
    category: invalid_state
    weight: 62
    text:
      - <step> .. first $
      - first <step>
      - must|need_to .. before|first
      - before using|calling|running|executing
      - no|nothing .. <prepared> $|in|yet|for
      - no active|open|current|selected -connection|subscription|session|request|plan|license|credit
      - no snapshot|selection
      - not <prepared>|read|published|verified|confirmed|completed|approved|finalized|deployed|submitted yet
      - not yet <prepared>|published|verified|confirmed|completed|approved
      - not git repository
      - repository empty
      - nothing to commit|undo|redo
      - stale snapshot
      - no <record>|editor|scene|workbook|presentation <prepared>
    unless: [<authentication>|authenticate|<credential>, <variable>, no|not connection|connected, install, <connection> <ended>]
    examples: [Open a workbook first, No document is open, The file has not been read yet]

  - name: it is in the wrong state
    category: invalid_state
    weight: 54
    text:
      - <record>|conversation|campaign|form|cart|checkout|agent|link|offer|instance|payment|transaction|period (<quoted>|<name>|<id>|<number>) archived|closed|merged|completed|finished|finalized|paused|frozen|stopped|inactive|not_active|not_published|expired|disabled|read_only|in_trash|not_open
      - <record> not visible|enabled|interactable|clickable|initialized
      - not paused|booted|started|stopped|attached|recording|playing|mounted|checked_out|joined|linked|unlocked|loaded|verified|indexed
      - container|pod|vm|job|process|debugger|simulator|emulator|sandbox .. not_running|stopped|paused
      - vault|wallet|sheet|layer|period|thread|issue|conversation locked
      - pending ~ deletion|removal|termination|approval|review|verification|activation
      - not in .. mode
      - in play|edit|preview|draft|recovery|debug mode
      - prerequisite|precondition .. not met|satisfied
      - context destroyed
      - outside .. window
      - out_of|insufficient stock|inventory
      - archived
      - outside (of) viewport
      - not clickable|interactable|focusable
      - waiting to start
      - precondition check failed
      - context incorrect
      - quote|offer|coupon|voucher|invitation|invite|reservation|auction|promotion|poll|survey|checkout expired|ended|closed
      - account|wallet|card|fund frozen
      - market|trading|sale|registration|booking|voting closed|halted|suspended|disabled
    examples: [The conversation is closed, Element is not visible, Item is out of stock]

  - {name: stopped under a 409, category: invalid_state, weight: 66, status: 409, text: [not running|started], examples: [Worker 7 is not running]}
  - name: a word for state
    category: invalid_state
    weight: 42
    text: [not initialized|active|open, yet $, already, "cannot <change> ... while|once|until|after|still", cannot .. own]
    examples: [The store is not initialized, Cannot delete a shelf while it holds books]

  # It is the order that was cancelled, and not the call.
  - name: what it acts on was called off
    category: invalid_state
    weight: 60
    text: [<booked> (<id>|<number>|<quoted>) cancelled by]
    examples: [The booking was cancelled by the customer]
