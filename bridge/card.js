// What the settings card shows, in English and Chinese. The browser draws it from this description;
// types, ranges and inherited values come from the engine.

/** @typedef {{ en: string, zh: string }} Wording */

/** @type {(en: string, zh: string) => Wording} */
const say = (en, zh) => ({ en, zh })

const PHRASES = {
  unsaved: say('Unsaved', '未保存'),
  save: say('Save', '保存'),
  discard: say('Discard', '放弃修改'),
  reset: say('Reset', '重置'),
  saveFailed: say('The host did not store these values.', '宿主未能保存这些值。'),
  readOnly: say('These settings are read-only here.', '此处的设置为只读。'),
  footnote: say(
    "A project's own settings.lua can change what is not set here or in the profile. /context shows the result.",
    '未在此处或配置文件中设置的值，可由项目自己的 settings.lua 修改。用 /context 查看最终结果。',
  ),
  fromCard: say('Set here', '在此设置'),
  fromShorthand: say('From handoffThreshold', '来自 handoffThreshold'),
  fromProfile: say('From the profile', '来自配置文件'),
  fromScript: say('From your settings.lua', '来自你的 settings.lua'),
  fromDefault: say('Default', '默认'),
  inProject: say(
    'In {root}, settings.lua makes this {value}.',
    '在 {root} 中，settings.lua 将其设为 {value}。',
  ),
  needsRange: say('Enter a number from {min} to {max}.', '请输入 {min} 到 {max} 之间的数字。'),
  needsLeast: say('Enter a number of at least {min}.', '请输入不小于 {min} 的数字。'),
  needsChoice: say('Choose one of the listed values.', '请从列出的值中选择。'),
  needsLanguage: say(
    'Enter auto, or a code such as en or zh.',
    '请输入 auto，或 en、zh 等语言代码。',
  ),
  needsPartner: say(
    'Set both provider and model, or neither.',
    '提供方和模型须同时填写或同时留空。',
  ),
}

/** @type {Record<string, Wording>} */
const CHOICES = {
  off: say('Off', '关闭'),
  session: say('As in the session', '跟随会话'),
  defer: say('Wait for my answer first', '等我回答后再交接'),
  wait: say('Hand off and carry the question', '交接并带上问题'),
}

