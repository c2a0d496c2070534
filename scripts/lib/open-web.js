// Runs `dsh web` with the current folder as a workspace, which DSH has no option for.
import { dshScript } from '../../rig/paths.js'
import { launch } from '../../rig/process.js'
import { withScope } from '../../rig/scope.js'
import { connectWeb } from '../../rig/web.js'

await withScope(async scope => {
  const project = process.cwd()
  const host = launch(scope, process.execPath, [dshScript(), 'web', ...process.argv.slice(2)])
  host.child.stdout.pipe(process.stdout)
  host.child.stderr.pipe(process.stderr)
  // Ctrl-C reaches DSH from the terminal as well, and a second signal would cut its exit short.
  process.on('SIGINT', () => {})
  process.on('SIGTERM', () => host.stop())

  try {
    const web = await connectWeb(host, project)
    // The page opens the workspace that has the newest session.
    await web.createSession()
    console.log(`Watchkeep is ready for ${project} at ${web.url} (Ctrl-C stops it)`)
  } catch (error) {
    if (!host.exited) console.error(`Choose ${project} as the workspace in the page: ${error}`)
  }
  process.exitCode = (await host.done).code ?? 1
})
