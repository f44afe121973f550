# French.
fillers: [le, les, l, d, du, des, une, est, sont, été, votre, vos, vous, ce, cette, ne, "n", "'a", "'un", "'y", avez, êtes]
advising: [veuillez, vérifiez]
units:
  1s: [seconde, secondes]
  1h: [heure, heures]
ideas:
  vacuous: [erreur, inattendue, inconnue, survenue]
  status_word: [erreur, statut]
  retry: [réessayez, réessayer, patientez, attendez]
  in: [dans]
  absent: [aucun résultat, impossible trouver, introuvable, non trouvé, non trouvée, pas trouvé, existe pas, inexistant, inexistante]
  cannot: [impossible]
  missing: [manquant, manquante]
  unset: [non configuré, non configurée, pas configuré, pas configurée, pas définie, non définie]
  required: [requis, requise, obligatoire]
  needs: [nécessite]
  invalid: [invalide, non valide, pas valide, incorrecte]
  expired: [expirée, révoqué, révoquée]
  exceeded: [dépassé, dépassée, atteint, atteinte]
  spent: [épuisé, épuisée]
  lacking: [pas assez, plus assez, insuffisant, insuffisante]
  denied: [refusé, refusée, interdit]
  too_big: [trop volumineux, trop volumineuse, trop grand, trop grande, trop long, trop longue]
  ended: [fermée, perdue, interrompue, réinitialisée]
  down: [pas disponible, injoignable]
  failed: [échec, échoué, erreur]
  credential: [clé api, jeton, identifiants, mot de passe]
  authentication: [authentification]
  permission: [droit, autorisation]
  money: [solde]
  plan: [abonnement, forfait, offre]
  short_window: [par seconde, par minute]
  argument: [champ, paramètre, valeur]
  service: [serveur]
  connection: [connexion]
  tool: [outil]
  rate_limit: [trop de requêtes, trop de demandes, trop de tentatives, limite de débit]
rules:
  - {name: argument invalide, category: invalid_arguments, weight: 58, text: [champ|paramètre|valeur|requête .. <invalid>|<required>|<missing>, doit être|contenir, peut pas être vide], examples: [Le champ « nom » est obligatoire]}
  - {name: outil inconnu, category: unknown_tool, weight: 90, text: [outil inconnu], examples: ["Outil inconnu : somme"]}
  - {name: existe déjà, category: conflict, weight: 66, text: [existe déjà, déjà utilisé|utilisée], examples: [Ce dossier existe déjà]}
  - {name: non authentifié, category: unauthenticated, weight: 62, text: [non|pas authentifié, non autorisé $, <failed> <authentication>], examples: ["Échec de l'authentification"]}
  - {name: accès refusé, category: permission_denied, weight: 68, text: [accès <denied>, pas .. <permission>, pas autorisé], examples: ["Ce compte n'a pas le droit d'écrire"]}
  - {name: hors forfait, category: plan_restricted, weight: 76, text: [pas disponible|inclus|incluse .. <plan>], examples: ["Cette fonction n'est pas incluse dans votre abonnement"]}
  - {name: paiement requis, category: payment_required, weight: 76, text: [paiement|carte .. <required>|<denied>], examples: [Paiement refusé]}
  - {name: quota épuisé, category: quota_exhausted, weight: 82, text: [<limit> .. quotidien|quotidienne|journalier|journalière|mensuel|mensuelle|par_jour], examples: [Limite quotidienne atteinte]}
  - {name: délai dépassé, category: timeout, weight: 68, text: [délai ~ <exceeded>|expiré], examples: ["Délai d'attente dépassé"]}
  - {name: connexion impossible, category: unavailable, weight: 66, text: [connexion refusée|impossible, impossible .. connecter|joindre], examples: [Impossible de se connecter au serveur]}
  - {name: erreur interne, category: internal_error, weight: 32, text: [erreur interne], examples: [Erreur interne du serveur]}
