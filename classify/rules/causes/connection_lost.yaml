rules:
  - name: connection ended
    category: connection_lost
    weight: 63
    text:
      - page crashed
      - file already closed
      - end of file before
      - client disconnect
      - chunked transfer encoding
      - <failed> reading .. body|from_connection
      - <cannot> write|send .. request|message ^ write
      - transport send|receive|read|write error
      - session service terminated
      - stream|socket destroyed
      - detached frame|target
      - stream error .. stream id
      - stream error ^ stream id
      - operation on closed
      - client closed|disconnected|disposed
      - session closed
      - connection .. no longer
      - no longer connected
      - went away
      - channel closed
      - transport .. error|failed .. write|send|read
      - <cannot> write .. stdin|pipe
      - stream ... retrie|reconnect|reconnection
      - <connection> .. <ended>
      - lost|broken|closed|dropped|closing|terminating|terminated (network) <connection>
      - server|peer|remote|host|upstream|client|side|end|backend (unexpectedly|forcibly) disconnected|closed|hung_up|closing|went_away|gone_away|shut_down|reset
      - socket hang up
      - unexpected|premature eof|close|end_of_stream|end_of_file|disconnect
      - ^ eof $
      - reset by peer
      - ended|terminated|closed|completed|disconnected|aborted .. without|before .. response|reply|result|answer|completion|completed|message
      - response ended|truncated prematurely
      - incomplete read|chunked|message
      - empty reply|response from server
      - closed|broken resource error
      - end of stream
      - disconnect|reset before header
      - target|browser (page|context) .. closed|crashed|disconnected
      - session with server terminated
      - type error ^ terminated
      - communication link failure
      - write after end
    code: [ECONNRESET, EPIPE, ECONNABORTED, ENETRESET, UND_ERR_SOCKET, ERR_STREAM_PREMATURE_CLOSE, ERR_EMPTY_RESPONSE, ReadError, WriteError, RemoteProtocolError,
      ChunkedEncodingError, NoHttpResponseException, EOFException, EOFError, GOAWAY, RST_STREAM, "08006", 57P01, ORA-03113]
    unless: [channel .. archived]
    examples: [Connection reset by peer, socket hang up, The stream ended before a response arrived, MySQL server has gone away]

  - name: process ended
    category: connection_lost
    weight: 59
    text:
      - server|process stopped|ended|closed unexpectedly
      - eof when|while reading
      - server|child|subprocess|stdio|mcp (process) exited|died|crashed|killed|terminated|quit
      - process .. died|killed|unexpectedly
      - server process failed
      - sigkill|sigterm|sigsegv|oom_killed
    examples: [The server process exited unexpectedly, stdio server exited]

  - name: a word for disconnection
    category: connection_lost
    weight: 40
    text: [disconnected, ^ terminated $, process exited]
    examples: [Disconnected]
