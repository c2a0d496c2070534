// What notices show, and the state folder keeps, of files that hold secrets.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { asEngineWrites } from '../support/index.js'
import { startAgent, versionOf } from '../support/notices.js'
import { userScript } from '../support/policies.js'

const WITHHELD = /\n {2}\(diff withheld: this file holds secrets\)/g
// No rule finds these, so only the file's name can keep them back.
const [OLD, NEW] = ['COLOUR=marigold\n', 'COLOUR=larkspur\n']
const EITHER = /marigold|larkspur/

const filesOf = (names, content) => Object.fromEntries(names.map(name => [name, content]))

const stateFiles = box =>
  fs
    .readdirSync(box.env.XDG_STATE_HOME, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => box.path(entry.parentPath, entry.name))

const stateText = box =>
  stateFiles(box)
    .map(file => fs.readFileSync(file, 'latin1'))
    .join('\n')

test('a secrets file is named, and none of it is shown, logged or kept', async t => {
  const names = `.env .ENV .env.local .env.production.local .env.bak api/prod.env .envrc .dev.vars
    config/secrets.yml Secrets.YAML secrets.prod.json db-secret.yaml client_secret_1.json
    .aws/credentials credentials.json secrets/db_password .npmrc .netrc _netrc .pgpass .pypirc
    .my.cnf .git-credentials .htpasswd prod.tfvars a.auto.tfvars.json terraform.tfstate.backup
    id_ed25519 tls/server.key cert.PEM config/master.key .kube/config .docker/config.json`.split(
    /\s+/,
  )
  const { box, a, engine } = await startAgent(t, { files: filesOf(names, OLD) })
  await a.read(...names)
  box.write(filesOf(names, NEW))
  const { notice, listed } = await a.step()
  assert.equal(listed.length, names.length)
  assert.equal(notice.match(WITHHELD).length, names.length)
  assert.doesNotMatch(notice, EITHER)
  await engine.call('session/close', { session: 'a' })
  assert.match(stateText(box), /prod\.tfvars/)
  assert.doesNotMatch(stateText(box), EITHER)
})

test('templates, public keys and code about secrets keep their diffs', async t => {
  const names =
    `.env.example .env.local.sample example.env secrets.example.yml terraform.tfvars.example
    id_ed25519.pub src/secrets.py src/credentials.ts src/env.js docs/secrets.md`.split(/\s+/)
  const { box, a } = await startAgent(t, { files: filesOf(names, OLD) })
  await a.read(...names)
  box.write(filesOf(names, NEW))
  assert.equal((await a.step()).notice.match(/\+COLOUR=larkspur/g).length, names.length)
})

test('a link does not get round it, whichever end has the name', async t => {
  const { box, a } = await startAgent(t, { files: filesOf(['.env', 'one', 'two', 'three'], OLD) })
  fs.symlinkSync('.env', box.path('notes.txt'))
  fs.symlinkSync('one', box.path('.env.local'))
  fs.symlinkSync('.env.local', box.path('chain'))
  fs.symlinkSync('two', box.path('.env.test'))
  await a.read('notes.txt', 'chain', 'three')
  await a.call('observe', { path: box.path('two'), alias: box.path('.env.test') })
  box.write(filesOf(['.env', 'one', 'two'], NEW))
  fs.rmSync(box.path('three'))
  fs.symlinkSync('.env', box.path('three'))
  const { notice } = await a.step()
  assert.equal(notice.match(WITHHELD).length, 4)
  assert.doesNotMatch(notice, EITHER)
})

test('a private key is a secrets file under any name', async t => {
  const key = line => `-----BEGIN EC PRIVATE KEY-----\n${line}-----END EC PRIVATE KEY-----\n`
  const { box, a, engine } = await startAgent(t, { files: { deploy: key(OLD) } })
  await a.read('deploy')
  box.write('deploy', key(NEW))
  assert.match((await a.step()).notice, WITHHELD)
  await engine.call('session/close', { session: 'a' })
  assert.doesNotMatch(stateText(box), EITHER)
})

test("a team's script gets no diff of it, and a touch is still silent", async t => {
  const { box, a } = await startAgent(t, { files: { '.env': OLD } })
  box.write(
    userScript(box, 'notice'),
    `return function(facts)
      local change = facts.changes[1]
      return { text = ("%s %s"):format(change.diff, change.withheld), reason = "test" }
    end`,
  )
  await a.read('.env')
  box.write('.env', OLD)
  assert.equal((await a.step()).notice, null)
  box.write('.env', NEW)
  assert.equal((await a.step()).notice, 'nil true')
})

test('copies that release 1.0.0 saved are dropped, and their sessions still resume', async t => {
  const { box, a, engine, open } = await startAgent(t, { files: { '.env': OLD, 'a.txt': 'one\n' } })
  await a.read('a.txt')
  await engine.call('session/close', { session: 'a' })
  const folder = path.dirname(stateFiles(box).find(file => file.includes('/read-files/')))
  const entry = (name, bytes) => ({
    path: asEngineWrites(box.path(name)),
    version: versionOf(box.path(name)),
    bytes,
  })
  const header = JSON.stringify({
    format: 1,
    files: [entry('.env', OLD.length), entry('a.txt', 4)],
  })
  const name = createHash('sha256').update('old').digest('hex').slice(0, 32)
  fs.writeFileSync(path.join(folder, name), `${header}\n${OLD}one\n`)
  fs.rmSync(`${folder}.swept`)

  await (await open('b')).read('a.txt')
  await engine.call('session/close', { session: 'b' })
  assert.doesNotMatch(stateText(box), EITHER)
  box.write({ '.env': NEW, 'a.txt': 'two\n' })
  const { notice } = await (await open('old', { resume: true })).step()
  assert.match(notice, /"\.env"\n {2}\(diff withheld.*\n- modified: "a\.txt"\n.*\n +-one\n +\+two/)
})

test("an ordinary file's diff leaks through no context line, long value or lost name", async t => {
  const rows = ['first', 'second', 'third', 'fourth', 'fifth'].map(row => `  ${row}-Zq8g5ubb\n`)
  const block = `api_token: |\n${rows.join('')}`
  const { box, a } = await startAgent(t, {
    files: {
      'context.yml': 'password: Zq8g5ubb\nport: 1\n',
      'block.yml': `${block}port: 1\n`,
      'renamed.yml': 'password: Zq8g5ubb\n',
      'unnamed.yml': block,
    },
  })
  await a.read('context.yml', 'block.yml', 'renamed.yml', 'unnamed.yml')
  box.write({
    'context.yml': 'password: Zq8g5ubb\nport: 2\n',
    'block.yml': `${block}port: 2\n`,
    'renamed.yml': 'phrase: Zq8g5ubb\n',
    'unnamed.yml': rows.join(''),
  })
  const { notice, listed } = await a.step()
  assert.equal(listed.length, 4)
  assert.equal(notice.match(/\+port: 2/g).length, 2)
  assert.doesNotMatch(notice, /Zq8g5ubb/)
})
