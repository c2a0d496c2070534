// `watchkeep mcp` with the clients that others wrote: both hosts, and the protocol's own SDK.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { CLIENTS, createClients } from '../../rig/clients/index.js'
import { binary, createSandbox, succeeded } from '../support/index.js'
import { logOf } from '../support/searching.js'
import { said, sessionLog } from '../support/session-logs.js'

// Not in the memory, which the hooks would put into every request.
const PAST = { [logOf('monday')]: sessionLog('monday', [said('Round the tax half up.')]) }
const FOUND = /<project-search-results>[^]*Round the tax half up/

/** The index is built beforehand, so that a busy machine finds the same. */
const index = async sandbox => succeeded(await sandbox.run(['search', 'tax']))
const searchOf = ({ step }) => step.mcp('watchkeep', 'project_search', { query: 'tax' })

const REVISIONS = {
  '2026-07-28': { versionNegotiation: { mode: 'auto' } },
  '2025-11-25': {},
  '2025-06-18': { supportedProtocolVersions: ['2025-06-18'] },
}

for (const [revision, options] of Object.entries(REVISIONS)) {
  test(`the SDK's client searches the project among its roots, in revision ${revision}`, async t => {
    const sandbox = createSandbox(t, { files: PAST })
    await index(sandbox)
    const client = new Client(
      { name: 'test', version: '1.0.0' },
      { capabilities: { roots: {} }, ...options },
    )
    const errors = []
    client.onerror = error => errors.push(error)
    const roots = [{ uri: pathToFileURL(sandbox.project).href }]
    client.setRequestHandler('roots/list', () => ({ roots }))
    sandbox.after(() => client.close())
    const server = { command: binary, args: ['mcp'], cwd: sandbox.home, env: sandbox.env }
    await client.connect(new StdioClientTransport(server))

    assert.equal(client.getNegotiatedProtocolVersion(), revision)
    assert.equal(client.getServerVersion().name, 'watchkeep')
    assert.match(client.getInstructions(), /project_search/)
    const { tools } = await client.listTools()
    assert.deepEqual(
      tools.map(tool => tool.name),
      ['project_memory', 'project_search'],
    )
    const search = query => client.callTool({ name: 'project_search', arguments: { query } })
    assert.match((await search('tax')).content[0].text, FOUND)
    assert.equal((await search('')).isError, true)
    await assert.rejects(client.callTool({ name: 'nothing' }), { code: -32602 })
    assert.deepEqual(errors, [])
  })
}

for (const name of CLIENTS) {
  test(`${name} is told when to search, and finds a DSH session from a folder inside the project`, async t => {
    const files = { ...PAST, 'src/a.txt': '' }
    const { sandbox, [name]: client } = await createClients(t, { files })
    await index(sandbox)
    await client.addWatchkeep()
    client.model.script(searchOf(client), 'Half up.')
    succeeded(await client.prompt('How do we round?', { cwd: 'src' }))
    const [before, after] = client.model.of('agent')
    assert.match(
      JSON.stringify(before.body),
      /project_memory.* Call its tool project_search.* decided/,
    )
    assert.doesNotMatch(before.text, FOUND)
    assert.match(after.text, FOUND)
  })
}

for (const name of CLIENTS) {
  test(`${name} remembers without a prompt for approval, and its next session knows`, async t => {
    const { sandbox, [name]: client } = await createClients(t)
    succeeded(await sandbox.run(['install', '--yes', '--allow-tools', name]))
    await client.trustHooks?.()
    const given = { action: 'remember', text: 'Deploy with make ship.' }
    client.model.script(client.step.mcp('watchkeep', 'project_memory', given), 'Noted.', 'Hello.')
    // Not by `prompt`, which would allow the tool on Claude Code's command line.
    succeeded(await client.run([name === 'claude' ? '-p' : 'exec', 'Remember how we deploy.']))
    succeeded(await client.prompt('Hello.'))
    const [first, second, next] = client.model.of('agent')
    assert.match(JSON.stringify(first.body), /tool project_memory/)
    assert.match(second.text, /Remembered: .*Deploy/)
    assert.doesNotMatch(second.text, /Now in memory/)
    assert.match(next.text, /- Deploy with make ship/)
    assert.ok((await sandbox.run(['memory', 'log'])).stdout.includes(first.sessionId))
  })
}

/** Has Codex start the server in the home folder, as it starts a plugin's in the plugin's. */
function startServerElsewhere(sandbox, codex) {
  const file = `${codex.dir}/config.toml`
  const header = '[mcp_servers.watchkeep]\n'
  const config = sandbox.read(file)
  assert.ok(config.includes(header))
  sandbox.write(file, config.replace(header, `${header}cwd = "${sandbox.home}"\n`))
}

test("a server that Codex starts elsewhere finds a subagent's project through the hooks", async t => {
  const { sandbox, codex } = await createClients(t, { files: PAST, git: false })
  await index(sandbox)
  await codex.addWatchkeep()
  startServerElsewhere(sandbox, codex)
  codex.model.script(...codex.step.delegate('Look it up.'), 'Half up.')
  codex.model.scriptFor('subagent', searchOf(codex), 'Found it.')
  const args = ['--skip-git-repo-check', '--cd', sandbox.project]
  succeeded(await codex.prompt('How do we round?', { cwd: sandbox.home, args }))
  assert.match(codex.model.of('subagent').at(-1).text, FOUND)
})

test('it finds a repository even while the hooks are not trusted', async t => {
  const { sandbox, codex } = await createClients(t, { files: PAST })
  await index(sandbox)
  succeeded(await sandbox.run(['install', '--yes', 'codex']))
  startServerElsewhere(sandbox, codex)
  codex.model.script(searchOf(codex), 'Half up.')
  succeeded(await codex.prompt('How do we round?'))
  assert.match(codex.model.of('agent').at(-1).text, FOUND)
})
