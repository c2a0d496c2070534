import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox, repository } from '../support/index.js'

const SOUND = {
  'lua/base/text.lua': 'return {}\n',
  'lua/memory/init.lua': 'local text = require("base.text")\n',
  'lua/skills/pass.lua': 'local memory = require("memory")\n',
  'lua/hosts/dsh/init.lua': 'require("hosts.dsh.records")\n',
  'lua/hosts/dsh/records.lua': '-- Not require("memory").\nlocal name = "memory.jsonl"\n',
  'lua/compat/repair.lua': 'require("hosts.dsh.records")\n',
  'core/a.c': '#include "a.h"\n#include "git/b.h"\n',
  'core/a.h': '',
  'core/git/b.h': '',
  'core/shared.h': 'int one(void);\nint two(void);\n',
  'core/one.c': '#include "shared.h"\nint one(void) {\n    return two();\n}\n',
  'core/two.c': '#include "shared.h"\n// Not one().\nint two(void) {\n    return puts("one");\n}\n',
  'core/os/notify.h': '',
  'core/os/linux/notify.c': '#include "os/notify.h"\n#include <sys/inotify.h>\n"/proc/self"\n',
  'core/bindings/a.c': '#include <lauxlib.h>\n#include "a.h"\n#include "runtime/results.h"\n',
  'core/runtime/results.h': '#include <lua.h>\n',
}

async function check(t, files) {
  const { project } = await createSandbox(t, { files: { ...SOUND, ...files } })
  const script = path.join(repository, 'scripts/lib/floors.js')
  return spawnSync(process.execPath, [script, project], { encoding: 'utf8' })
}

test('the check of floors passes code that depends only downwards', async t => {
  const { status, stderr } = await check(t, {})
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' })
})

for (const [what, files, expected] of [
  ['a higher floor', { 'lua/base/log.lua': 'require("memory")' }, /memory is above base/],
  [
    'a job further left',
    { 'lua/memory/a.lua': 'job.run("skills.pass")' },
    /skills is above memory/,
  ],
  ['a name put together', { 'lua/memory/a.lua': 'require("skills." .. x)' }, /skills is above/],
  ["one host's records", { 'lua/memory/a.lua': 'require("hosts.dsh.records")' }, /one host/],
  ['a folder on no floor', { 'lua/extra/a.lua': '' }, /on no floor/],
  ['a circle through a C file', { 'core/git/b.c': '#include "a.h"' }, /a → git\/b → a/],
  [
    'a circle through a shared header',
    { 'core/two.c': '#include "shared.h"\nint two(void) {\n    return one();\n}\n' },
    /one → two → one/,
  ],
  [
    'a mechanism that uses the runtime',
    { 'core/git/c.c': '#include "runtime/results.h"' },
    /runtime is above mechanisms/,
  ],
  ['a mechanism that knows of Lua', { 'core/git/c.c': '#include <lauxlib.h>' }, /know of Lua/],
  [
    "a system's file that uses a mechanism",
    { 'core/os/linux/c.c': '#include "git/b.h"' },
    /mechanisms is above os/,
  ],
  ["Linux's header in a mechanism", { 'core/c.c': '#include <sys/prctl.h>' }, /prctl.h> is Linux/],
  ["Linux's header in a neutral one", { 'core/os/c.h': '#include <linux/fs.h>' }, /fs.h> is Linux/],
  ["a request for glibc's functions", { 'core/c.c': '#define _GNU_SOURCE' }, /SOURCE is Linux/],
  ['dirname and basename', { 'core/os/c.c': '#include <libgen.h>' }, /c\.c: on macOS .* threads/],
  ['/proc in C', { 'core/c.c': 'fopen("/proc/self/stat", "r");' }, /c\.c: \/proc is Linux/],
  ['/proc in Lua', { 'lua/base/a.lua': 'fs.list("/proc")' }, /a\.lua: \/proc is Linux/],
]) {
  test(`the check of floors refuses ${what}`, async t => {
    const { status, stderr } = await check(t, files)
    assert.equal(status, 1)
    assert.match(stderr, expected)
  })
}
