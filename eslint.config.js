import js from '@eslint/js'
import globals from 'globals'

const BROWSER_SCRIPT = 'bridge/client.js'

export default [
  { ignores: ['build/', 'tests/fixtures/compat/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { ignores: [BROWSER_SCRIPT], languageOptions: { globals: globals.nodeBuiltin } },
  { files: [BROWSER_SCRIPT], languageOptions: { sourceType: 'script', globals: globals.browser } },
  // These hand functions to the page.
  { files: ['tests/browser/**'], languageOptions: { globals: globals.browser } },
]
