# A suite in Korean: the prompt, the keys, the cases and their ids. 배달 주문에서 항목을 뽑아냅니다.

system: 배달 주문에서 정보를 추출하세요. 언급되지 않은 값은 null로 두세요.
prompt: "{{주문}}"
schema:
  type: object
  properties:
    메뉴: {type: string, description: 주문한 음식의 이름}
    수량: {type: integer, minimum: 1}
    결제: {type: [string, "null"], enum: [카드, 현금, null]}
    배달지:
      type: object
      properties:
        동네: {type: [string, "null"], description: "동 이름만 (예: 역삼동)"}
        호수: {type: [integer, "null"]}
      required: [동네, 호수]
  required: [메뉴, 수량, 결제, 배달지]

cases: orders.csv # model-written
blank: null # an empty `expect.` cell means that the answer must be null
# encoding: cp949 # for a file that Korean Excel saved as plain CSV

targets: ../targets.yaml
shapes: [original, flat]

# Hangul compares equal whether it comes composed or as separate jamo.
compare:
  /메뉴: contains # "양념치킨" and "양념 치킨" both hold "치킨"

gates:
  - adherence >= 100%
