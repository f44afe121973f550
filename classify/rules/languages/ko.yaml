# Korean. Each syllable counts as a word, so a stem matches whatever its ending.
units:
  1s: [초]
  1m: [분]
  1h: [시간]
waits:
  - <number> <time_unit> 후 .. 다시|재시도
ideas:
  vacuous: [오류, 에러, 가 발생했습니다, 실패했습니다]
  ko_over: [초과, 도달, 소진]
  ko_invalid: [유효하지 않, 올바르지 않, 잘못, 만료]
rules:
  - {name: 잘못된 인자, category: invalid_arguments, weight: 56, text: [파라미터|매개변수|인자|입력|형식|값 ~ <ko_invalid>|누락|오류, 필수, 잘못된 요청], examples: [필수 파라미터가 누락되었습니다]}
  - {name: 없음, category: not_found, weight: 60, text: [찾을 수 없, 존재하지 않], examples: [파일을 찾을 수 없습니다]}
  - {name: 이미 있음, category: conflict, weight: 66, text: [이미 .. 존재|등록|사용, 중복], examples: [이미 등록된 이름입니다]}
  - {name: 이미 끝남, category: invalid_state, weight: 62, text: [이미 .. 취소|완료|처리|종료], examples: [이미 취소된 주문입니다]}
  - {name: 인증 실패, category: unauthenticated, weight: 68, text: [토큰|키|비밀번호 ~ <ko_invalid>, 인증|로그인 .. 실패|필요|되지, 등록되지 않은 .. 키], examples: [토큰이 만료되었습니다]}
  - {name: 권한 없음, category: permission_denied, weight: 68, text: [권한 .. 없|부족|필요, 접근 .. 거부], examples: [권한이 없습니다]}
  - {name: 잔액 부족, category: payment_required, weight: 78, text: [잔액|잔고|크레딧|포인트 .. 부족], examples: [잔액이 부족합니다]}
  - {name: 요청 과다, category: rate_limited, weight: 68, text: [너무 많은 요청, 요청 .. 너무 많, 초당|분당 ... <ko_over>], examples: [요청이 너무 많습니다]}
  - {name: 한도 소진, category: quota_exhausted, weight: 76, text: [일일|하루|월간|할당량|쿼터|사용량 ... <ko_over>], examples: [일일 호출 한도를 초과했습니다]}
  - {name: 시간 초과, category: timeout, weight: 68, text: [시간 .. 초과, 타임아웃], examples: [요청 시간이 초과되었습니다]}
  - {name: 이용 불가, category: unavailable, weight: 60, text: [연결할 수 없, 점검, 일시적], examples: [서버 점검 중입니다]}
  - {name: 내부 오류, category: internal_error, weight: 32, text: [내부|서버|시스템 .. 오류], examples: [내부 서버 오류]}
