# Portuguese. Words that it spells as Spanish does are in es.yaml.
fillers: [o, os, um, uma, é, foi, foram, da, dos, das, seu, sua, você]
spellings: {não: "no"}
units:
  1s: [segundos]
ideas:
  vacuous: [erro, ocorreu, desconhecido]
  status_word: [erro]
  retry: [tente, aguarde, tentar]
  in: [em, após]
  absent: [não encontrado, não localizado, não localizada]
  cannot: [não pode, não podem, não possível, falha ao]
  required: [obrigatório, obrigatória]
  needs: [requer]
  expired: [expirou, revogado, revogada]
  exceeded: [atingido, atingida, atingiu, excedeu, ultrapassado, ultrapassou]
  spent: [esgotado, esgotada, acabaram]
  denied: [negado, negada, proibido, recusado, recusada]
  too_big: [muito grande, muito longo, grande demais]
  ended: [encerrada, fechada, interrompida]
  down: [indisponível, fora do ar, paralisado]
  failed: [erro, falha, falhou]
  credential: [chave de api, chave de acesso, senha, credenciais]
  authentication: [autenticação]
  permission: [permissão, permissões]
  plan: [plano, assinatura]
  quota: [cota]
  limit: [cota]
  long_window: [mensal]
  service: [serviço]
  connection: [conexão]
  tool: [ferramenta]
  session: [sessão]
  scope: [escopo]
  another: [outro, outra]
  working: [em andamento, em processamento]
  rate_limit: [muitas requisições, muitas solicitações, muitas tentativas, limite de requisições, limite de taxa]
rules:
  - {name: dados inválidos, category: invalid_arguments, weight: 58, text: [<failed> .. validação, dados|requisição .. <invalid>, deve ser|ter|conter], examples: [O campo nome é obrigatório e deve ter 3 letras]}
  - {name: valor errado, category: invalid_arguments, weight: 50, text: [informe|informar, não informado|informada, não pode (ser|estar) vazio|vazia|nulo, fora intervalo], examples: [Informe o CEP]}
  - {name: tamanho excedido, category: too_large, weight: 72, text: [tamanho ~ <exceeded>], examples: [Tamanho máximo excedido]}
  - {name: mal configurado, category: misconfigured, weight: 74, text: [variável ambiente], examples: [Defina a variável de ambiente]}
  - {name: sem conexão, category: unavailable, weight: 60, text: [conexão recusada, <cannot>|erro_ao conectar, em manutenção|sobrecarregado], examples: [Conexão recusada]}
  - {name: já existe, category: conflict, weight: 66, text: [já existe|cadastrado|cadastrada|registrado|em_uso], examples: [E-mail já cadastrado]}
  - {name: não autenticado, category: unauthenticated, weight: 64, text: [credenciais|credencial|credenciales|senha .. <cannot>, não autenticado, faça log_in], examples: [A senha não pode ser verificada]}
  - {name: já feito, category: invalid_state, weight: 62, text: [já realizado|realizada|efetuado|efetuada|pago|paga|cancelado|cancelada|processado|processada|finalizado|finalizada], examples: [Pedido já cancelado]}
  - {name: sem permissão, category: permission_denied, weight: 68, text: [sem|não_tem|não_possui .. <permission>|acesso, acesso <denied>], examples: [Você não tem permissão para isso]}
  - {name: fora do plano, category: plan_restricted, weight: 76, text: [não disponível .. <plan>, <plan> .. não inclui], examples: [Recurso não disponível no seu plano]}
  - {name: sem saldo, category: payment_required, weight: 78, text: [sem <money>, pagamento|cartão .. <required>|<denied>|pendente|atrasado, inadimplente], examples: [Conta sem saldo]}
  - {name: cota esgotada, category: quota_exhausted, weight: 82, text: [<limit> .. mensal|por_dia|hoje], examples: [Cota mensal esgotada]}
  - {name: tempo esgotado, category: timeout, weight: 68, text: [tempo ~ esgotado|excedido|expirou, não respondeu], examples: [Tempo limite esgotado]}
  - {name: erro interno, category: internal_error, weight: 32, text: [erro interno], examples: [Erro interno do servidor]}
