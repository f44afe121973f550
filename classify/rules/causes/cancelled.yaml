ideas:
  person: [user, caller, client, human, operator]
  booked: [order, subscription, booking, invoice, appointment, reservation, meeting, shipment]
rules:
  - name: called off by a person
    category: cancelled
    weight: 80
    text:
      - user|human (explicitly) cancelled|cancel|declined|rejected|denied|aborted|interrupted|dismissed|refused|stopped
      - <cancelled>|declined|rejected|denied|aborted|interrupted|stopped by <person>
      - client|caller cancelled|closed_request|aborted
      - user not want|approve|confirm|consent
      - user chose|decided|opted not|to_cancel|to_stop
      - due to user request
      - elicitation|confirmation|approval declined|<cancelled>|rejected
      - <cancelled>|declined|rejected|denied|aborted|stopped|dismissed by $
    code: [KeyboardInterrupt]
    unless: [request <timeout>, because|due_to|after .. <timeout>|deadline|timer,
      <booked> (<id>|<number>|<quoted>) (already) <cancelled>]
    examples: [The user declined the request, Cancelled by the caller]

  # A timeout also cancels, so any word of one rules this out.
  - name: request cancelled
    category: cancelled
    weight: 56
    text: ["request|context|operation|call|execution|tool (<quoted>|<name>|<id>|<number>) cancelled", ^ cancelled $, cancelled error|exception, request interrupted, task|job (<quoted>|<id>) cancelled]
    unless: [<timeout>|deadline, already]
    examples: [context canceled, asyncio.CancelledError]
    counterexamples: [The request was canceled due to the configured timeout of 100 seconds]
