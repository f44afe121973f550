rules:
  - name: a bug in the server
    category: internal_error
    weight: 85
    text:
      - module <quoted> no attribute
      - enumeration operation
      - disk image malformed
      - database .. corrupt|corrupted
      - init got unexpected
      - slice bound
      - member function .. on null
      - runtime error ^ invalid|index|slice|integer
      - cannot used in <quoted> expression
      - codec cannot encode|decode
      - indices must
      - serialize big_int
      - running event loop
      - value to unpack
      - can only concatenate
      - unhashable
      - option|result unwrap
      - called <quoted> on <quoted>
      - convert undefined|null
      - cannot access <quoted> before initialization
      - changed size during iteration
      - header after .. sent
      - task group not initialized
      - interface conversion
      - nil map
      - concurrent map
      - assignment to constant
      - object not support|awaitable|mapping
      - object of type <quoted>
      - not supported between instance
      - cannot access disposed
      - undefined not
      - invalid string|array length
      - sequence contain no
      - multiple value for argument
      - <cannot> resolve service for type
      - never awaited
      - unreachable code
      - invariant violation|failed
      - not enough memory
      - <cannot> allocate memory
      - heap space|limit
      - cannot read|set|destructure property
      - not function|iterable|constructor|callable|subscriptable
      - object no attribute
      - none type
      - nil|null pointer|reference
      - object reference not set
      - ^ panic|panicked
      - panic recovered|occurred
      - panicked at
      - segmentation fault
      - list|string|tuple|array|error|^ index out of range|bound
      - referenced before assignment
      - cannot access local variable
      - name <quoted> not defined
      - maximum call stack|recursion
      - stack overflow
      - out of memory
      - unsupported operand
      - not json serializable
      - circular structure
      - assertion failed
      - no space left
      - too many open file
      - event loop closed|already_running
      - cancel scope
      - undefined method|not_object
    code: [UnboundLocalError, ZeroDivisionError, RecursionError, ClassCastException, ConcurrentModificationException, UnicodeEncodeError, ENOMEM, ENOSPC, EMFILE]
    unless: [<invalid> argument|parameter]
    examples:
      - "TypeError: Cannot read properties of null (reading 'id')"
      - "thread 'main' panicked at src/lib.rs:10:5"
      - java.lang.NullPointerException

  - name: an exception nobody caught
    category: internal_error
    weight: 43
    text: ["uncaught error", unhandled|uncaught exception|rejection|promise, division by zero, "<name>|<id> not defined"]
    code: [IllegalStateException, InvalidOperationException, TypeError, KeyError, RangeError, AttributeError, NameError, ReferenceError, IndexError, AssertionError, MemoryError, XX000]
    examples: ["KeyError: 'rows'"]

  - name: internal error
    category: internal_error
    weight: 32
    text: ["error occurred on server", "server error|failure", "bug", internal (server|service|system) <failed>|exception, server (side) error, ^ internal $, server encountered|experienced, on our end|side, database error]
    examples: [Internal Server Error]

  - name: unexpected error
    category: internal_error
    weight: 18
    text: [unexpected error|exception]
    examples: [An unexpected error occurred]

  - {name: a stack trace, category: internal_error, weight: 15, when: stack_trace, unless: [task group], examples: ["Traceback (most recent call last):\n  File \"a.py\", line 1\nRuntimeError: boom"]}
