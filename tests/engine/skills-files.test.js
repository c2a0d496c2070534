// Skill and candidate files as people write and save them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { CANDIDATES, LEARNABLE, proposing, RELEASE, startLearner } from '../support/skills.js'

const SKILL = '.agents/skills/release-app/SKILL.md'
const CANDIDATE = `${CANDIDATES}/release-app.md`
const fileWith = head => `---\n${head}\n---\n\n${RELEASE.body}\n`
const CLEAN = fileWith('name: deploy\ndescription: Ship it')
const utf16 = text => Buffer.from(text, 'utf16le')

/** What `skills list` makes of each file, in the same order, and what `doctor` finds. */
async function listed(t, contents) {
  const pathOf = index => `.agents/skills/folder-${100 + index}/SKILL.md`
  const files = Object.fromEntries(contents.map((content, index) => [pathOf(index), content]))
  const box = createSandbox(t, { files })
  const { skills } = await box.json(['skills', 'list'])
  assert.equal(skills.length, contents.length)
  const { findings } = await box.json(['doctor'])
  return { box, skills, findings: findings.filter(({ area }) => area === 'skills') }
}

test('front matter is read as YAML', async t => {
  const heads = [
    ['name: deploy # ours\ndescription: Ship it # soon', 'Ship it'],
    ['name: deploy\ndescription: >2\n    Ship\n  it', 'Ship it'],
    ['name: deploy\ndescription: |- # kept\n  Ship: it\n\n  # all', 'Ship: it # all'],
    ['name: deploy\ndescription:\n  Ship C#\n  code\n# a comment', 'Ship C# code'],
    [`"name": 'deploy' # "x"\ndescription: 'It''s' # 'y'`, "It's"],
    ['name: deploy\ndescription: "\\x41\\u90e8 \\"b\\" c\\\n  d"', 'A部 "b" cd'],
    ['{name: deploy, description: "Ship, it"}', 'Ship, it'],
    ['  name: deploy\n  description: Ship it', 'Ship it'],
    [
      'metadata:\n  name: other\n  text: &t Ship it\nname: !!str deploy\ndescription: *t',
      'Ship it',
    ],
    ['name: deploy\ndescription: no', 'no'],
    ['\t\nname: deploy\n\t# ours\ndescription: Ship it # now\n \t', 'Ship it'],
    ['name: deploy\nallowed-tools: [Bash(git add:*), Read]\ndescription: Ship it', 'Ship it'],
    ['name: deploy\ndescription: Ship\u2028it', 'Ship it'],
    [
      'name: deploy\ndescription: "Ship \\ud83d\\ude80 \\ud83d\x7f\uffff"',
      'Ship 🚀 \ufffd\x7f\uffff',
    ],
  ]
  const { skills, findings } = await listed(
    t,
    heads.map(([head]) => fileWith(head)),
  )
  assert.deepEqual(
    skills.map(({ name, description }) => [name, description]),
    heads.map(([, description]) => ['deploy', description]),
  )
  assert.deepEqual(findings, [])
})

test('other line ends and a byte-order mark read the same', async t => {
  const saved = [`\uFEFF${CLEAN}`, CLEAN.replaceAll('\n', '\r\n'), CLEAN.replaceAll('\n', '\r')]
  const { skills, findings } = await listed(t, saved)
  for (const skill of skills) {
    assert.partialDeepStrictEqual(skill, { name: 'deploy', description: 'Ship it' })
  }
  assert.equal(findings.length, 1)
  assert.match(findings[0].problem, /DSH does not load .*folder-102.*CR alone/)
})

