// Every key that the engine knows, with aliases and retired ones. A newer DSH moves settings.yaml
// into the profile once, and leaves our whole section behind if one of its keys is not declared. So
// this cannot wait for an engine, and a test keeps it equal to policies/settings.lua.
export const SETTING_KEYS = `
  allowOutsideLinks archiveEnabled autoConsolidate autoLearn autolearnEnabled autolearnExpireSkills
  autolearnIntervalMs autolearnTurns backgroundIdleMs consolidateIntervalMs consolidateTurns
  debounceMs extraStepFor forceDedupeMs guardEnabled handoffAdaptive handoffBudgetRecentTokens
  handoffBudgetSummaryTokens handoffEnabled handoffKeepTokens handoffLang handoffLanguage
  handoffPendingQuestion handoffRetireReplaced handoffSummaryThinking handoffTargetTokens
  handoffThinking handoffThreshold handoffThresholdAuto handoffThresholdRatio handoffThresholdTokens
  handoffUserChars ignoredDirectories maxDailyTokens maxDiffLines maxExtraSteps maxMemoryChars
  maxNoticePaths maxOutputTokens maxTokens maxWaitMs maxWatchedFiles maxWatches memoryEnabled
  memorySharing model noticeLanguage pollIntervalMs provider respectGitignore sessionSettledDays
  statConcurrency taskMode usePolling verifyAtTurnStop
`
  .trim()
  .split(/\s+/)
