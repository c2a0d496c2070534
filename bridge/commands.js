// The slash commands, as DSH's menu shows them. They are registered before any engine answers, so
// this is a copy, which tests/lua/operation/views_spec.lua makes from lua/operation/declared/.
export const COMMANDS = {
  autolearn: {
    description: 'Look for a workflow worth a skill now, or review candidates',
    hint: '[list | approve <name> | reject <name> | allow <name> | retire <name> | keep <name> | restore <name> | share <name>]',
  },
  context: {
    description: "Show Watchkeep's state in this project, or search its archive",
    hint: '[find <words>]',
  },
  'context-update': {
    description: 'Update the memory and the working context from this conversation now',
    hint: '(no arguments)',
  },
  handoff: {
    description: 'Hand this work to a fresh session, or set when that happens',
    hint: '[now|focus <text>|preview|status|on|off|auto|60%|target <n>|keep <n>|thinking|pending|lang]',
  },
  memory: {
    description: "Show or change the project's memory",
    hint: '[show | update | log | restore <n> | add <text> | forget <id> | why <id> | share | learn | review | accept | reject]',
  },
  policy: {
    description: "Show the policy scripts in force, and trust or revoke this project's",
    hint: '[trust]',
  },
  private: {
    description: 'Keep this session out of the archive, memory and search',
    hint: '[off]',
  },
  'session-log': {
    description: "Write this session's archive now, or import old logs",
    hint: '[import <path…>]',
  },
}