/** @type {{ title: Wording, fields: Record<string, [label: Wording, hint: Wording]> }[]} */
const GROUPS = [
  {
    title: say('Memory consolidation', '记忆整理'),
    fields: {
      archiveEnabled: [
        say('Archive sessions', '归档会话'),
        say(
          'Keep a copy of each session under .agents/memory.',
          '在 .agents/memory 下保留每个会话的副本。',
        ),
      ],
      autoConsolidate: [
        say('Update memory automatically', '自动更新记忆'),
        say('/context-update works either way.', '无论是否开启，/context-update 都可使用。'),
      ],
      consolidateTurns: [
        say('Messages between updates', '两次更新之间的消息数'),
        say('Only your own messages count.', '只计算你自己发送的消息。'),
      ],
      consolidateIntervalMs: [
        say('Time between updates (ms)', '两次更新的间隔（毫秒）'),
        say('A session idle for this long is also remembered.', '会话空闲达到此时长时也会整理。'),
      ],
      forceDedupeMs: [
        say('Repeat guard (ms)', '防重复时间（毫秒）'),
        say(
          'A forced update this soon after the last makes no call.',
          '距上次不足此时长的强制更新不会调用模型。',
        ),
      ],
      maxMemoryChars: [
        say('Memory given to the agent (characters)', '提供给智能体的记忆（字符）'),
        say('What is stored is never cut.', '已保存的内容不会被截断。'),
      ],
      maxDailyTokens: [
        say('Daily token budget', '每日 token 预算'),
        say(
          'Automatic memory and skills stop for the day here.',
          '达到后，当天不再自动整理记忆或学习技能。',
        ),
      ],
      maxTokens: [
        say('Usual output cap (tokens)', '常规输出上限（token）'),
        say('For memory, skills and handoff summaries.', '用于记忆、技能和交接摘要。'),
      ],
      maxOutputTokens: [
        say('Highest output cap (tokens)', '最高输出上限（token）'),
        say('Used when a reply needs more room.', '回复需要更多空间时使用。'),
      ],
      provider: [
        say('Provider', '提供方'),
        say("Leave empty to use the session's.", '留空则使用当前会话的提供方。'),
      ],
      model: [
        say('Model', '模型'),
        say('Shared by memory, skills and handoff.', '记忆、技能和交接共用。'),
      ],
    },
  },
  {
    title: say('Skill learning', '技能学习'),
    fields: {
      autoLearn: [
        say('Learn skills automatically', '自动学习技能'),
        say('/autolearn works either way.', '无论是否开启，/autolearn 都可使用。'),
      ],
      autolearnTurns: [
        say('Messages between attempts', '两次尝试之间的消息数'),
        say('Counted across sessions.', '跨会话累计。'),
      ],
      autolearnIntervalMs: [
        say('Time between attempts (ms)', '两次尝试的间隔（毫秒）'),
        say('Either is enough, once memory has changed.', '记忆有变化后，满足任一条件即可。'),
      ],
    },
  },
  {
    title: say('Automatic handoff', '自动交接'),
    fields: {
      handoffEnabled: [
        say('Hand off before the context fills', '上下文将满时自动交接'),
        say('/handoff works either way.', '无论是否开启，/handoff 都可使用。'),
      ],
      handoffAdaptive: [
        say('Adaptive threshold', '自适应阈值'),
        say(
          'Derived from the window and the two budgets below.',
          '根据上下文窗口和下面两项预算计算。',
        ),
      ],
      handoffThresholdRatio: [
        say('Fixed threshold (share of the window)', '固定阈值（占窗口比例）'),
        say('Used when the adaptive threshold is off.', '关闭自适应阈值时使用。'),
      ],
      handoffThresholdTokens: [
        say('Fixed threshold (tokens)', '固定阈值（token）'),
        say('Takes the place of the share, unless it is 0.', '不为 0 时取代上面的比例。'),
      ],
      handoffTargetTokens: [
        say('Conversation to summarise (tokens)', '摘要的对话量（token）'),
        say('The older part of the session.', '会话中较早的部分。'),
      ],
      handoffKeepTokens: [
        say('Conversation to keep (tokens)', '保留的对话量（token）'),
        say('The recent part, carried as it is.', '最近的部分，原样带入新会话。'),
      ],
      handoffUserChars: [
        say('Your own words to keep (characters)', '保留你的原话（字符）'),
        say('Your older messages, word for word.', '你较早的消息，逐字保留。'),
      ],
      handoffSummaryThinking: [
        say('Thinking for the summary', '摘要时的思考'),
        say('Off is quicker and cheaper.', '关闭更快、更省。'),
      ],
      handoffLanguage: [
        say('Language', '语言'),
        say(
          'auto, en, zh, or a code that your policies add.',
          'auto、en、zh，或你的策略添加的代码。',
        ),
      ],
      handoffPendingQuestion: [
        say('When the agent has asked a question', '智能体有待回答的问题时'),
        say('Applies to automatic handoff only.', '仅适用于自动交接。'),
      ],
    },
  },
]

/**
 * @param {Record<string, any>} form the engine's account of each setting
 * @param {(source: string) => 'shorthand' | 'profile' | 'script'} kindOf
 */
export function describeCard(form, kindOf) {
  const origins = { shorthand: 'fromShorthand', profile: 'fromProfile', script: 'fromScript' }
  const groups = GROUPS.map(({ title, fields }) => ({
    title,
    fields: Object.entries(fields).map(([name, [label, hint]]) => ({
      ...form[name],
      name,
      label,
      hint,
      origin: form[name].inheritedFrom ? origins[kindOf(form[name].inheritedFrom)] : 'fromDefault',
    })),
  }))
  return { phrases: { ...PHRASES, ...CHOICES }, groups }
}
