# Spanish. Accents make no difference, and a plural in -s need not be listed.
fillers: [el, la, los, las, un, una, es, esta, están, ha, han, sido, fue, se, de, del, su, sus, tu, tus, este, lo, al]
reporting: [mensaje, detalle, motivo, código, respuesta]
advising: [favor, verifica, verifique, revisa, revise, comprueba, compruebe, asegúrate, asegúrese, intenta, intente, consulta, contacta, contacte]
units:
  1ms: [milisegundo, milisegundos]
  1s: [seg, segundo, segundos]
  1m: [minuto, minutos]
  1h: [hora, horas]
  24h: [día, días, dia, dias]
waits:
  - <retry> nuevo|nuevamente|novamente|otra_vez <in> <number> <time_unit>
  - -tiempo espera <number> <time_unit>

ideas:
  vacuous: [herramienta, ejecutar, ocurrió, falló, desconocido, inesperado, producido]
  status_word: [estado, código, devolvió, respondió, respondió con]
  size_unit: [caracteres]
  retry: [reintenta, reintente, reintentar, reinténtalo, intenta, intente, inténtalo, inténtelo, intentarlo, intentar, espere, esperar]
  lifts: [restablece, reinicia, renueva]
  in: [en, tras, después, dentro]
  absent: [no encontrado, no encontrada, no encontró, no encontraron, no encuentra, no existe, no existen, inexistente, no encontramos, no pudo encontrar, no puede encontrar]
  cannot: [no pudo, no puede, no pueden, no posible, imposible, no pudimos, no podido]
  missing: [falta, faltan, faltante, ausente, no proporcionado, no proporcionada]
  unset: [no configurado, no configurada, sin configurar, no definida, no definido]
  required: [requerido, requerida, obligatorio, obligatoria, necesario, necesaria]
  needs: [requiere, necesita]
  invalid: [inválido, inválida, no válido, no válida, incorrecto, incorrecta, erróneo, errónea, mal formado, mal formada]
  expired: [expirado, expirada, expiró, caducado, caducada, caducó, vencido, vencida, venció, revocado, revocada]
  unknown: [desconocida, no reconocido, no reconocida]
  unsupported: [no soportado, no soportada, no admitido, no admitida, no compatible]
  exceeded: [excedido, excedida, excede, excedió, excediste, superado, superada, supera, superó, superaste, alcanzado, alcanzada, alcanzó, alcanzaste, sobrepasado]
  spent: [agotado, agotada, agotó, agotaron, agotaste, consumido, acabaron, acabó]
  lacking: [insuficiente, carece]
  denied: [denegado, denegada, prohibido, prohibida, no permitido, no permitida, rechazado, rechazada, declinado, declinada]
  blocked: [bloqueado, bloqueada, bloqueó]
  disabled: [deshabilitado, deshabilitada, desactivado, desactivada, suspendido, suspendida, inactivo, inactiva]
  too_big: [demasiado grande, demasiado largo, demasiado larga, muy grande, demasiado pesado]
  too_many: [demasiados, demasiadas]
  ended: [cerrada, cerró, perdida, perdió, interrumpida, interrumpió, restablecida, reiniciada]
  down: [no disponible, indisponible, caído, fuera de servicio, inaccesible]
  failed: [falló, fallo, fallido, fallida]
  credential: [clave de api, clave api, llave de api, credencial, credenciales, contraseña, clave de acceso]
  authentication: [autenticación, inicio de sesión]
  permission: [permiso, privilegio, rol]
  money: [crédito, saldo, fondo, presupuesto]
  plan: [suscripción, licencia]
  limit: [límite, cuota, cupo, máximo, tope]
  quota: [cuota, cupo]
  short_window: [por segundo, por minuto]
  long_window: [diario, diaria, mensual, mensuales, semanal, por hora, por día, por mes, hoy, mañana]
  argument: [campo, parámetro, argumento, valor]
  record: [recurso, archivo, usuario, cliente, pedido, factura, registro]
  service: [servicio, servidor, sistema]
  upstream: [proveedor, servicio externo]
  connection: [conexión]
  policy: [política, regla, filtro, moderación, cortafuegos]
  allow_list: [lista blanca, lista de permitidos]
  setting: [variable de entorno, configuración]
  tool: [herramienta]
  session: [sesión]
  scope: [alcance, ámbito]
  busy: [ocupado, ocupada]
  another: [otro, otra]
  working: [procesando, en curso, en proceso, en ejecución]
  rate_limit: [límite de tasa, límite de velocidad, límite de frecuencia, límite de peticiones, límite de solicitudes, demasiadas solicitudes, demasiadas peticiones,
    demasiados intentos, demasiadas llamadas, demasiado rápido]

