-- How much an agent may do to the memory with the project_memory tool.

---@return MemoryToolLimits
return function()
  return {
    entry_chars = 1500,
    free_forgets = 3, -- in a session; later ones wait for a person
    held_requests = 20,
    candidates = 8,
    near_likeness = 0.25, -- to be listed when nothing matches
    forgotten_likeness = 0.7, -- to count as a forgotten entry in other words
    reason = "the shipped limits",
  }
end
