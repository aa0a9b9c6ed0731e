# Model-written cases about made-up firms. Only the fields that `expect` names are compared.

- id: plain
  text: |
    Harbour Paper Ltd, Bristol. Invoice HP-1042, due 15 March 2027.
    4 x A4 paper at £5.50
    1 x stapler at £12.00
    Total £34.00
  expect:
    number: HP-1042
    seller: {name: Harbour Paper Ltd, city: Bristol}
    due: 2027-03-15
    currency: GBP
    lines:
      - {item: A4 paper, quantity: 4, unit_price: 5.5}
      - {item: stapler, quantity: 1, unit_price: 12}
    total: 34

- id: decimal-commas
  text: |
    Rechnung Nr. 2027/018 - Nordlicht Technik GmbH, Kiel
    2 Stk. Monitor zu je 1.249,50 €
    Gesamt: 2.499,00 €, zahlbar bis 03.02.2027
  expect:
    number: 2027/018
    due: 2027-02-03
    currency: EUR
    lines: [{quantity: 2, unit_price: 1249.5}]
    total: 2499

- id: nothing-to-invent
  text: "Invoice 77 from Pixel Orchard: three hours of design at 80 US dollars each. Ship to our Denver office."
  expect:
    seller: {name: Pixel Orchard, city: null} # Denver is the buyer's
    due: null
    total: 240

- id: discount
  text: |
    INV-0093 | Copper Kettle Catering, Leeds
    Lunch box, 12 @ £9.00 ... £108.00
    Loyalty discount ... -£8.00
    To pay: £100.00
  expect:
    lines:
      - {item: lunch box, quantity: 12, unit_price: 9}
      - {item: discount, unit_price: -8}
    total: 100

- id: unlabelled # scored by the schema and the check alone
  text: "Fernway Cycles, Utrecht, invoice F-311. Two tyres at €31.25, one chain at €19.90. Total €82.40."
