# The rig finds the native program itself. The install script could start it, with the network.
allowBuilds:
  '@anthropic-ai/claude-code': false
