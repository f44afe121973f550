# Runtimes word their own faults in fixed ways, and often in words that would otherwise blame the caller.
rules:
  - name: a bug, in JavaScript's words
    category: internal_error
    weight: 85
    text:
      - cannot read|set|destructure property
      - not function|iterable|constructor
      - undefined|null not object
      - convert undefined|null
      - cannot access <quoted> before initialization
      - assignment to constant
      - maximum call stack
      - circular structure
      - serialize big_int
      - invalid string|array length
      - header after .. sent
    examples: ["TypeError: Cannot read properties of null (reading 'id')"]

  - name: a bug, in Python's words
    category: internal_error
    weight: 85
    text:
      - object|module (<quoted>) no attribute
      - not callable|subscriptable
      - object not support|awaitable|mapping
      - object of type <quoted>
      - none type
      - name <quoted> not defined
      - referenced before assignment
      - cannot access local variable
      - unsupported operand
      - not supported between instance
      - can only concatenate
      - unhashable
      - indices must
      - value to unpack
      - multiple value for argument
      - init got unexpected
      - changed size during iteration
      - not json serializable
      - codec cannot encode|decode
      - maximum recursion
      - cannot used in <quoted> expression
      - never awaited
      - running event loop
      - event loop closed|already_running
      - cancel scope
      - task group not initialized
      - event loop running
    code: [UnboundLocalError, ZeroDivisionError, RecursionError, UnicodeEncodeError]
    examples: ["'list' object has no attribute 'items'"]

  - name: a crash
    category: internal_error
    weight: 85
    text:
      - ^ panic|panicked
      - panic recovered|occurred
      - panicked at
      - nil|null pointer|reference|map
      - object reference not set
      - member function .. on null
      - undefined method
      - list|string|tuple|array|assignment|error|^ index out of range|bound
      - runtime error ^ invalid|index|slice|integer
      - interface conversion
      - called <quoted> on <quoted>
      - concurrent map
      - enumeration operation
      - sequence contain no
      - cannot access disposed
      - assertion|invariant failed|violation
      - segmentation fault
      - stack overflow
    code: [ORA-00600, ORA-07445, ClassCastException, ConcurrentModificationException]
    examples: ["thread 'main' panicked at src/lib.rs:10:5", java.lang.NullPointerException]

  - name: the machine is out of something
    category: internal_error
    weight: 78
    text: [out_of|not_enough memory, <cannot> allocate memory, heap space|limit, no space left, disk full, too many open file, disk image malformed, database .. corrupt|corrupted, more (system) memory ... available]
    code: [ENOMEM, ENOSPC, EMFILE]
    examples: [No space left on device]

  - name: an exception nobody caught
    category: internal_error
    weight: 43
    text: [unhandled|uncaught exception|rejection|promise, uncaught error, division by zero, <name>|<id> not defined]
    code: [StopIteration, TypeError, KeyError, RangeError, AttributeError, NameError, ReferenceError, IndexError, AssertionError, MemoryError,
      IllegalStateException, InvalidOperationException, XX000]
    examples: ["KeyError: 'rows'"]

  - name: internal error
    category: internal_error
    weight: 32
    text:
      - internal (server|service|system) <failed>|exception
      - server (side) error|failure
      - server encountered|experienced
      - error occurred on server
      - on our end|side
      - database error
      - ^ internal $
      - something went wrong on|at end|side
      - internal issue
      - unexpected|inconsistent (internal) state
      - wrong|failed|broke internally
      - worker|handler|plugin crashed
      - crashed .. worker
    examples: [Internal Server Error]

  - {name: system error, category: internal_error, weight: 18, text: [unexpected exception, system error], examples: [A system error occurred]}

  - name: a stack trace
    category: internal_error
    weight: 15
    when: stack_trace
    unless: [task group]
    examples: ["Traceback (most recent call last):\n  File \"a.py\", line 1\nRuntimeError: boom"]

  - name: a runtime misused
    category: internal_error
    weight: 85
    text:
      - different|another (event) loop
      - running asyncio
      - asgi message
      - offset naive
      - illegal invocation
      - body (unusable|stream) (^) (body) already read|used|consumed
      - controller|reader|generator already closed|executing|released
      - readable_stream locked
      - same thread
      - json object must str
      - sequence item <number>
      - bytes like object
      - <quoted> operator to search
      - cannot invoke <quoted> because
      - cast object of type
      - key (<quoted>) not present in dictionary
      - context .. outside (of) request|application
      - outside of request|application context
      - no active context
      - on behalf of different request
      - subclass|subclasse must implement|override
      - instantiate abstract
      - invalid pointer|memory
      - double free
      - cannot pickle
      - coroutine|async_generator|generator object|raised|ignored
      - send on closed channel
      - already borrowed
      - cannot schedule new future
      - truth value .. ambiguous
      - dictionary update sequence
      - argument must .. not <quoted> $
      - maximum update depth
      - window|document|navigator|process|buffer|self|dirname not defined
      - attempt to add|subtract|multiply|divide with|by overflow|zero
      - nullable object
      - resolve service for type
      - greenlet
      - inside asyncio loop
      - while flushing
      - command out of sync
      - only .. main thread
      - cannot invoke <quoted> ... null
    examples: [The generator is already executing, The future belongs to a different loop]

  - name: it calls itself a bug
    category: internal_error
    weight: 62
    text:
      - <cannot>|error marshal|marshaling|marshalling|serialize|serializing|stringify
      - should never|not happen|occur|reached
      - report .. bug
      - likely|probably bug
      - stale file handle
      - input output error
    code: [EIO, ESTALE]
    examples: [Could not marshal the list, This should never happen]

  # Whatever crashed, the answer arrived, so no connection was lost.
  - {name: a crash under a 500, category: internal_error, weight: 64, status: 500, text: [server|handler|application|service crashed], examples: [The handler crashed]}
