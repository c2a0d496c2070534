// Looks at the background engine that a sandbox's hooks have started.
import fs from 'node:fs'
import { place, succeeded, until } from '../../rig/index.js'
import { wine } from '../../rig/wine/programs.js'

export const folderOf = box => `${box.stateDir}/v1/background`
export const socketOf = box => `${box.stateDir}/v1/socket/hooks.sock`

/** Its section of `status`. */
export const backgroundOf = async box => (await box.json(['status'])).background

export const untilStopped = box =>
  until(async () => (await backgroundOf(box)).state === 'stopped', 'the engine to end')

/** Kills it by the id that it reports, which under Wine is not one of Linux. */
export async function crash(box, pid) {
  if (place === 'wine') succeeded(await box.exec(wine, ['taskkill', '/f', '/pid', String(pid)]))
  else process.kill(pid, 'SIGKILL')
  await until(async () => (await backgroundOf(box)).state === 'crashed', 'the crash to show')
}

/** Resolves to the status of the engine that has taken over from process `pid`. */
export const untilSucceeded = (box, pid) =>
  until(async () => {
    const now = await backgroundOf(box)
    return now.state === 'running' && now.version && now.pid !== pid && now
  }, 'another engine')

/** What the engines have written to standard error. */
export const logOf = box => fs.readFileSync(`${folderOf(box)}/engine.log`, 'utf8')
