# German.
fillers: [der, die, den, dem, ein, eine, einen, ist, sind, wurde, wurden, werden, ihr, ihre, ihrem, sie, haben, hat, diese, dieser]
advising: [bitte]
units:
  1s: [sekunde, sekunden]
  1m: [minuten]
  1h: [stunde, stunden]
waits:
  - in|nach <number> <time_unit> .. erneut|wieder
ideas:
  vacuous: [fehler, unerwarteter, unbekannter, aufgetreten]
  status_word: [fehler]
  retry: [warten]
  absent: [nicht finden, keine ergebnisse, nicht gefunden, existiert nicht, nicht vorhanden]
  missing: [fehlt, fehlende, fehlender, fehlendes]
  unset: [nicht gesetzt, nicht konfiguriert]
  required: [erforderlich, pflichtfeld]
  needs: [erfordert, benötigt]
  invalid: [ungültig, ungültige, ungültiger, ungültiges, falsch, falsches, fehlerhaft, fehlerhafte]
  expired: [abgelaufen, widerrufen]
  exceeded: [überschritten, erreicht]
  spent: [aufgebraucht, erschöpft, ausgeschöpft]
  lacking: [unzureichend, unzureichende, unzureichendes, nicht genügend, nicht genug, nicht ausreichend]
  denied: [verweigert, verboten, nicht erlaubt, abgelehnt]
  too_big: [zu groß, zu gross, zu lang]
  ended: [unterbrochen, geschlossen, getrennt, zurückgesetzt, verloren]
  down: [nicht verfügbar, nicht erreichbar]
  failed: [fehlgeschlagen, fehler]
  credential: [api schlüssel, zugangsdaten, anmeldedaten, passwort, kennwort]
  authentication: [authentifizierung, anmeldung]
  permission: [berechtigung, berechtigungen, rechte]
  money: [guthaben]
  plan: [tarif, abo, lizenz]
  quota: [kontingent]
  short_window: [pro sekunde, pro minute]
  argument: [feld, wert, eingabe]
  service: [dienst]
  connection: [verbindung]
  setting: [umgebungsvariable]
  session: [sitzung]
  rate_limit: [zu viele anfragen, zu viele versuche, ratenlimit, ratenbegrenzung, anfragelimit]
rules:
  - {name: ungültige Eingabe, category: invalid_arguments, weight: 58, text: [feld|wert|eingabe|anfrage ~ <invalid>|<required>|<missing>, muss .. sein, validierungsfehler], examples: [Ungültiger Wert für Menge]}
  - {name: existiert bereits, category: conflict, weight: 66, text: [existiert bereits, bereits vorhanden|vergeben], examples: [Der Name ist bereits vergeben]}
  - {name: nicht angemeldet, category: unauthenticated, weight: 62, text: [nicht angemeldet|authentifiziert|autorisiert], examples: [Sie sind nicht angemeldet]}
  - {name: keine Berechtigung, category: permission_denied, weight: 68, text: [zugriff .. <denied>, keine|keinen|<missing> <permission>|zugriff, nicht berechtigt], examples: [Zugriff verweigert]}
  - {name: nicht im Tarif, category: plan_restricted, weight: 76, text: [<plan> .. nicht enthalten|verfügbar], examples: [Diese Funktion ist in Ihrem Tarif nicht enthalten]}
  - {name: kein Guthaben, category: payment_required, weight: 76, text: [kein <money>, zahlung .. <required>|<denied>|<failed>], examples: [Zahlung erforderlich]}
  - {name: Kontingent erschöpft, category: quota_exhausted, weight: 82, text: [tageslimit|monatslimit|tageskontingent|monatskontingent, tägliches|monatliches .. <limit>|<quota>], examples: [Tageslimit erreicht]}
  - {name: Zeitüberschreitung, category: timeout, weight: 68, text: [zeitüberschreitung, zeitlimit], examples: [Zeitüberschreitung der Anfrage]}
  - {name: keine Verbindung, category: unavailable, weight: 66, text: [verbindung .. <denied>|<failed>|nicht_hergestellt, keine verbindung, vorübergehend <down>, überlastet|wartungsarbeiten], examples: [Verbindung verweigert]}
  - {name: interner Fehler, category: internal_error, weight: 32, text: [interner fehler|serverfehler], examples: [Interner Serverfehler]}
