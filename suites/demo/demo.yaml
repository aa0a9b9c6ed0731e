# Which layout of one schema gets the most café orders right from a small model?
# `make demo` replays a recording of this suite, so a change to its requests needs `make record-demo`.
name: cafe-orders
system: |-
  Schema: {{schema}}
  Turn the café order into JSON data that fits the schema.
  Write minified JSON with no spaces or line breaks, starting with {"
prompt: |-
  Order: {{text}}
  Who ordered which drink, and how many?
schema: order.schema.yaml
cases: orders.csv # written and labelled by a language model
blank: null
compare:
  /customer: fold
example:
  customer: Robin
  drink: {kind: mocha, cups: 1}
  table_number: 30
targets:
  - provider: llamacpp
    model: smollm2-360m
    base_url: ${LOCAL_URL:-http://127.0.0.1:8080}
modes: [prompt, strict]
shapes: all
temperature: 0
max_tokens: 80
concurrency: 16
