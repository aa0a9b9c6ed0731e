# yaml-language-server: $schema=.shapecheck/suite.schema.json
#
# One task: a prompt, a schema, some cases, and what to try them on. Fill in a target at the end, then:
#   shapecheck run suite.yaml --dry-run    shows what would be sent
#   shapecheck run suite.yaml

system: Extract the booking request. Use null for what is not said.
prompt: "{{text}}" # filled in from each case

# The JSON Schema of an answer, or the name of a .json or .yaml file.
schema:
  type: object
  properties:
    guests: {type: integer, minimum: 1}
    place:
      type: object
      properties:
        name: {type: [string, "null"]}
        city: {type: [string, "null"]}
      required: [name, city]
      additionalProperties: false
  required: [guests, place]
  additionalProperties: false

# Only the fields that `expect` names are scored. For more cases, name a .csv or .jsonl file here.
cases:
  - id: whole
    text: A table for 4 at Olive House in Lisbon, please.
    expect: {guests: 4, place: {name: Olive House, city: Lisbon}}
  - id: no-name
    text: Find my sister and me somewhere to eat in Osaka.
    expect: {guests: 2, place: {name: null, city: Osaka}}
  - id: no-city
    text: Can Blue Door fit six of us?
    expect: {guests: 6, place: {name: Blue Door, city: null}}

modes: [strict] # also: prompt, json, schema, tool, strict-tool
shapes: [original, flat, reasoning-first] # layouts of the schema to compare; or: all

# A run that misses a gate exits with 1.
# gates:
#   - pass >= 90%

# Take the `#` off one of these, and name your model.
targets:
#  - openai/MODEL # reads OPENAI_API_KEY; also anthropic/, gemini/, ollama/ and more
#  - {route: openai-chat, model: MODEL, base_url: "http://127.0.0.1:8080/v1"}
