ideas:
  change: [modify, modified, edit, edited, update, updated, change, changed, delete, deleted, cancel, cancelled, merge, merged, refund, refunded, capture, captured, add,
    post, send, sent, start, started, stop, stopped, remove, removed, close, closed, reopen, reopened, approve, approved, publish, published, resume, resumed, void,
    voided, transition, move, comment, write, submit, complete, confirm, perform, execute, run, pay, restore, assign, retry, pause, paused, reply]
rules:
  - name: its state rules it out
    category: invalid_state
    weight: 66
    text:
      - cannot|not_allowed|not_available|not_possible|<unsupported> .. in|during|while .. mode|state
      - status of|<state> ... cannot|only
      - because it .. status|state|<state>
      - unmerged|unresolved path|file|conflict|change
      - not eligible|in_play_mode|in_edit_mode
      - only available|allowed|possible|valid when|while|after|during|once
      - dependent object|record|resource
      - <invalid>|incompatible|current|unexpected|terminal|final|inconsistent (<record>|<state>) state -parameter|code|abbreviation|exception
      - <invalid>|current|incompatible (<record>) status -code|value|filter|parameter
      - <invalid>|<denied>|no ~ transition
      - not in .. state|status
      - must|only .. in .. state|status
      - <already> <state>|started|running|active|verified|enabled|attached|open
      - cannot|unable_to|not_allowed_to <change> .. <state>
      - cannot|unable_to <change> ... because|while|once|until|after|still|since
      - <state> .. cannot <change>
      - only <state>|open|pending|active|running .. can
      - can only <change> .. when|while|if|after|once|before|<state>
      - no longer editable|open|modified|cancelled|pending
      - not mergeable|editable|cancellable|refundable
      - directory|bucket|folder not empty
      - still in_use|referenced|attached|contain
      - current transaction aborted
      - outside .. window
    code: [FAILED_PRECONDITION, ENOTEMPTY, 25P02, is_archived, IncorrectInstanceState, DependencyViolation]
    unless: [file already closed, <connection> .. <state>, <state> <connection>, <cannot> .. <connection>]
    examples:
      - Cannot edit an archived board
      - This invoice has already been paid
      - The order is not in a shippable state
      - Only draft campaigns can be scheduled

  - name: a step was skipped
    category: invalid_state
    weight: 62
    text:
      - no open
      - no .. open|opened|selected|loaded in|yet|for
      - no .. open|selected|loaded|active $
      - no active -connection|subscription|session|request|plan|license|credit
      - first call|run|use|open|create|select|start|load|initialize
      - before using|calling|running|executing
      - repository empty
      - no snapshot|selection
      - no .. indexed|loaded|selected|opened|initialized|synced
      - call|run|use|open|create|select|start|load|navigate|initialize|activate|enable|complete|verify|connect|read|take|capture .. first $
      - must|need_to .. before|first
      - no active|open|current|selected|running (browser|debug|debugging) page|tab|document|project|file|transaction|editor|scene|workspace|presentation|workbook|browser|debug_session|window|context|device
      - no <record>|browser|scene|editor open|opened|selected|loaded|active|started
      - not read|loaded|started|opened|indexed|published|verified|confirmed|completed|approved|finalized|activated|deployed|submitted yet
      - not yet loaded|started|published|verified|confirmed|completed|approved|activated
      - not git repository
      - nothing to commit|undo|redo
      - uncommitted|unsaved|unstaged change
    unless: [<authentication>|authenticate|<credential>, <variable>, no|not connection|connected, install]
    examples: [Open a workbook first, No document is open, The file has not been read yet]

  - name: it is in a closed state
    category: invalid_state
    weight: 54
    text:
      - not loaded|verified
      - not in .. mode
      - in play|edit|preview|draft|recovery|debug mode
      - not paused|booted|started|stopped|attached|recording|playing|mounted|checked_out|joined|linked|unlocked
      - container|pod|vm|job|process|debugger|simulator|emulator|sandbox .. not_running|stopped|paused
      - vault|wallet|sheet|layer|period|thread|issue|conversation locked
      - modal|dialog state|open|present|blocking
      - deletion|removal|termination pending
      - pending deletion|approval|review|verification|activation
      - <record>|conversation|thread|campaign|form|cart|checkout|session|agent|link|offer|workflow|instance|subscription|payment|transaction|period (<quoted>|<name>|<id>|<number>) archived|closed|merged|completed|finished|finalized|paused|frozen|stopped|inactive|not_active|not_published|not_running|expired|disabled|read_only|in_trash|not_open
      - <record> not visible|enabled|interactable|clickable|initialized|verified
      - archived
      - out of stock
      - insufficient stock|inventory
      - prerequisite|precondition .. not met|satisfied
      - nothing selected|open|loaded|playing
      - context destroyed
      - only available if
    examples: [The conversation is closed, Element is not visible, Item is out of stock]

  - {name: a word for state, category: invalid_state, weight: 28, text: [not initialized|ready|active|open, yet $, already], examples: [The store is not initialized]}
