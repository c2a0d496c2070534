// Everyday commands whose effect on a file takes some working out.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startAgent } from '../support/notices.js'

async function afterAnEdit(t) {
  const started = await startAgent(t, { git: true, files: { 'a.txt': 'one\n', 'src/b.txt': '' } })
  await started.a.read('a.txt')
  await started.a.step()
  started.box.write('a.txt', 'one\ntheirs\n')
  return started
}

test('a file that is named in a roundabout way is guarded', async t => {
  const { a } = await afterAnEdit(t)
  for (const command of [
    'cat > a.txt <<EOF\nOne ` is a backquote.\nEOF',
    'cd src && rm "$(git rev-parse --show-toplevel)/a.txt"',
    'files=(a.txt src/b.txt); rm "${files[@]}"',
    "bash <<'EOF'\nrm a.txt\nEOF",
    'git mv a.txt c.txt',
  ]) {
    assert.match((await a.run(command)) ?? 'it ran', /\+theirs/, command)
  }
})

test('a write that is only for a missing file is not held', async t => {
  const { box, a } = await afterAnEdit(t)
  assert.equal(await a.run('[ -f a.txt ] || cp src/b.txt a.txt'), undefined)
  assert.equal(box.read('a.txt'), 'one\ntheirs\n')
  assert.deepEqual((await a.step()).listed, ['- modified: "a.txt"'])
})

test('a file that was read in ranges, the first of which holds it all, has been seen', async t => {
  const { a } = await afterAnEdit(t)
  await a.run("sed -n '1,200p' a.txt; sed -n '201,400p' a.txt")
  assert.equal((await a.step()).notice, null)
})
