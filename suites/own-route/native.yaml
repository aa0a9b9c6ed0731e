# A route of your own: Ollama's native API, beside its OpenAI-compatible one. Do they answer alike?

system: Sort the support ticket.
prompt: "{{text}}"
schema:
  type: object
  properties:
    team: {type: string, enum: [billing, technical, account, other]}
    urgent: {type: boolean}
  required: [team, urgent]
cases: ../classification/tickets.csv

script: ollama_chat.lua
targets:
  - provider: ollama
    route: [ollama-chat, openai-chat] # a target for each
    model: ${MODEL:-qwen3}
    base_url: ${LOCAL_URL:-http://127.0.0.1:11434}
modes: [json, strict]
