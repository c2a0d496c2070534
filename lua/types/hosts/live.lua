---@meta
-- What can be asked of a host that is running. A function that it leaves out is an ability that it
-- lacks. One that fails throws, unless it is declared to give `nil, message`.

---@class LiveHost
---@field stat? async fun(session: string, paths: string[], concurrency: integer, timeout_ms: integer): (string|false)[]?, string? the versions of files that only the host can see
---@field save_settings? async fun(values: table): table?, string?
---@field tell_person? async fun(session: string, news: PersonNews): boolean whether it was shown; no model sees it
---@field report_slow_command? async fun(session: string, ticket: string, said: string) it may show that, and need not wait for the outcome
---@field routes? async fun(session: string, timeout_ms: integer?): { latest: Route?, default: Route? }?, string?
---@field model_limits? async fun(route: Route, timeout_ms: integer?): ModelLimits empty if the host cannot tell
---@field complete? async fun(request: ModelRequest): ModelReply a call that fails is a reply too
---@field read_log? async fun(session: string, from: integer): LogPage every record
---@field count_archived? async fun(session: string, path: string): integer?, integer? how many records that JSONL has, if the log begins with just those; and the log's edition
---@field read_messages? async fun(session: string, from: integer): UndecodedPage
---@field read_own_messages? async fun(session: string, from: integer): MessagePage without those that a fork was seeded with
---@field one_log? boolean those three read the same log, so one's answer can stand in for another's
---@field logs_late? boolean its log may still grow after it has told of a turn's end
---@field rewound? async fun(session: string): LineRange[] the positions that rewinds have taken back, as far as the log has been read
---@field forget? fun(session: string) the session has closed
---@field measure? async fun(session: string): Measurement
---@field turns? async fun(session: string): Turns
---@field subagents? async fun(session: string): { running: boolean?, unsettled_ms: integer? } empty if the host cannot tell
---@field open_successor? async fun(session: string): Successor
---@field earlier_successors? async fun(project: Project, session: string): SuccessorName[] those that only the host's own logs tell of

---@class ModelLimits
---@field window? integer the context window
---@field max_tokens? integer the most that the model writes
---@field efforts? string[] what it offers, lowest first

---@class ModelRequest: Prompt
---@field route Route
---@field effort? string
---@field max_tokens integer
---@field deadline_ms integer

---@class ModelReply
---@field text string
---@field finish "stop"|"max-tokens"|"aborted"|"error"
---@field failure? string
---@field tokens? integer what the call used

---One record of a conversation.
---@class ConversationEntry
---@field position integer its place in the log
---@field time number epoch milliseconds, or 0
---@field message? Message
---@field bytes integer of its record
---@field is_landmark boolean a host that renumbers its log neither adds nor drops such a record
---@field is_live? boolean it was logged since skills were last turned on; only a host with one log tells

---What a page says of a log that is a file, which can be lost or rewritten while its session is open.
---@class LogState
---@field edition? integer rises from 0 each time that earlier positions cease to hold
---@field is_absent? boolean there is no log at present, which says nothing of what it held

---@class LogPage: LogState
---@field header string the archive's first line
---@field lines string[] the records as the host logged them; at least one while any remain
---@field title? string one that the host keeps outside its log
---@field total integer how many the session has; any higher number while that is not known
---@field own_entries? fun(): ConversationEntry[] decodes what `read_own_messages` would give of these lines

---@class MessagePage: LogState
---@field entries ConversationEntry[]
---@field next? integer where the next page starts, if there is one
---@field total? integer how many records the log has; only a host with one log tells

---Plain data, for a job to decode.
---@class UndecodedPage
---@field transcript? Transcript a whole conversation, in place of lines
---@field lines? string[]
---@field decoder? string the module whose function makes a ConversationEntry, or nil, of a line
---@field next? integer where the next page starts, if there is one

---@class Measurement
---@field lacks? string the host feature without which there is no handoff
---@field successor? string the session that this one has handed off to
---@field window? integer
---@field tokens? integer what the next request would carry
---@field message_tokens integer the host's estimate of the conversation in that
---@field counted? table<integer, integer> its estimate of each message, by position
---@field goal? "running"|"at rest" whether it is about to start a round of an unfinished goal
---@field preamble string the system prompt and the tools
---@field injected string the context that a session is given at its start

---@class Turns
---@field last_start integer the position of the newest turn's start, or -1
---@field running? boolean that turn has not ended
---@field goal_runs? boolean the host will start another turn by itself, for the session's goal
---@field planning? boolean the session is in plan mode

---A handoff's new session, from its creation until it has taken over or been undone.
---@class Successor
---@field id string
---@field copy_permissions async fun(): boolean whether it now has those of the session before it
---@field select_model async fun(route: Route)
---@field copy_goal async fun() gives it that session's goal, at rest
---@field deliver async fun(said: string, lineage: Lineage) starts it on its first message
---@field finish async fun(ending: "done"|"abandoned"|"failed"): string? gives its title, if it took one
