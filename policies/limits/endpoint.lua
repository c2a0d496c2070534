-- How patiently a model's endpoint is called. A pass's own deadline bounds all of it.

---@return EndpointLimits
return function()
  return {
    connect_ms = 15000,
    attempts = 4,
    first_pause_ms = 1000,
    check_ms = 10000,
    reason = "the shipped limits",
  }
end
