# Words that rule a cause out. From where one of these starts to the end of its clause, nothing is evidence.
# Most negations state a cause ("not found", "no credits"), so each phrase names what is denied.
ideas:
  trouble: [problem, issue, error, failure, fault, matter, related]
  topic: [<rate_limit>, <timeout>, <limit>, <payment>, <money>, <plan>, <permission>, <authentication>, <credential>, <policy>,
    scope, network, connectivity, connection, server, client, validation, input, configuration, capacity, access, size]
  sound: [succeeded, successful, passed, worked, fine, ok, okay, healthy, unaffected, not affected, intact, in good standing]
denials:
  - not|never|neither|nor (being|getting) <rate_limit>|<timeout>|outage|overloaded|exhausted|depleted|used_up|missing|invalid|<cancelled> -yet|parameter|value|setting
  - not|never|neither|nor (run|ran) out_of <money>|<quota>
  - not|never|neither|nor <expired> -yet
  - not|never|neither|nor exceeded|reached|hit|over .. <limit>|<rate_limit>|<money>
  - not|neither|nor <topic> (or) (<topic>) <trouble>
  - not|neither|nor <quota>|down|offline|busy|blocked $|but|or|nor
  - not|neither|nor <trouble> with|of <topic>
  - not|neither locked|blocked|banned|suspended|disabled|down or|nor
  - not caused_by|due_to|because|related_to|result_of
  - nothing to|wrong with
  - not mistake|confuse|confused|mistaken (it|error) for|with
  - still|well within|under|below .. <quota>|<rate_limit>
  - unrelated to
  - rather than <rate_limit>|<timeout>|<quota>|outage
  - <rate_limit>|<limit>|<money> not|never exceeded|reached|hit|exhausted|depleted|<trouble>|cause|reason
  - <credential>|session|<plan> not|never <expired> -yet
  - no <rate_limit>|<quota>|<timeout> exceeded|reached|hit|occurred|involved|applied|applie
  - no <topic> <trouble>|required|needed
  - not|never reset|renew|refill|replenish (on|every|each|at) <long_window>|automatically|itself|by
  # A price is no allowance.
  - plan|price|pricing|subscription start|starting|begin|cost (at|from) <number>
  - -if|whether|that|sure|ensure|check|verify|confirm <topic> (still|both|all) <sound> $|but|and
  - -if|whether|that|sure|ensure|check|verify|confirm <credential> (still) valid|correct $|but|and
  - no es|fue (un|una) problema|error de
  - no se debe|trata a|de
