# Chinese, simplified and traditional. Each character counts as a word.
units:
  1ms: [毫秒]
  1s: [秒]
  1m: [分钟, 分鐘, 分]
  1h: [小时, 小時]
waits:
  - <number> <time_unit> 后|後 .. 试|試
implied_waits:
  - <number> <time_unit> 后|後
ideas:
  vacuous: [错误, 失败, 调用, 工具, 执行, 未知]
  status_word: [状态码, 狀態碼, 错误码]
  zh_credential: [授权码, 访问令牌, 授权, 用户名或密码, secret, ak, 密钥, 密鑰, 金鑰, 秘钥, 令牌, 凭证, 憑證, 凭据, 密码, 签名, token, key, cookie]
  zh_over: [用光, 不够, 超额, 过多, 到达, 超过, 超出, 超限, 已达, 达到, 用完, 用尽, 耗尽, 不足, 已满, 超過, 已達, 用盡, 上限]
rules:
  - name: 参数错误
    category: invalid_arguments
    weight: 58
    text: [参数|參數|字段|格式|输入|类型|请求体|入参 ... 错误|錯誤|无效|無效|不正确|不合法|非法|有误|缺失|异常|不支持, 缺少|无效|非法 .. 参数|參數|字段, 不能为空|不能為空|必填|必须|必須|必需|不能超过|不能大于|不能小于|请提供|请输入|请指定|校验失败|验证失败|语法错误|不支持的|取值范围]
    examples: [参数格式错误, 名称不能为空]
  - {name: 未知工具, category: unknown_tool, weight: 90, text: [未知工具|未知的工具|找不到工具|未找到工具, 工具 .. 不存在|未找到, 未找到|找不到|没有 .. 的工具], examples: [工具不存在]}
  - {name: 不存在, category: not_found, weight: 60, text: [不存在|未找到|找不到|无法找到|没有找到|未查询到|查询不到|没有匹配|无此|已删除|已被删除], examples: [订单不存在]}
  - {name: 已存在, category: conflict, weight: 66, text: [已存在|已经存在|已被占用|已被注册|重复|冲突|衝突], examples: [用户名已存在]}
  - {name: 状态不允许, category: invalid_state, weight: 56, text: [状态 .. 不允许|不支持|不正确|无法, 已归档|已结束|已关闭|已完成|已取消|未初始化|未打开|未选择|尚未|请先], examples: [当前状态不允许取消]}
  - {name: 过大, category: too_large, weight: 70, text: [-量 过大|太大, 上下文 ~ <zh_over>, 过长|太长|過大|過長, 大小|长度 ~ <zh_over>], examples: [文件大小超过限制]}
  - name: 认证失败
    category: unauthenticated
    weight: 68
    text: [<zh_credential> ~ 无效|無效|过期|過期|失效|错误|不正确|不合法|非法|不对|缺失|为空|不存在, 缺少|未提供 .. <zh_credential>, 认证|鉴权|身份验证|認證|登录 .. 失败|失敗|过期|失效, 未登录|未授权|未授權|未认证|请先登录|重新登录]
    examples: [令牌已过期, 身份验证失败]
  - {name: 没有权限, category: permission_denied, weight: 68, text: [无权|無權|没有权限|沒有權限|权限不足|權限不足|拒绝访问|禁止访问|访问被拒绝|权限被拒绝|未开通|被禁用|被封禁|已停用, 没有|无|缺少 ... 权限], examples: [您没有访问该资源的权限]}
  - {name: 套餐不支持, category: plan_restricted, weight: 76, text: [套餐 .. 不支持|不包含, 升级 .. 套餐|会员, 仅限|需要|仅支持|仅对 .. 会员|付费|企业版|专业版|订阅, 免费版|免费用户 .. 不支持|无法|不能], examples: [当前套餐不支持此功能]}
  - {name: 余额不足, category: payment_required, weight: 78, text: [余额|餘額|积分|点数 .. <zh_over>, 令牌|账户|用户 .. 额度 .. 用尽|不足|用完, 欠费|欠費|充值|续费|已到期|资源包], examples: [账户余额不足]}
  - {name: 请求频繁, category: rate_limited, weight: 68, text: [频繁|頻繁|限流|请求过多|请求过快|请求太多|请求太快|访问过快|速率限制, 频率|频次|并发|速率|qps ~ <zh_over>|过高|限制, 每分钟|每秒 .. 最多|限制|上限|只能|仅能|仅限], examples: [请求过于频繁，请稍后再试]}
  - {name: 配额用尽, category: quota_exhausted, weight: 76, text: [配额|配額|额度|額度|次数|调用量|用量 ~ <zh_over>, 今日|每日|每天|当日|当天|本月|每月|每小时|日调用 ... <zh_over>|最多|限制, 次 天|日|月|小时, <zh_over> .. 每日|每天|每月|当日|今日, 小时 .. 上限|限额], unless: [并发|每秒|每分钟], examples: [今日调用次数已达上限]}
  - {name: 内容违规, category: policy_blocked, weight: 74, text: [敏感内容|敏感词|敏感信息|违规|不安全|白名单|黑名单|风控|被拦截|安全策略|内容审核|只读|验证码|不在允许|仅允许|只允许], examples: [输入包含敏感内容]}
  - {name: 未配置, category: misconfigured, weight: 74, text: [未配置|未设置|未安装|配置错误|环境变量|不是内部或外部命令, 找不到|无法找到|未找到 .. 模块|命令|程序|可执行], examples: [未配置数据库地址]}
  - {name: 处理中, category: busy, weight: 64, text: [正在处理|处理中|被锁定|死锁|正在进行], examples: [任务正在处理中]}
  - {name: 超时, category: timeout, weight: 68, text: [超时|超時|逾時, 未在 .. 时间内], examples: [请求超时]}
  - {name: 连接断开, category: connection_lost, weight: 66, text: [连接|連線 .. 断开|关闭|中断|重置|中斷, 关闭|中止|断开 ... 连接], examples: [连接已断开]}
  - {name: 不可用, category: unavailable, weight: 62, text: [不可用|无法连接|连接失败|连接不上|连接被拒绝|无法访问|未启动|未运行|访问量过大|请求量过大|负载|无可用|拒绝连接|繁忙|维护中|过载|未连接|积极拒绝, 网络 .. 错误|异常|不通], examples: [服务暂时不可用]}
  - {name: 会话失效, category: session_expired, weight: 70, text: [会话|會話 .. 过期|過期|不存在|失效|无效], examples: [会话已过期]}
  - {name: 无效, category: invalid_arguments, weight: 40, text: [无效|無效|不合法|非法|不正确|不支持], examples: [股票代码无效]}
  - {name: 响应有误, category: invalid_response, weight: 64, text: [响应|返回 .. 格式错误|解析失败|无效, 解析 .. 响应|返回], examples: [解析响应失败]}
  - {name: 用户取消, category: cancelled, weight: 76, text: [用户 .. 取消|拒绝], examples: [用户取消了操作]}
  - {name: 内部错误, category: internal_error, weight: 32, text: [内部错误|內部錯誤|系统错误|系统异常|服务器错误|服务异常|内部异常|服务器异常|服务端错误], examples: [服务器内部错误]}
