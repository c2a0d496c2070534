// What a benchmark needs: measuring, reporting, and the fixtures that the tests use.
export {
  median,
  medianTime,
  percentile,
  quick,
  repeat,
  size,
  time,
  usageOf,
  wakeUpsOf,
} from './measure.js'
export { table, targets } from './report.js'
export * from '../../rig/index.js'
