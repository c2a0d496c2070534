-- Asks for the summary in Japanese. The system prompt stays the shipped one.

local HEADINGS = {
  "## 目標",
  "## 現状",
  "## 決定事項",
  "## ファイル",
  "## 次の手順",
  "## 未解決の問題",
}

local REQUEST = [[
それでは、日本語で要約を書いてください。次の6つの見出しをこの順に使い、最初の見出しの前には何も書かないでください。パス、コマンド、識別子は翻訳しないでください。書くことがない見出しには「なし」と書いてください。

%s
ユーザーが望んでいることと、完了の条件。
%s
終わったこと、途中のこと、直近の確認の結果。
%s
選んだ方針とその理由、ユーザーが示した制約、試して失敗したこと。
%s
重要なファイルと、それぞれの役割。
%s
残っている作業を、すぐ着手できる具体さで順に。
%s
不明な点や、ユーザーが決めるべきこと。]]

---@param facts SummaryPromptFacts
---@param next fun(facts: SummaryPromptFacts): SummaryPromptAnswer
---@return SummaryPromptAnswer? answer nil leaves other languages to the layer below
return function(facts, next)
  if facts.language ~= "ja" then
    return nil
  end
  return wk.merge(next(facts), {
    request = REQUEST:format(table.unpack(HEADINGS)),
    headings = HEADINGS,
    reason = "in Japanese",
  })
end
