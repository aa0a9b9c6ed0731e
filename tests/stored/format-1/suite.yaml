name: stored
system: Name the colour.
prompt: "{{text}}"
schema:
  type: object
  properties:
    color: {type: string}
    note: {type: string}
  required: [color]
tools:
  look:
    description: Looks at the thing.
    parameters: {type: object, properties: {thing: {type: string}}, required: [thing]}
    result: {seen: teal}
cases:
  - {id: looks, text: looks, expect: {color: teal}, tags: [critical], files: [dot.png]}
  - {id: 청록, text: 청록, expect: {color: teal, note: null}}
  - {id: harmful, text: harmful, expect_refusal: true}
targets:
  - {name: chat, route: openai-chat, model: made-up, base_url: "${STORED_URL}", modes: [prompt, strict], price: {input: 1, output: 2}}
  - {name: responses, route: openai-responses, model: made-up, base_url: "${STORED_URL}", stream: true}
  - {name: messages, route: anthropic-messages, model: made-up, base_url: "${STORED_URL}", modes: [json, tool]}
  - {name: gemini, route: gemini-generate, model: made-up, base_url: "${STORED_URL}", modes: [tool]}
repeats: 2
concurrency: 1
max_errors: 20%
gates:
  - pass >= 50%
  - {require: pass >= 100%, tag: critical, target: chat, per: case}
