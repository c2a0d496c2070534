-- Secret formats of your own, as Lua patterns. Each match becomes [redacted] in all that is derived
-- from a session. The lists of every layer apply together, on top of the built-in formats (API
-- keys, tokens, private keys, passwords), which no script can switch off.
--
-- For example, "ACME%-%x+" takes ACME-00c0ffee.

---@type string[]
return {}
