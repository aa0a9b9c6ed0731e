std = "lua54"
max_line_length = 110
-- An annotation cannot be wrapped.
max_comment_line_length = false

-- Type stubs declare functions without bodies.
files["lua/shapecheck/meta"] = { unused = false, unused_args = false }
