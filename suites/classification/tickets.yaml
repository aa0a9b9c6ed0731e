# Classification: cases from a spreadsheet, two prompts compared, and gates for CI.

system: Sort the support ticket.
prompt: "{{text}}"
schema:
  type: object
  properties:
    team: {type: string, enum: [billing, technical, account, other]}
    urgent: {type: boolean}
  required: [team, urgent]
cases: tickets.csv # model-written; an empty `expect.` cell is not compared
targets: ../targets.yaml

shapes:
  - original
  - name: with-rules # the same schema, with another prompt
    system: |
      Sort the support ticket.
      billing: charges, refunds and invoices. technical: faults in the product.
      account: signing in and access. other: anything else.
      It is urgent only if work has stopped, or someone else may have got in.

repeats: 3 # the same ticket can get different answers

gates:
  - adherence >= 100%
  - {require: pass >= 80%, shape: with-rules} # the prompt that is in use
  - {require: pass >= 100%, shape: with-rules, tag: critical}
