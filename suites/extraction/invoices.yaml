# Extraction: which layout of the schema gets the most invoices right?

system: Extract the invoice. Use null for what it does not say. Write dates as YYYY-MM-DD.
prompt: "{{text}}"
schema: invoice.schema.yaml
cases: cases.yaml
targets: ../targets.yaml

# `expect` is written once, and scores every one of these.
shapes: [original, flat, columns, reasoning-first]

# Forgive what your application would forgive. Other fields must match exactly.
compare:
  /seller: fold # letter case and spacing, in all its fields
  /lines: unordered
  /lines/*/item: [contains, fold]
  /total: {tolerance: 0.005}

# A check needs no `expect`, so it also scores cases that have none.
checks:
  adds_up: |
    local sum = 0
    for _, line in ipairs(value.lines) do
      sum = sum + line.quantity * line.unit_price
    end
    return math.abs(sum - value.total) < 0.005, ("the lines come to %.2f"):format(sum)

gates:
  - adherence >= 100% # the answer fits the schema
  - fields >= 90% # the share of expected fields that are right