test('a slip for which DSH drops a skill is read, and named', async t => {
  const slips = [
    [fileWith('name: deploy # ours\ndescription: Use when: a\n  b'), 'Use when: a b', /not valid/],
    [fileWith('name:deploy\ndescription:Ship it'), 'Ship it', /name is not valid YAML/],
    [fileWith('name: deploy\ndescription:\u00a0"Ship it"'), 'Ship it', /after a space/],
    [fileWith('Name: deploy\ndescription: Ship it'), 'Ship it', /Name is not in lower case/],
    [fileWith('name: deploy\ndescription: "Ship\nit"'), 'Ship it', /not indented/],
    [fileWith('name: deploy\ndescription: 2024'), '2024', /not text/],
    [fileWith('name: deploy\ndescription: ~'), '', /no description/],
    [`\n${CLEAN}`, 'Ship it', /blank space/],
  ]
  const { skills, findings } = await listed(
    t,
    slips.map(([content]) => content),
  )
  for (const [index, [, description, cause]] of slips.entries()) {
    assert.partialDeepStrictEqual(skills[index], { name: 'deploy', description })
    assert.match(skills[index].ignored, cause)
    assert.match(findings[index].problem, cause)
    assert.equal(findings[index].advice, true)
  }
})

test('a file that cannot be read has its cause named', async t => {
  const unreadable = [
    [utf16(`\uFEFF${CLEAN}`), /UTF-16/],
    [utf16(CLEAN), /UTF-16/],
    [utf16(CLEAN).swap16(), /UTF-16/],
    [Buffer.from(fileWith('name: deploy\ndescription: Déployer'), 'latin1'), /not UTF-8/],
    [fileWith('name: deploy\ndescription: "Ship it'), /not valid YAML at line 3/],
    [fileWith('name: deploy\ndescription: a\nname: other'), /line 4: found a key for the second/],
    [fileWith('name: deploy\ndescription: [a, b]'), /description is a YAML sequence/],
    [fileWith('name：deploy'), /not made of `key: value`/],
    [fileWith(`name: deploy\nmetadata: ${'['.repeat(100_000)}`), /64 levels/],
    ['---\nname: deploy\ndescription: Ship it\n\nBody', /no closing ---/],
  ]
  const { box, skills, findings } = await listed(
    t,
    unreadable.map(([content]) => content),
  )
  const { stdout } = await box.run(['skills', 'list'])
  for (const [index, [, cause]] of unreadable.entries()) {
    assert.equal(skills[index].description, '')
    assert.match(skills[index].unreadable, cause)
    assert.ok(stdout.includes(skills[index].unreadable))
    assert.ok(findings.some(({ problem }) => problem === skills[index].unreadable))
  }
})

test('an unreadable file is neither overwritten nor approved', async t => {
  const content = utf16(`\uFEFF${CLEAN}`)
  for (const file of [SKILL, CANDIDATE]) {
    const { box, learn, command } = await startLearner(t, {
      files: { ...LEARNABLE, [file]: content },
    })
    assert.match((await learn(proposing())).text, /refused.*already exists/)
    const approval = await command('approve release-app')
    assert.match(approval.text, file === SKILL ? /no candidate/ : /UTF-16/)
    assert.deepEqual(fs.readFileSync(box.path(file)), content)
  }
})

test('a candidate with CR line ends and a bare colon becomes a sound skill', async t => {
  const candidate = `---\nname: release-app\ndescription: Use when: asked\ncandidate: true\n---\n
<!-- evidence: monday — seen once -->\n\n${RELEASE.body}\n`
  const files = { ...LEARNABLE, [CANDIDATE]: candidate.replaceAll('\n', '\r') }
  const box = createSandbox(t, { files })
  assert.equal((await box.run(['skills', 'approve', 'release-app'])).code, 0)
  assert.equal(box.read(SKILL), fileWith('name: release-app\ndescription: "Use when: asked"'))
})

test("an earlier tool's skill is moved as it is, or left if it is not UTF-8", async t => {
  const [wide, mac] = [utf16(`\uFEFF${CLEAN}`), CLEAN.replaceAll('\n', '\r')]
  const files = { ...LEARNABLE, '.pi/skills/wide/SKILL.md': wide, '.pi/skills/mac/SKILL.md': mac }
  const { box, learn } = await startLearner(t, { files })
  await learn()
  assert.equal(box.read('.agents/skills/mac/SKILL.md'), mac)
  assert.deepEqual(fs.readFileSync(box.path('.pi/skills/wide/SKILL.md')), wide)
  assert.equal(box.exists('.agents/skills/wide'), false)
})
