// Sizes, timing and statistics for the benchmarks.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'

/** With --quick a benchmark runs small, and its targets are not judged. */
export const quick = process.argv.includes('--quick')

/**
 * @template T
 * @param {T} full
 * @param {T} small used with --quick
 */
export const size = (full, small) => (quick ? small : full)

/**
 * @param {number[]} values
 * @param {number} fraction from 0 to 1
 */
export function percentile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b)
  const position = (sorted.length - 1) * fraction
  const below = sorted[Math.floor(position)]
  return below + (sorted[Math.ceil(position)] - below) * (position % 1)
}

/** @param {number[]} values */
export const median = values => percentile(values, 0.5)

/**
 * The wall time of `work`, in milliseconds.
 * @param {() => unknown} work
 */
export async function time(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/**
 * What `measure` returns on each of `runs` runs, one after another.
 * @template T
 * @param {number} runs
 * @param {(run: number) => T | Promise<T>} measure
 */
export async function repeat(runs, measure) {
  const values = []
  for (let run = 0; run < runs; run++) values.push(await measure(run))
  return values
}

/**
 * The median wall time of `work`, in milliseconds.
 * @param {number} runs
 * @param {() => unknown} work
 */
export const medianTime = async (runs, work) => median(await repeat(runs, () => time(work)))

const TICKS_PER_SECOND = Number(execFileSync('getconf', ['CLK_TCK']))

/**
 * What a running process has used so far.
 * @param {number} pid
 */
export function usageOf(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8')
  /** @param {string} field */
  const megabytes = field => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8')
  const [userTicks, systemTicks] = stat
    .slice(stat.lastIndexOf(') ') + 2)
    .split(' ')
    .slice(11)
  return {
    cpuMs: ((Number(userTicks) + Number(systemTicks)) * 1000) / TICKS_PER_SECOND,
    residentMb: megabytes('VmRSS'),
    peakMb: megabytes('VmHWM'),
    descriptors: fs.readdirSync(`/proc/${pid}/fd`).length,
  }
}

/**
 * How often the process was put on a CPU, in any of its threads.
 * @param {number} pid
 */
export const wakeUpsOf = pid =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .map(task =>
      Number(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8').split(' ')[2]),
    )
    .reduce((sum, count) => sum + count)
