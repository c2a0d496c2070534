// Records tests/fixtures/claude with the real Claude Code:
//   scripts/offline node scripts/recording/claude.js
// Every record is kept, with neutral paths and without Claude Code's own prompts.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { createClients } from '../../rig/clients/index.js'
import { repository } from '../../rig/paths.js'
import { withScope } from '../../rig/scope.js'
import { FILES, SCENES } from './claude-scenes.js'

const FIXTURES = path.join(repository, 'tests/fixtures/claude')
const CUT = '[cut]'
const MAX_CHARS = 200
const KEPT_CHARS = 100
const WHOLE_ATTACHMENTS = /^(queued_command|hook_)/

/** @param {any} row @returns {object} */
function withoutPrompts(row) {
  const { type, sessionId, attachment } = row
  if (type.startsWith('api-request')) return { type, sessionId, content: CUT }
  if (!attachment) return row
  const kept = WHOLE_ATTACHMENTS.test(attachment.type)
    ? attachment
    : { type: attachment.type, content: CUT }
  return { ...row, attachment: kept, rendered: undefined }
}

/** @type {(key: string, value: unknown) => unknown} */
const shortened = (_, value) =>
  typeof value === 'string' && value.length > MAX_CHARS ? value.slice(0, KEPT_CHARS) + CUT : value

/** @type {(text: string, sandbox: import('../../rig/sandbox.js').Sandbox) => string} */
const neutral = (text, { project, root }) =>
  text
    .replaceAll(project, '/home/user/shop')
    .replaceAll(project.replace(/[^A-Za-z0-9]/g, '-'), '-home-user-shop')
    .replaceAll(root, '')
    .replaceAll(os.release(), '6.1.0')

fs.rmSync(FIXTURES, { recursive: true, force: true })
for (const [name, play] of Object.entries(SCENES)) {
  await withScope(async scope => {
    const { sandbox, claude } = await createClients(scope, { files: FILES })
    await play(claude, sandbox)
    const [folder] = fs.globSync(`${claude.dir}/projects/*`)
    for (const { file, rows } of claude.logs()) {
      const lines = rows
        .map(row => JSON.parse(neutral(JSON.stringify(withoutPrompts(row)), sandbox)))
        .map(row => `${JSON.stringify(row, shortened)}\n`)
      sandbox.write(path.join(FIXTURES, name, path.relative(folder, file)), lines.join(''))
    }
  })
}
