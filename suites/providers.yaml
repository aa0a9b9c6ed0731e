# A provider comparison: one task across models and ways of asking.
# It needs OPENAI_API_KEY, ANTHROPIC_API_KEY and GEMINI_API_KEY; --target picks some, and --dry-run needs none.

system: Extract the invoice. Use null for what it does not say. Write dates as YYYY-MM-DD.
prompt: "{{text}}"
schema: extraction/invoice.schema.yaml
cases: extraction/cases.yaml
compare:
  /seller: fold
  /lines: unordered
  /lines/*/item: [contains, fold]
  /total: {tolerance: 0.005}

# Put in the models that you use. For costs and --max-cost, give each a `price: {input, output}`
# per million tokens.
targets:
  - name: openai
    provider: openai
    model: gpt-6-astra
  - name: anthropic
    provider: anthropic
    model: claude-sonnet-5
  - name: gemini
    provider: gemini
    model: gemini-3-flash-preview
    rpm: 10 # to stay under a small quota

# A mode that a route lacks is skipped, and never swapped for another.
modes: [prompt, json, strict, tool]
rank_by: fields # part marks tell close models apart with fewer cases
