std = "luajit"
max_line_length = 120
self = false -- a method need not use its receiver
exclude_files = { "build" }

files["tests/lua"] = { std = "+busted" }
files["tests/**/*_spec.lua"] = { std = "+busted" }
files["tests/love"] = { globals = { "love" } }
files["content/piper"] = { globals = { "love" } }
files["content/siege"] = { globals = { "love" } }
