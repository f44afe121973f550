rules:
  - name: a bug in the server
    category: internal_error
    weight: 74
    text:
      - can not read|set|destructure property
      - not function|iterable|constructor|callable|subscriptable
      - object no attribute
      - none type
      - nil|null pointer|reference
      - object reference not set
      - panic|panicked
      - segmentation fault
      - index out of range|bound
      - referenced before assignment
      - can not access local variable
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
    code: [AttributeError, NameError, ReferenceError, UnboundLocalError, IndexError, ZeroDivisionError, AssertionError, RecursionError, MemoryError, ClassCastException,
      ConcurrentModificationException, ENOMEM, ENOSPC, EMFILE, XX000]
    examples:
      - "TypeError: Cannot read properties of null (reading 'id')"
      - "thread 'main' panicked at src/lib.rs:10:5"
      - java.lang.NullPointerException

  - name: an exception nobody caught
    category: internal_error
    weight: 44
    text: [unhandled|uncaught exception|rejection|promise, division by zero, "<name>|<id> not defined"]
    code: [TypeError, KeyError, RangeError]
    examples: ["KeyError: 'rows'"]

  - name: internal error
    category: internal_error
    weight: 32
    text: [internal (server|service|system) <failed>|exception, server (side) error, ^ internal $, server encountered|experienced, on our end|side, database error]
    examples: [Internal Server Error]

  - name: unexpected error
    category: internal_error
    weight: 18
    text: [unexpected error|exception]
    examples: [An unexpected error occurred]
