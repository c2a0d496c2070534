-- Fewer memory passes, under a lower daily cap.
return {
  consolidateTurns = 15,
  consolidateIntervalMs = wk.minutes(20),
  maxDailyTokens = 300000,
}
