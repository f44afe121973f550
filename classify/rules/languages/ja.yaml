# Japanese. Each character counts as a word.
units:
  1h: [時間]
ideas:
  vacuous: [エラー, 予期しない, が発生しました, 失敗しました]
  status_word: [ステータス, ステータスコード]
  ja_over: [超え, 超過, 達し, 使い切]
rules:
  - name: 引数が不正
    category: invalid_arguments
    weight: 56
    text: [パラメータ|引数|入力|形式|値|リクエスト ~ 不正|無効|正しくありません|誤り|不足, 必須|必要があります|不正な|無効な|指定してください|入力してください]
    examples: [パラメータが不正です]
  - {name: 不明なツール, category: unknown_tool, weight: 90, text: [不明なツール, ツール .. 見つかりません|存在しません], examples: [ツールが見つかりません]}
  - {name: 見つからない, category: not_found, weight: 60, text: [見つかりません|見つかりませんでした|見つからない|存在しません|存在しない], examples: [ファイルが見つかりません]}
  - {name: 既に存在, category: conflict, weight: 66, text: [既に|すでに .. 存在|登録|使用, 重複|競合], examples: [この名前は既に使用されています]}
  - {name: 大きすぎる, category: too_large, weight: 70, text: [大きすぎ|長すぎ, サイズ|文字数 .. <ja_over>], examples: [ファイルサイズが上限を超えています]}
  - name: 認証に失敗
    category: unauthenticated
    weight: 68
    text: [認証|認可 .. 失敗|必要|エラー|されていません, トークン|キー|パスワード|認証情報 ~ 無効|期限|不正|正しくありません, ログイン .. 必要|してください]
    examples: [APIキーが無効です, 認証に失敗しました]
  - {name: 権限がない, category: permission_denied, weight: 68, text: [権限 .. ありません|不足|必要|ない, アクセス .. 拒否|禁止], examples: [この操作を行う権限がありません]}
  - {name: プラン外, category: plan_restricted, weight: 76, text: [プラン ... 利用できません|含まれていません|アップグレード], examples: [現在のプランでは利用できません]}
  - {name: 残高不足, category: payment_required, weight: 78, text: [残高|クレジット .. 不足|ありません|足りません, 支払い .. 必要|失敗], examples: [クレジットが不足しています]}
  - {name: リクエスト過多, category: rate_limited, weight: 68, text: [レート制限|レートリミット, リクエスト .. 多すぎ|制限|上限], examples: [リクエストが多すぎます。30秒後に再試行してください]}
  - {name: 利用上限, category: quota_exhausted, weight: 80, text: [本日|今月|日次|月間|日あたり|日に|毎日|毎月 ... 上限|制限, クォータ .. <ja_over>], examples: [本日の利用上限に達しました]}
  - {name: 未設定, category: misconfigured, weight: 72, text: [設定されていません|インストールされていません|未設定], examples: [環境変数が設定されていません]}
  - {name: 処理中, category: busy, weight: 64, text: [処理中|ロックされて|使用中], examples: [別のジョブが処理中です]}
  - {name: タイムアウト, category: timeout, weight: 68, text: [タイムアウト|時間切れ], examples: [接続がタイムアウトしました]}
  - {name: 切断, category: connection_lost, weight: 66, text: [切断され, 接続 .. 閉じられ|失われ], examples: [接続が切断されました]}
  - {name: 利用できない, category: unavailable, weight: 60, text: [接続できません|接続されていません|接続が拒否|起動していません|メンテナンス中|混み合って|接続に失敗, サービス|一時的に ... 利用できません], examples: [サービスは一時的に利用できません]}
  - {name: 内部エラー, category: internal_error, weight: 32, text: [内部エラー|サーバーエラー|システムエラー], examples: [内部エラーが発生しました]}
  - {name: スコープ不足, category: insufficient_scope, weight: 82, text: [スコープ ... 不足|必要|ありません|されていません], examples: [スコープが不足しています]}
  - {name: 利用者が中止, category: cancelled, weight: 76, text: [ユーザー ... キャンセル], unless: [できません], examples: [ユーザーがキャンセルしました]}
