type: object
properties:
  customer: {type: [string, "null"], description: a name or null}
  drink:
    type: object
    properties:
      kind: {enum: [latte, espresso, mocha, tea]}
      cups: {type: integer, minimum: 1, description: how many}
    required: [kind, cups]
  table_number: {type: integer, description: if given}
required: [customer, drink]
