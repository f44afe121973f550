# A closed connection is often the symptom of another cause, so these yield to most stated ones.
rules:
  - name: connection ended
    category: connection_lost
    weight: 63
    text:
      - <connection> .. <ended>|destroyed|no_longer
      - lost|broken|closed|dropped|defunct|closing|terminating|terminated (network) <connection>
      - server|peer|remote|host|upstream|client|side|end|backend (unexpectedly|forcibly) disconnected|closed|hung_up|closing|went_away|gone_away|shut_down|reset
      - client disconnect|disposed
      - no longer connected
      - socket hang up
      - reset by peer
      - communication link failure
      - session closed|service_terminated|with_server_terminated
      - closed|broken resource error
      - target|browser (page|context) .. closed|crashed|disconnected
      - page crashed
      - detached frame|target
      - connection abort
      - stream removed
      - client closed $
      - transport exited
    code: [ECONNRESET, EPIPE, ECONNABORTED, ENETRESET, UND_ERR_SOCKET, GOAWAY, RST_STREAM, "08006", 57P01, ORA-03113]
    unless: [channel .. archived]
    examples: [Connection reset by peer, socket hang up, MySQL server has gone away]

  - name: answer cut short
    category: connection_lost
    weight: 63
    text:
      - unexpected|premature eof|close|end_of_stream|end_of_file|disconnect
      - ^ eof $
      - eof when|while reading
      - end of stream|file_before
      - ended|terminated|closed|completed|disconnected|disconnect|aborted|reset .. without|before .. response|reply|result|answer|completion|completed|message|header
      - response ended|truncated prematurely
      - incomplete read|chunked|message
      - chunked transfer encoding
      - empty reply|response from server
      - <failed> reading .. body|from_connection
      - stream error (^) stream id
      - stream ... retrie|reconnect|reconnection
      - type error ^ terminated
      - eof detected|occurred|received|encountered
      - abnormal closure
      - bad record mac
      - websocket ^ close <number>
      - response (payload|body) not completed
      - no close frame
      - reconnection|reconnect attempt .. <exceeded>|<spent>
      - sending half|side closed
      - connection (unexpectedly) went away
    code: [ERR_HTTP2_STREAM_CANCEL, ERR_HTTP2_STREAM_ERROR, ERR_STREAM_PREMATURE_CLOSE, ERR_EMPTY_RESPONSE, ReadError, RemoteProtocolError, ChunkedEncodingError, NoHttpResponseException, EOFException, EOFError,
      TransferEncodingError, ClientPayloadError, ConnectionClosedError]
    unless: [looking for matching, close tag]
    examples: [The call ended before a response arrived, unexpected EOF]

  - name: nothing to write to
    category: connection_lost
    weight: 63
    text:
      - write after end
      - file already closed
      - operation on closed
      - <cannot> write .. stdin|pipe
      - transport send|receive|read|write error
      - websocket|socket not open|writable
      - proxy|client|rpc disposed
    code: [WriteError]
    examples: [I/O operation on closed file]

  - name: process ended
    category: connection_lost
    weight: 59
    text:
      - server|child|subprocess|stdio|mcp (process) exited|died|crashed|killed|terminated|quit
      - server|process .. died|killed|unexpectedly
      - process quit|exited before
      - process no longer running|alive
      - server process failed
      - sigkill|sigterm|sigsegv|oom_killed
      - runner|worker|kernel process terminated|exited|died
    examples: [The server process exited unexpectedly]

  - {name: a word for disconnection, category: connection_lost, weight: 42, text: [disconnected, ^ terminated $, process exited], examples: [Disconnected]}

  # The heading says what was tried, such as checking a token, and not why it failed.
  - name: a connection ended under a heading
    category: connection_lost
    weight: 70
    text: ["<cannot>|failed .. ^ .. socket_hang_up|connection_reset|connection_closed|connection_lost|broken_pipe|econnreset|unexpected_eof"]
    with: [<credential>|<authentication>|<permission>|<payment>|validation]
    unless: [<invalid>|<expired>|<missing>|<denied>|<unset>]
    when: no_status
    examples: ["Could not refresh the token: connection reset by peer"]
