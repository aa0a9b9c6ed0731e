# An ordinary JSON Schema. It is fitted to each provider's rules as it is sent.
type: object
properties:
  number: {type: string, description: "The invoice's number, as printed"}
  seller:
    type: object
    properties:
      name: {type: string}
      city: {type: [string, "null"]}
    required: [name, city]
  due: {type: [string, "null"], format: date, description: The last day to pay}
  currency: {type: string, enum: [EUR, GBP, USD]}
  lines:
    type: array
    minItems: 1
    items:
      type: object
      properties:
        item: {type: string}
        quantity: {type: integer, minimum: 1}
        unit_price: {type: number, description: Negative for a discount}
      required: [item, quantity, unit_price]
  total: {type: number}
required: [number, seller, due, currency, lines, total]
