// Changes that raise no events: on a mount that is written from behind, and through a hard link.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { test } from 'node:test'
import { createScope } from '../../rig/scope.js'
import { createSandbox, until } from '../support/index.js'
import { BACKEND, watch } from '../support/watched.js'

/** A sandbox whose folder `../server` also shows at `folder`, as a share does on its client. */
function sandboxWithShare(t, folder, type = 'sshfs') {
  const scope = createScope()
  t.after(scope.close)
  const box = createSandbox(scope, { files: { '../server/src/old.txt': '' } })
  fs.mkdirSync(box.path(folder), { recursive: true })
  const uncached = 'attr_timeout=0,entry_timeout=0,negative_timeout=0'
  execFileSync('bindfs', [
    '-o',
    `${uncached},subtype=${type}`,
    box.path('../server'),
    box.path(folder),
  ])
  scope.after(() => execFileSync('fusermount', ['-uz', box.path(folder)]))
  return box
}

/** The one watched root, once the engine has published that it scans for this reason. */
function scanning(box, reason) {
  return until(async () => {
    const [watched] = (await box.json(['status'])).workspace.watched
    return watched?.scan_reason === reason && watched
  }, reason)
}

test('a project on a shared mount is polled, and status, doctor and the log say so', async t => {
  const box = sandboxWithShare(t, '.')
  const { engine, news } = await watch(box)
  box.write('../server/src/new.txt')
  box.remove('../server/src/old.txt')
  assert.deepEqual(await news(), { 'src/new.txt': 'created', 'src/old.txt': 'deleted' })

  const watched = await scanning(box, 'shared_mount')
  assert.deepEqual([watched.backend, watched.watches], ['polling', 0])
  for (const command of ['status', 'doctor']) {
    assert.match((await box.run([command])).stdout, /network or shared mount[^]*polled/)
  }
  const { stderr } = await engine.close()
  assert.equal(stderr.match(/polling the network or shared mount/g).length, 1)
})

test('of a project that holds a shared mount, only that is polled', async t => {
  const box = sandboxWithShare(t, 'data/share')
  const { news } = await watch(box)
  box.write({ '../server/src/old.txt': 'edited', 'data/local.txt': '' })
  assert.deepEqual(await news(), {
    'data/share/src/old.txt': 'modified',
    'data/local.txt': 'created',
  })
  const watched = await scanning(box, 'shared_mount')
  assert.equal(watched.scanned, 2)
  assert.notEqual(watched.backend, 'polling')
})

test('a local FUSE file system keeps its events', async t => {
  const box = sandboxWithShare(t, '.', 'gocryptfs')
  const { news } = await watch(box)
  box.write('src/new.txt')
  assert.deepEqual(await news(), { 'src/new.txt': 'created' })
  const watched = await until(
    async () => (await box.json(['status'])).workspace.watched[0],
    'the coverage',
  )
  assert.deepEqual([watched.backend, watched.scanned], [BACKEND, 0])
})

/** Links the files from outside the project, and returns a function that writes one that way. */
function backDoors(box, names) {
  for (const name of names) fs.linkSync(box.path(name), box.path('..', name))
  return name => {
    fs.appendFileSync(box.path('..', name), 'edited')
    fs.unlinkSync(box.path('..', name))
  }
}

test('a read file that changes with no event has the tree scanned, and a second one polled', async t => {
  const names = ['read-1', 'read-2', 'unread-1', 'unread-2']
  const box = createSandbox(t, { files: Object.fromEntries(names.map(name => [name, ''])) })
  const writeUnseen = backDoors(box, ['read-1', 'unread-1', 'unread-2'])
  const { news, observe } = await watch(box)
  await observe('read-1')
  await observe('read-2')

  writeUnseen('unread-1')
  writeUnseen('read-1')
  assert.deepEqual(await news(), { 'read-1': 'modified', 'unread-1': 'modified' })
  assert.equal(fs.existsSync(box.path('.agents/memory/errors.log')), false)

  // A check whose barrier is late on a busy machine scans, and so finds nothing amiss.
  let turn = 1
  await until(async () => {
    const name = `read-${1 + (turn++ % 2)}`
    const writeAgain = backDoors(box, [name])
    await news()
    writeAgain(name)
    assert.deepEqual(await news(), { [name]: 'modified' })
    return fs.existsSync(box.path('.agents/memory/errors.log'))
  }, 'polling')
  writeUnseen('unread-2')
  assert.deepEqual(await news(), { 'unread-2': 'modified' })
  assert.equal((await scanning(box, 'no_events')).backend, 'polling')
  assert.match((await box.run(['doctor'])).stdout, /File events are missing/)
  assert.match(box.read('.agents/memory/errors.log'), /^[^\n]*\[workspace\] .*polling.*\n$/)
})

// As are logs that a server holds open on macOS, and files that a container mounts one by one.
test('read files that alone change with no event do not have the tree polled', async t => {
  const names = ['read-1', 'read-2', 'read-3']
  const box = createSandbox(t, { files: Object.fromEntries(names.map(name => [name, ''])) })
  const writeUnseen = backDoors(box, names)
  const { engine, news, observe } = await watch(box)
  for (const name of names) await observe(name)
  for (const name of names) {
    writeUnseen(name)
    assert.deepEqual(await news(), { [name]: 'modified' })
  }
  await engine.close()
  assert.equal(fs.existsSync(box.path('.agents/memory/errors.log')), false)
})

test('checks leave nothing in the project', async t => {
  const box = createSandbox(t, { git: true, files: { 'a.txt': '' } })
  const { engine, news } = await watch(box)
  for (let check = 0; check < 5; check++) assert.deepEqual(await news(), {})
  await engine.call('session/close', { session: 'a' })
  const left = fs.readdirSync(box.project, { recursive: true })
  assert.deepEqual(
    left.filter(name => name.includes('.watchkeep-')),
    [],
  )
})
