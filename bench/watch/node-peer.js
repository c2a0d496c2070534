// node node-peer.js LIBRARY ROOT: watches ROOT with that library. Prints the milliseconds
// it took to be ready, then answers each line of input with how many paths it has reported.
import readline from 'node:readline'

const [library, root] = process.argv.slice(2)
/** @type {Set<string>} */
const reported = new Set()

/** @type {Record<string, (peer: any) => Promise<unknown>>} */
const starters = {
  chokidar(chokidar) {
    const ignored = /\/(\.git|node_modules|dist)(\/|$)/
    const watcher = chokidar.watch(root, { ignoreInitial: true, ignored })
    watcher.on('change', reported.add.bind(reported))
    return new Promise(resolve => watcher.on('ready', resolve))
  },
  '@parcel/watcher': parcel =>
    parcel.default.subscribe(
      root,
      (/** @type {unknown} */ _, /** @type {{ path: string }[]} */ events = []) =>
        events.forEach(event => reported.add(event.path)),
      { backend: 'inotify', ignore: ['.git', 'node_modules', 'dist'] },
    ),
}

const peer = await import(library)
const start = performance.now()
await starters[library](peer)
console.log(performance.now() - start)
readline.createInterface(process.stdin).on('line', () => console.log(reported.size))
