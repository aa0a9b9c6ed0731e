-- No rules, for a server that takes any schema.
---@type Dialect
return { title = "no dialect", date = "2026-12-25", sources = {}, keywords = {} }
