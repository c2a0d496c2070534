import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import {
  copySource,
  engineIn,
  enginesOf,
  fillDist,
  OWN_TARGET,
  pack,
  packedEngines,
  TARGETS,
} from './support.js'

function sourceWith(t, targets) {
  const sandbox = createSandbox(t)
  const source = copySource(sandbox)
  fillDist(sandbox, source, targets)
  return { sandbox, source, inSource: name => path.join(source, name) }
}

for (const program of ['npm', 'pnpm']) {
  test(`${program} pack takes each engine in dist/ with its licences, and builds nothing`, async t => {
    const { sandbox, source, inSource } = sourceWith(t, TARGETS)
    sandbox.write(inSource(`dist/local-${OWN_TARGET}/watchkeep`), 'left by a pack that was killed')
    sandbox.write(inSource('dist/linux-x64/notes.txt'), 'not ours')
    const tarball = await pack(sandbox, source, program)
    assert.deepEqual(await packedEngines(sandbox, tarball), enginesOf(TARGETS))
    assert.ok(!fs.existsSync(inSource('build')))
    assert.deepEqual(fs.readdirSync(inSource('dist')).sort(), TARGETS.toSorted())
  })
}

const FAULTS = {
  'an engine of another version': {
    spoil(inSource) {
      const manifest = JSON.parse(fs.readFileSync(inSource('package.json'), 'utf8'))
      fs.writeFileSync(inSource('package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }))
    },
    told: /dist\/win32-x64 holds version [\d.]+, not 99\.0\.0/,
  },
  'an empty file': {
    spoil: inSource => fs.truncateSync(inSource(engineIn('win32-x64'))),
    told: /dist\/win32-x64 holds no engine/,
  },
  'an engine without its licences': {
    spoil: inSource => fs.rmSync(inSource('dist/win32-x64/LICENSES.txt')),
    told: /dist\/win32-x64 lacks LICENSES\.txt/,
  },
}

for (const [fault, { spoil, told }] of Object.entries(FAULTS)) {
  test(`npm pack refuses ${fault}`, async t => {
    const { sandbox, source, inSource } = sourceWith(t, ['win32-x64'])
    spoil(inSource)
    await assert.rejects(pack(sandbox, source), ({ message }) => {
      assert.match(message, told)
      assert.match(message, /Run scripts\/release win32-x64, or delete dist\/win32-x64/)
      return true
    })
    assert.ok(!fs.readdirSync(sandbox.root).some(name => name.endsWith('.tgz')))
  })
}
