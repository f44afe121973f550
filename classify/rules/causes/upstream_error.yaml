rules:
  - name: bad gateway
    category: upstream_error
    weight: 56
    text: [bad gateway, upstream|proxy|gateway ... <invalid> response|content]
    unless: [400|401|402|403|404|409|413|422|429]
    examples: [Bad Gateway]

  - name: a service behind it failed
    category: upstream_error
    weight: 39
    text:
      - <failed> communicating|talking .. <upstream>
      - <upstream> .. returned|responded .. error|<status>
      - <upstream> (service|server|api|request|call|system) (returned) <failed>
      - <failed> .. from|in|at|calling|contacting|with <upstream>
      - failed dependency
      - non-200|non-2xx status
      - proxy|gateway error
      - <cannot> call|invoke .. service
    unless: [400|422]
    examples: [The upstream service returned an error, Got a non-2xx status back]

  - name: it answered the server badly
    category: upstream_error
    weight: 80
    status: 502
    text: ["<invalid>|unexpected|incomplete|empty|parse|decode .. response"]
    examples: [The proxy received an invalid response from the origin]
