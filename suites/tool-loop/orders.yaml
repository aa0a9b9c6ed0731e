# A tool loop: does the model make the right calls, and no others, before it answers?
# The cases are model-written.

system: You help the customers of a shop. Look up what you need, and never guess.
prompt: "{{text}}"
schema:
  type: object
  properties:
    status: {type: [string, "null"], description: "The order's status, if one was found"}
    message: {type: string, description: The reply to the customer}
  required: [status, message]
targets: ../targets.yaml

modes: [tool] # the answer is one more tool, and calling it ends the loop
max_turns: 5
script: orders.lua # `find_order`, whose result depends on its arguments
tools:
  return_policy: # a tool whose result is always the same needs no script
    description: Gives the rules for returning goods
    result: {days_after_delivery: 30, postage: free}

cases:
  - id: one-call
    text: Where is order A-1001?
    expect_calls: [{name: find_order, args: {id: A-1001}}]
    expect: {status: shipped}
  - id: two-calls
    text: Can I still send back order A-1002?
    expect_calls: [{name: find_order, args: {id: A-1002}}, {name: return_policy}] # in any order
    expect: {status: delivered}
  - id: no-such-order
    text: Has order A-9999 left yet?
    expect_calls: [{name: find_order, args: {id: A-9999}}]
    expect: {status: null}
  - id: no-call
    text: Thanks, that is all for today.
    expect_calls: []
    expect: {status: null}

compare:
  /status: fold
