// What is plain text in MEMORY.md, and what is a conflict.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { factsOf, MEMORY, memory } from '../support/memory.js'

const MARKERS = '<<<<<<< HEAD\n- ours\n\n=======\n## theirs\n>>>>>>> topic'
const DIFF3 = '<<<<<<< ours\na\n||||||| base\nb\n=======\nc\n>>>>>>> theirs'
const around = block => `# Project Memory\n\nFirst.\n\n${block}\n\n- last\n`

for (const [name, block] of Object.entries({
  'a fence': `\`\`\`diff\n${MARKERS}\n\`\`\``,
  'a tilde fence': `~~~\n\`\`\`\n${DIFF3}\n~~~`,
  'an indented fence': `  \`\`\`\n${MARKERS}\n   \`\`\``,
  'a fence in a fence': `\`\`\`\`md\n\`\`\`\n${MARKERS}\n\`\`\`\n\n${MARKERS}\n\`\`\`\``,
  'a fence in a list item': `- \`\`\`\n${MARKERS.replace(/^(?=.)/gm, '  ')}\n  \`\`\``,
  'a comment': '<!--\nOne.\n\n- Two.\n\n# Three\n-->',
  'a comment with markers and a fence': `<!-- like this:\n\`\`\`\n${MARKERS} -->`,
  'preformatted HTML': `<PRE class="x">\n${MARKERS}\n</PRE>`,
})) {
  test(`${name} is one entry, and stays as it is`, async t => {
    const sandbox = createSandbox(t, { files: { [MEMORY]: around(block) } })
    const { state, entries } = await sandbox.json(['memory'])
    assert.deepEqual([state, entries.length, entries[2].section], ['healthy', 3, ''])
    await memory(sandbox, 'add', 'new')
    assert.equal(sandbox.read(MEMORY), `${around(block)}- new\n`)
  })
}

test('a comment that never ends hides no entry, and an underline is no marker', async t => {
  const sandbox = createSandbox(t, { files: { [MEMORY]: around('<!-- open\n\nRules\n=======') } })
  assert.deepEqual(await factsOf(sandbox), ['First.', '<!-- open', 'last'])
})

test('front matter stays at the top, and holds no entries', async t => {
  for (const front of [
    '---\ntags:\n- a\n\n# note\nowner: ops\n---\n',
    '+++\nowner = "ops"\n+++\n',
  ]) {
    const sandbox = createSandbox(t, {
      files: { [MEMORY]: `${front}\n# Project Memory\n\n- one\n` },
    })
    const [{ id }, ...others] = (await sandbox.json(['memory'])).entries
    assert.deepEqual(others, [])
    await memory(sandbox, 'forget', id)
    await memory(sandbox, 'add', 'two')
    assert.equal(sandbox.read(MEMORY), `${front}\n# Project Memory\n\n- two\n`)
  }
})

test('markers outside a block are a conflict', async t => {
  for (const content of [
    around(DIFF3),
    around(`\`\`\`\n${MARKERS}\n\`\`\`\n${MARKERS}`),
    around(`\`\`\`\n${MARKERS}`),
    around('```\n<<<<<<< HEAD\na\n```\n=======\nb\n>>>>>>> topic'),
    around(`- Run:\n  \`\`\`\n${DIFF3}\n  \`\`\``),
    around(MARKERS).replaceAll('\n', '\r'),
    `---\nowner: ops\n${DIFF3}\n---\n\n- one\n`,
  ]) {
    const sandbox = createSandbox(t, { files: { [MEMORY]: content } })
    assert.equal((await sandbox.json(['memory'])).state, 'conflict', content)
  }
})

test('inside a fence, they are one while git says so', async t => {
  const running = command => around(`\`\`\`sh\n${command}\n\`\`\``)
  for (const style of ['merge', 'diff3']) {
    const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: running('make') } })
    sandbox.git('config', 'merge.conflictStyle', style)
    sandbox.write(MEMORY, running('make ours'))
    sandbox.git('stash', '--quiet')
    sandbox.write(MEMORY, running('make theirs'))
    sandbox.commit()
    assert.throws(() => sandbox.git('stash', 'pop'))
    const conflicted = sandbox.read(MEMORY)
    assert.match(await memory(sandbox, 'add', 'meanwhile'), /conflict markers/)
    assert.equal(sandbox.read(MEMORY), conflicted)

    sandbox.write(MEMORY, running('make both'))
    assert.deepEqual((await factsOf(sandbox)).slice(1), [
      '```sh\nmake both\n```',
      'last',
      'meanwhile',
    ])
  }
})
