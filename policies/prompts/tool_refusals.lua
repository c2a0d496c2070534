-- What an agent is told when it calls a tool where Watchkeep serves no project.

---@return ToolRefusals
return function()
  return {
    off = "The user has switched Watchkeep off for this project. Go on without its tools.",
    no_project = "This session is in the home folder or above it, and Watchkeep keeps nothing "
      .. "there. Its tools work in a session that starts in a project's folder.",
    reason = "the shipped wording",
  }
end
