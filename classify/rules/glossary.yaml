# Translations of the words that errors use most, so that the model can apply in any language what the lessons
# taught it in English. Rules do not read this. Leave out a word that is English too.
glossary:
  not: [pas, nicht, не, 不, 未, ません, ない, されていない, 않, 못]
  "no": [sin, sem, ningún, ninguna, ninguno, nenhum, nenhuma, aucun, aucune, sans, kein, keine, keinen, ohne, nessun, nessuna, senza,
    нет, без, 没有, 沒有, 无, 無, ありません, なし, 없]
  cannot: [no puede, no pueden, no pudo, no posible, não pode, não podem, não possível, imposible, impossível, impossible, peut pas, kann nicht, konnte nicht, impossibile,
    невозможно, нельзя, не может, 无法, 無法, 不能, 不可, できません, できない, 수 없]
  failed: [falló, fallo, fallido, fallida, falha, falhou, échec, échoué, fehlgeschlagen, fallito, fallita,
    не удалось, сбой, 失败, 失敗, 실패]
  error: [erro, errores, erreur, fehler, errore, ошибка, 错误, 錯誤, 出错, 异常, エラー, 오류, 에러]
  already: [ya, já, déjà, bereits, schon, già, уже, 已经, 已被, 既に, すでに, 이미]
  still: [todavía, aún, ainda, encore, noch, ancora, еще, 仍, 尚, まだ, 아직]
  only: [solamente, somente, apenas, seulement, uniquement, nur, soltanto, только, 仅, 只, 僅, のみ]
  must: [debe, deben, deve, devem, doit, doivent, muss, müssen, devono,
    должен, должна, должны, необходимо, 必须, 必須, 必要があります, 해야]
  required: [requerido, requerida, obligatorio, obligatoria, obrigatório, obrigatória, necesario, necesaria, necessário, necessária, requis, requise, obligatoire, erforderlich, obbligatorio, obbligatoria, richiesto,
    требуется, обязательный, обязателен, 必填, 必需, 必要, 필수, 필요]
  requires: [requiere, necesita, requer, exige, precisa, nécessite, erfordert, benötigt, richiede, требует, 需要]
  missing: [falta, faltan, faltante, faltando, ausente, manquant, manquante, manque, fehlt, fehlende, mancante,
    отсутствует, 缺少, 缺失, 누락]
  invalid: [inválido, inválida, no válido, no válida, erróneo, errónea, invalide, non valide, ungültig, ungültige, ungültiger, ungültiges, non valido, non valida,
    недопустимый, невалидный, недействительный, некорректный, 无效, 無效, 非法, 不合法, 無効, 不正, 유효하지 않]
  incorrect: [incorrecto, incorrecta, incorreto, incorreta, errado, errada, incorrecte, falsch, falsche, falscher, errato, errata,
    неверный, неправильный, 不正确, 有误, 正しくありません, 잘못, 올바르지 않]
  valid: [válido, válida, valide, gültig, корректный, 有效, 有効]
  exist: [existe, existen, existem, existente, existiert, vorhanden, esiste, существует, 存在, 존재]
  not exist: [inexistente, inexistant]
  found: [encontrado, encontrada, encontró, encontraron, localizado, localizada, trouvé, trouvée, gefunden, trovato, trovata,
    найден, 找到]
  not found: [introuvable, 找不到, 見つかりません, 찾을 수 없]
  unknown: [desconocido, desconocida, desconhecido, desconhecida, inconnu, inconnue, unbekannt, unbekannter, sconosciuto, sconosciuta,
    неизвестный, 未知, 不明, 알 수 없]
  expired: [expirado, expirada, expiró, expirou, caducado, caducada, vencido, vencida, venceu, expirée, abgelaufen, scaduto, scaduta,
    истек, просрочен, 过期, 過期, 到期, 失效, 期限切れ, 만료]
  exceeded: [excedido, excedida, excede, excedió, excedeu, superado, superada, supera, ultrapassado, ultrapassada, ultrapassa, ultrapassou, dépassé, dépassée, überschritten, überschreitet, superato, superata,
    превышен, превышает, 超过, 超出, 超過, 超限, 超え, 초과]
  reached: [alcanzado, alcanzada, alcanzó, atingido, atingida, atingiu, atteint, atteinte, erreicht, raggiunto, raggiunta,
    достигнут, 达到, 已达, 達し, 도달]
  exhausted: [agotado, agotada, esgotado, esgotada, épuisé, aufgebraucht, erschöpft, esaurito, esaurita,
    исчерпан, 用完, 用尽, 耗尽, 使い切, 소진]
  insufficient: [insuficiente, insuficiencia, insuffisant, insuffisante, unzureichend, insufficiente, недостаточно, 不足, 不够, 부족]
  limit: [límite, tope, plafond, grenze, лимит, ограничение, 限制, 上限, 限额, 制限, 한도, 제한]
  quota: [cuota, cupo, cota, kontingent, квота, 配额, 额度, 配額, クォータ, 할당량]
  maximum: [máximo, máxima, maximale, maximal, massimo, massima, максимальный, 最大, 最多, 최대]
  minimum: [mínimo, mínima, minimale, mindestens, минимальный, 最小, 至少, 최소]
  too many: [demasiado, demasiada, muitas, muitos, trop, zu viele, troppo, troppa, troppe, слишком много, 过多, 太多, 多すぎ, 너무 많]
  large: [volumineux, groß, большой, 过大, 太大, 大きすぎ]
  size: [tamaño, tamanho, taille, größe, dimensione, размер, 大小, サイズ, 크기]
  length: [longitud, comprimento, longueur, länge, lunghezza, длина, 长度, 長さ, 길이]
  characters: [caracteres, zeichen, caratteri, символов, 字符, 文字]
  greater: [mayor, maior, supérieur, größer, maggiore, больше, 大于]
  less: [menor, inférieur, kleiner, minore, меньше, 小于]
  empty: [vacío, vacía, vazio, vazia, leer, vuoto, vuota, пустой, пустым, 为空, 空です, 비어]
  allowed: [permitido, permitida, permite, permis, autorisé, autorisée, erlaubt, zulässig, consentito, consentita,
    разрешен, 允许, 允許, 許可, 허용]
  authorized: [autorizado, autorizada, berechtigt, autorisiert, autorizzato, autorizzata, авторизован, 授权, 授權, 認可]
  denied: [denegado, denegada, negado, negada, refusé, refusée, verweigert, negato, negata, отказано, 拒绝, 拒絕, 拒否, 거부]
  rejected: [rechazado, rechazada, rejeitado, rejeitada, rejeição, rechazo, rejeté, rejetée, abgelehnt, rifiutato, rifiutata,
    отклонен, 驳回, 거절]
  declined: [declinado, declinada, recusado, recusada]
  forbidden: [prohibido, prohibida, proibido, proibida, interdit, verboten, vietato, vietata, запрещен, 禁止, 금지]
  blocked: [bloqueado, bloqueada, bloqueio, bloqueo, bloqué, bloquée, blockiert, gesperrt, bloccato, bloccata,
    заблокирован, 拦截, 封禁, 屏蔽, ブロック, 차단]
  locked: [verrouillé, 锁定, ロック, 잠금]
  disabled: [deshabilitado, deshabilitada, desactivado, desactivada, desativado, desativada, desabilitado, desabilitada, désactivé, désactivée, deaktiviert, disabilitato, disabilitata,
    отключен, 禁用, 停用, 비활성]
  enabled: [habilitado, habilitada, activado, activada, ativado, ativada, activé, aktiviert, abilitato, abilitata,
    включен, 启用, 开启, 开通]
  inactive: [inactivo, inactiva, inativo, inativa, inactif, inaktiv, неактивен]
  active: [activo, activa, ativo, ativa, actif, aktiv, attivo, attiva, активен, 激活]
  suspended: [suspendido, suspendida, suspenso, suspensa, suspendu, sospeso, sospesa, приостановлен, 暂停, 冻结, 停止, 정지]
  closed: [cerrado, cerrada, fechado, fechada, encerrado, encerrada, fermé, fermée, geschlossen, chiuso, chiusa,
    закрыт, 关闭, 關閉, 閉じ, 종료]
  cancelled: [cancelado, cancelada, annulé, annulée, storniert, abgebrochen, annullato, annullata, отменен, 取消, キャンセル, 취소]
  deleted: [eliminado, eliminada, borrado, borrada, excluído, excluída, removido, removida, supprimé, supprimée, gelöscht, eliminato, eliminata,
    удален, 删除, 削除, 삭제]
  completed: [finalizado, finalizada, completado, completada, concluído, concluída, terminé, abgeschlossen, completato, completata,
    завершен, 完成, 结束, 完了, 완료]
  processed: [procesado, procesada, processado, processada, traité, verarbeitet, обработан]
  processing: [procesando, processando, processamento, en proceso, en curso, em andamento, en cours, verarbeitung, in corso,
    выполняется, 处理中, 进行中, 正在, 処理中, 처리 중]
  pending: [pendiente, pendente, en attente, ausstehend, ожидает, 待处理, 审核中, 保留, 대기]
  registered: [registrado, registrada, cadastrado, cadastrada, enregistré, registriert, registrato, registrata,
    зарегистрирован, 注册, 登録, 등록]
  duplicate: [duplicado, duplicada, duplicidade, repetido, repetida, doublon, doppelt, duplikat, duplicato, duplicata,
    дубликат, 重复, 重複, 중복]
  used: [usado, usada, utilizado, utilizada, uso, utilisé, utilisée, verwendet, utilizzato, utilizzata, используется, 占用]
  changed: [modificado, modificada, alterado, alterada, cambiado, cambiada, modifié, geändert, modificato, modificata,
    изменен, 修改, 变更, 変更, 변경]
  match: [coincide, coinciden, corresponde, confere, correspond, überein, corrisponde,
    совпадает, соответствует, 匹配, 一致, 일치]
  different: [diferente, distinto, distinta, difiere, difere, divergente, abweichend, 不同, 異な]
  supported: [soportado, soportada, suportado, suportada, admitido, admitida, admite, suporta, pris en charge, unterstützt, supportato, supportata,
    поддерживается, 支持, サポート, 対応, 지원]
  available: [disponible, disponível, verfügbar, disponibile, доступен, доступна, 可用, 利用可能]
  unavailable: [indisponible, indisponível, fuera servicio, fora do ar, nicht verfügbar, недоступен, недоступна, 不可用, 利用できません]
  temporarily: [temporalmente, temporariamente, momentáneamente, temporairement, vorübergehend, temporaneamente,
    временно, 暂时, 一時的, 일시적]
  maintenance: [mantenimiento, manutenção, wartung, manutenzione, обслуживание, 维护, メンテナンス, 점검]
  busy: [ocupado, ocupada, occupé, beschäftigt, occupato, occupata, занят, 繁忙, 忙]
  configured: [configurado, configurada, configuré, configurée, konfiguriert, configurato, configurata, настроен, 配置, 設定, 설정]
  installed: [instalado, instalada, installé, installiert, installato, installata, установлен, 安装, インストール, 설치]
  connection: [conexión, conexão, connexion, verbindung, connessione, соединение, подключение, 连接, 連線, 接続, 연결]
  connect: [conectar, conectarse, connecter, verbinden, connettersi, подключиться]
  network: [rede, réseau, netzwerk, сеть, 网络, ネットワーク, 네트워크]
  timeout: [tiempo espera, tempo limite, délai, zeitüberschreitung, таймаут, 超时, 逾時, タイムアウト, 타임아웃]
  time: [tiempo, tempo, temps, zeit, время, времени, 时间]
  respond: [responde, respondió, respondeu, répond, antwortet, risponde, отвечает]
  response: [respuesta, resposta, réponse, antwort, risposta, ответ, 响应, レスポンス, 応答, 응답]
  request: [solicitud, solicitudes, petición, peticiones, requisição, requisições, solicitação, solicitações, requête, demande, anfrage, anfragen, richiesta, richieste,
    запрос, запросов, 请求, 請求, リクエスト, 요청]
  calls: [llamada, chamada, appel, aufrufe, chiamate, вызов, 调用, 次数, 呼び出し, 호출]
  query: [consulta, abfrage, クエリ, 조회]
  attempts: [intentos, tentativa, tentative, versuche, tentativi, попыток]
  frequent: [fréquent, häufig, часто, 频繁, 频率, 頻繁]
  server: [servidor, serveur, сервер, 服务器, 伺服器, サーバー, 서버]
  service: [servicio, serviço, dienst, servizio, сервис, 服务, 服務, サービス, 서비스]
  provider: [proveedor, provedor, fornecedor, fournisseur, anbieter, fornitore, провайдер, 上游, 第三方]
  internal: [interno, interna, interne, interner, внутренняя, 内部, 내부]
  unexpected: [inesperado, inesperada, inattendu, inattendue, unerwarteter, imprevisto, imprevista, непредвиденная, 意外, 予期しない]
  account: [cuenta, conta, compte, konto, аккаунт, счет, 账户, 账号, 帐号, アカウント, 계정, 계좌]
  user: [usuario, utilisateur, benutzer, nutzer, utente, пользователь, 用户, ユーザー, 사용자]
  key: [clave, llave, chave, clé, schlüssel, chiave, ключ, 密钥, 秘钥, キー]
  token: [jeton, токен, 令牌, トークン, 토큰]
  password: [contraseña, senha, mot de passe, passwort, пароль, 密码, パスワード, 비밀번호]
  credentials: [credencial, credenciales, credenciais, identifiants, zugangsdaten, credenziali, учетные данные, 凭证, 凭据]
  signature: [signatur, подпись, 签名, 署名, 서명]
  certificate: [certificado, certificat, zertifikat, certificato, сертификат, 证书, 証明書, 인증서]
  authentication: [autenticación, autenticação, autenticado, autenticada, authentification, authentifizierung, autenticazione,
    аутентификация, авторизация, 认证, 鉴权, 身份验证, 認証, 인증]
  login: [iniciar sesión, inicio sesión, anmeldung, angemeldet, войти, 登录, 登入, ログイン, 로그인]
  session: [sesión, sessão, sitzung, sessione, сессия, 会话, セッション, 세션]
  refresh: [renovar, refrescar, rafraîchi, rafraîchir, erneuern, обновить, 刷新]
  permission: [permiso, permissão, permissões, droit, berechtigung, berechtigungen, permesso, permessi,
    прав, разрешение, 权限, 權限, 権限, 권한]
  access: [acceso, acesso, accès, zugriff, accesso, доступ, 访问, 存取, アクセス, 접근]
  plan: [plano, forfait, tarif, piano, тариф, 套餐, プラン, 요금제]
  subscription: [suscripción, assinatura, abonnement, abbonamento, подписка, 订阅, 会员, 구독]
  feature: [función, funcionalidad, funcionalidade, fonctionnalité, funktion, funzionalità, 功能, 機能, 기능]
  free: [gratuito, gratuita, gratuit, kostenlos, бесплатный, 免费, 無料, 무료]
  upgrade: [アップグレード, 업그레이드]
  balance: [saldo, solde, guthaben, баланс, 余额, 餘額, 残高, 잔액]
  credits: [crédito, crediti, кредитов, 积分, 点数, クレジット, 크레딧]
  funds: [fondo, fundo, fonds, fondi, средств, 资金]
  payment: [pago, pagamento, paiement, zahlung, оплата, платеж, 支付, 付款, 支払い, 결제]
  card: [tarjeta, cartão, karte, carta, карта, 银行卡, カード, 카드]
  invoice: [factura, fatura, comprobante, facture, rechnung, fattura, 发票, 账单]
  amount: [monto, importe, montant, betrag, importo, сумма, 金额, 金額, 금액]
  order: [pedido, orden, commande, bestellung, ordine, заказ, 订单, 注文, 주문]
  transaction: [transacción, transação, transaktion, transazione, транзакция, 交易, 取引, 거래]
  daily: [diario, diaria, por día, por dia, quotidien, quotidienne, täglich, tägliches, giornaliero, giornaliera,
    суточный, дневной, 每日, 每天, 当日, 일일]
  today: [hoy, hoje, aujourd, heute, oggi, сегодня, 今日, 今天, 本日, 오늘]
  monthly: [mensual, mensal, mensuel, mensuelle, monatlich, monatliches, mensile, месячный, 每月, 本月, 今月, 월간]
  per minute: [por minuto, par minute, pro minute, al minuto, в минуту, 每分钟, 분당]
  per second: [por segundo, par seconde, pro sekunde, в секунду, 每秒, 초당]
  parameter: [parámetro, paramètre, параметр, 参数, 參數, パラメータ, 引数, 파라미터]
  field: [campo, champ, feld, campi, поле, 字段, フィールド, 項目, 필드]
  value: [valor, valores, valeur, wert, valore, значение, 值, 値, 값]
  format: [formato, формат, 格式, 形式, 형식]
  type: [tipo, тип, 类型, 유형]
  date: [fecha, datum, дата, 日期, 日付, 날짜]
  name: [nombre, nome, имя, 名称, 名前, 이름]
  number: [número, numéro, nummer, номер, 号码, 番号, 번호]
  data: [dato, dado, données, daten, dati, данные, 数据, データ, 데이터]
  file: [archivo, arquivo, fichero, fichier, datei, файл, 文件, 檔案, ファイル, 파일]
  resource: [recurso, ressource, risorsa, ресурс, 资源, リソース, 리소스]
  record: [registro, enregistrement, datensatz, запись, 记录]
  status: [estado, situação, état, statut, zustand, stato, статус, состояние, 状态, 状態, 상태]
  validation: [validación, validação, validierung, validazione, валидация, проверка, 校验, 验证, 検証, 검증]
  syntax: [sintaxis, sintaxe, syntaxe, sintassi, синтаксис, 语法, 構文]
  parse: [analizar, interpretar, analyser, разобрать, 解析]
  operation: [operación, operação, vorgang, operazione, операция, 操作, 작업]
  policy: [política, politique, richtlinie, политика, 策略, 政策, ポリシー, 정책]
  security: [seguridad, segurança, sécurité, sicherheit, sicurezza, безопасности, 安全, セキュリティ, 보안]
  content: [contenido, conteúdo, contenu, inhalt, contenuto, контент, 内容, コンテンツ]
  tool: [herramienta, ferramenta, outil, werkzeug, strumento, инструмент, 工具, ツール, 도구]
  another: [otro, otra, outro, outra, autre, anderer, anderen, altro, altra, другой, другим, 其他, 另一, 別の, 다른]
  first: [primero, primeiro, abord, zuerst, сначала, 请先, 先に, 먼저]
  later: [más tarde, mais tarde, plus tard, später, più tardi, позже, 稍后, しばらく, 잠시 후]
  retry: [reintente, reintentar, nuevamente, novamente, réessayer, réessayez, erneut, riprova,
    повторите, 重试, 再试, 再試行, 다시 시도]
  get: [obtener, obter, buscar, obtenir, récupérer, abrufen, ottenere, получить, 获取, 查询, 取得]
  create: [crear, criar, créer, erstellen, creare, создать, 创建, 作成, 생성]
  send: [enviar, envío, enviado, enviada, envoyer, senden, inviare, отправить, 发送, 送信, 전송]
