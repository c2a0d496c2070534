// The fixtures most tests need.
export * from '../../rig/index.js'
export { COMPAT_MTIME, compatFolder, copyCompat } from './compat.js'

/** How often `part` occurs in `text`. @type {(text: string, part: string) => number} */
export const timesIn = (text, part) => text.split(part).length - 1
