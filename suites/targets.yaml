# The targets that the examples share. Choose one as you run:
#   TARGET=openai/gpt-6-astra shapecheck run suites/maths.lua
# or list your own here. Every suite that names this file then tries them all.

- ${TARGET:-ollama/qwen3} # provider/model; a hosted provider reads its usual key variable

# Any server that speaks one of the routes:
# - name: gateway
#   route: openai-chat
#   model: small
#   base_url: https://gateway.example.com/v1
#   api_key_env: GATEWAY_KEY
