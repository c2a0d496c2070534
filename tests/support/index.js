// The fixtures most tests need.
export * from '../../rig/index.js'
export { COMPAT_MTIME, compatFolder, copyCompat } from './compat.js'