rules:
  - name: argumentos no válidos
    category: invalid_arguments
    weight: 58
    text:
      - campo|parámetro|argumento|valor|formato|fecha|datos|correo|teléfono|solicitud|petición|número .. <invalid>|<required>
      - <missing> .. campo|parámetro|argumento|valor|dato
      - error|errores|<failed> .. validación|sintaxis
      - debe|deben ser|tener|contener|incluir|especificar|indicar|proporcionar
      - no puede (estar|ser) vacío|vacía|nulo|negativo
      - mutuamente excluyentes|exclusivos
      - fuera de rango
    examples: [La fecha de inicio no es válida, El importe debe ser mayor que cero, Falta el parametro destino]
  - {name: herramienta desconocida, category: unknown_tool, weight: 90, text: [herramienta <unknown>, <absent> herramienta], examples: ["Herramienta desconocida: sumar"]}
  - {name: ya no está, category: not_found, weight: 64, text: [ya no disponible, no hay ningún|ninguna, <record> eliminado|eliminada], examples: [El archivo fue eliminado]}
  - name: ya existe
    category: conflict
    weight: 66
    text: [ya existe|existen|existente|registrado|registrada|informado|informada|creado|creada|utilizado|utilizada|en_uso, duplicado|duplicada, modificado|modificada .. por_otro|por_otra|desde, conflicto de versión|versiones]
    examples: [Ya existe un contacto con ese correo, El documento fue modificado por otro usuario]
  - name: estado incompatible
    category: invalid_state
    weight: 66
    text:
      - estado actual|incompatible|<invalid>
      - no puede|pueden .. archivado|archivada|cerrado|cerrada|cancelado|cancelada|finalizado|finalizada|pagado|pagada|enviado|enviada
      - ya archivado|archivada|cerrado|cerrada|cancelado|cancelada|finalizado|finalizada|pagado|pagada|enviado|enviada|procesado|procesada
      - conversación|campaña|pedido|ticket|proyecto archivado|archivada|cerrado|cerrada|finalizado|finalizada
      - primero debe|debes
    examples: [No se puede editar una campaña finalizada, La factura ya fue pagada]
  - {name: demasiado grande, category: too_large, weight: 72, text: [tamaño|longitud ~ <exceeded>], examples: [El adjunto supera el tamaño máximo]}
  - name: sin autenticar
    category: unauthenticated
    weight: 64
    text: [no autenticado|autenticada, inicia|iniciar|inicie sesión, <failed> <authentication>, no autorizado $, clave|llave .. <invalid>|<expired>]
    examples: [Debes iniciar sesión, Error de autenticación, La clave fue revocada]
  - name: sin permiso
    category: permission_denied
    weight: 68
    text: [no tiene|tienes|cuenta|cuentas|dispone .. permiso|acceso|privilegio|autorización, sin permiso|acceso, no autorizado|autorizada para, acceso <denied>]
    examples: [No cuenta con los permisos necesarios, Acceso denegado]
  - name: fuera del plan
    category: plan_restricted
    weight: 76
    text: [<plan> .. no incluye|permite|admite|cubre, no disponible|incluido|incluida .. <plan>, solo|requiere|exclusiva .. <plan>,
      límite|limite|máximo (<number>) usuario|proyecto|projeto|miembro|membro|contacto|contato|almacenamiento|armazenamento .. <plan>|<exceeded>]
    examples: [Tu plan no incluye informes, Esta función solo está disponible en el plan Pro]
  - name: sin saldo
    category: payment_required
    weight: 78
    text: [sin <money>, no tiene|tienes|quedan|queda|hay .. <money>, crédito|saldo|fondo|presupuesto ~ <exceeded>, pago|tarjeta .. <required>|<denied>|vencida|vencido|pendiente|fallido, falta de pago, recarga, insuficiencia <money>, suscripción|licencia|trial|prueba|periodo_prueba .. expirado|expirada|expiró|caducado|caducada|vencido|vencida]
    examples: [Te has quedado sin créditos, Tu suscripción ha vencido]
  - name: cuota agotada
    category: quota_exhausted
    weight: 82
    text: [<limit> .. diario|diaria|mensual|mensuales|semanal|por_hora|por_día|por_mes|hoy]
    examples: [Alcanzaste el límite diario de mensajes]
  - {name: bloqueado por una regla, category: policy_blocked, weight: 76, text: [<blocked>|<denied> por .. <policy>, infringe|viola .. política, modo solo lectura, no .. <allow_list>], examples: [Bloqueado por la política de seguridad]}
  - {name: mal configurado, category: misconfigured, weight: 76, text: [no (tiene|hay) configurado|configurada, <missing> .. variable_entorno, no instalado|instalada, no reconoce como comando, <absent> programa|módulo|comando|ejecutable], examples: [La integración no está configurada]}
  - {name: en uso, category: busy, weight: 74, text: [<blocked> por <another>, ya|todavía|aún .. <working>, siendo procesado|procesada|utilizado|usado], examples: [El registro está bloqueado por otro proceso]}
  - name: tiempo agotado
    category: timeout
    weight: 68
    text: [tiempo ~ agotado|agotó|excedido|superado|expirado|expiró, tardó demasiado, no respondió a tiempo]
    examples: [Se agotó el tiempo de espera]
  - {name: conexión perdida, category: connection_lost, weight: 66, text: [perdió|cerró|interrumpió|interrupción .. conexión], examples: [Se perdió la conexión]}
  - name: no disponible
    category: unavailable
    weight: 62
    text: [temporalmente <down>, <cannot> conectar|conectarse|establecer, conexión rechazada|denegada, en mantenimiento, sobrecargado|saturado]
    examples: [No se pudo conectar con el servidor, Estamos en mantenimiento]
  - {name: fallo del proveedor, category: upstream_error, weight: 42, text: [<failed> (en) proveedor|servicio_externo], examples: [Error del proveedor]}
  - {name: error interno, category: internal_error, weight: 32, text: [error interno|servidor], examples: [Error interno del servidor]}
  - {name: cancelado, category: cancelled, weight: 80, text: [cancelado|cancelada|rechazada por usuario, usuario canceló|rechazó], examples: [Operación cancelada por el usuario]}
