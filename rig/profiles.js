// Gives a DSH home a profile with this checkout added, without running pnpm for every test.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { repository } from './paths.js'

const CACHE = path.join(repository, 'node_modules/.cache/dsh-profiles')

/**
 * The first use runs the real `dsh plugin add`; later ones copy what that wrote.
 * @param {import('./home.js').Home} home
 * @param {string} profile
 */
export async function addCheckout(home, profile) {
  const manifest = fs.readFileSync(path.join(repository, 'package.json'), 'utf8')
  const key = createHash('sha256').update([repository, home.script, manifest].join()).digest('hex')
  const saved = path.join(CACHE, `${profile}-${key.slice(0, 12)}.json`)
  const folder = path.join(home.dir, 'profiles', profile)

  if (!fs.existsSync(saved)) {
    await home.install(profile, repository)
    return save(folder, saved)
  }
  fs.mkdirSync(path.join(folder, 'node_modules'), { recursive: true })
  for (const [name, text] of JSON.parse(fs.readFileSync(saved, 'utf8'))) {
    fs.writeFileSync(path.join(folder, name), text)
  }
  fs.symlinkSync(repository, path.join(folder, 'node_modules', JSON.parse(manifest).name))
}

/**
 * @param {string} folder
 * @param {string} saved
 */
function save(folder, saved) {
  // The lockfile holds a relative path to the checkout, which is wrong anywhere else.
  const files = fs
    .readdirSync(folder)
    .filter(name => name !== 'node_modules' && name !== 'pnpm-lock.yaml')
    .map(name => [name, fs.readFileSync(path.join(folder, name), 'utf8')])
  fs.mkdirSync(CACHE, { recursive: true })
  fs.writeFileSync(`${saved}.${process.pid}`, JSON.stringify(files))
  fs.renameSync(`${saved}.${process.pid}`, saved)
}
