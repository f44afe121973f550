# Italian.
ideas:
  absent: [non trovato, non trovata, non esiste, impossibile trovare]
  missing: [mancante]
  required: [obbligatorio, obbligatoria]
  invalid: [non valido, non valida, non validi, non valide, errato, errata]
  expired: [scaduto, scaduta]
  exceeded: [superato, superata, raggiunto]
  spent: [esaurito, esaurita, esauriti]
  lacking: [insufficiente, insufficienti]
  too_big: [troppo grande, troppo lungo]
  down: [non disponibile, non raggiungibile]
  credential: [chiave api, credenziali]
  authentication: [autenticazione]
  failed: [fallita, fallito, non riuscita]
  permission: [permessi, permesso]
  money: [crediti]
  service: [servizio]
  rate_limit: [troppe richieste]
rules:
  - {name: accesso negato, category: permission_denied, weight: 68, text: [accesso|permesso negato], examples: [Accesso negato]}
  - {name: esiste già, category: conflict, weight: 66, text: [esiste già, già esistente], examples: [Il nome esiste già]}
