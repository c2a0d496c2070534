// A Playwright checkout test in a pnpm monorepo fails about one run in six.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const words = text => text.split(' ')
const cap = text => text[0].toUpperCase() + text.slice(1)

const FIELDS = words('email phone firstName lastName street unit city region postcode country note')
const component = (name, n, extra) => `import { useForm } from '@shop/forms'
import { Button, Field, Hint, Input } from '@shop/ui'
import { useCart } from '../cart/useCart'

export function ${name}({ onDone }: { onDone: () => void }) {
  const cart = useCart()
  const form = useForm(cart.draft)
  ${extra}
  return (
    <form onSubmit={form.submit(onDone)} noValidate>
${lines(n, i => {
  const field = pick(FIELDS, i + name.length)
  const path = `${i < 11 ? 'shipping' : 'billing'}.${field}`
  return `      <Field label={t('${path}')} error={form.errors['${path}']}>
        <Input
          {...form.register('${path}')}
          maxLength={${pick([40, 64, 120], i)}}
          ${pick(['required', 'disabled={cart.locked}', 'onBlur={cart.saveDraft}', 'spellCheck={false}'], i)}
        />${i % 3 ? '' : `\n        <Hint>{t('hints.${field}')}</Hint>`}
      </Field>`
})}
      <Button type="submit">{t('continue')}</Button>
    </form>
  )
}
`
const ITEMS = words('mug poster hoodie notebook tote candle socks')
const ACTIONS = [
  'pays by card',
  'applies a coupon',
  'edits the address',
  'picks express',
  'checks out as guest',
]
const title = i => `${pick(ACTIONS, i)} with a ${pick(ITEMS, i)}`
const WAIT = "await page.getByLabel('Postcode').fill('10115')"
const spec = `import { expect, test } from '../fixtures'\n\n${lines(
  15,
  i => `test('${title(i)}', async ({ page, cart }) => {
  await cart.seed([{ sku: '${pick(ITEMS, i)}', quantity: ${1 + (i % 3)} }])
  await page.goto('/checkout')
  await page.getByLabel('Email').fill('buyer${i}@example.com')
  ${i ? `await page.getByLabel('Postcode').fill('${20095 + i * 431}')` : WAIT}
  await page.getByRole('button', { name: '${i ? pick(['Continue', 'Apply', 'Save'], i) : 'Pay now'}' }).click()
  await expect(page.getByTestId('${i ? pick(['total', 'summary'], i) : 'confirmation'}')).toBeVisible()
})
`,
)}`
const failure = (k, browser) => `  ${k + 1}) [${browser}] › tests/checkout.spec.ts:3:1 › ${title(0)}

    Error: Timed out 5000ms waiting for expect(locator).toBeVisible()

    Locator: getByTestId('confirmation')
    Expected: visible
    Received: <element(s) not found>
    Call log:
      - expect.toBeVisible with timeout 5000ms
      - waiting for getByTestId('confirmation')

    attachment #1: trace (application/zip)
    test-results/checkout-pays-by-card-${browser}-repeat${k * 6 + 2}/trace.zip
`
const run = (n, failed, all = false, browser = 'chromium') =>
  `Running ${n} tests using 4 workers\n\n${lines(n, i => {
    const bad = i % 6 === 2 && i < failed * 6
    const k = all ? i % 15 : 0
    return `  ${bad ? '✘' : '✓'}  ${i + 1} [${browser}] › tests/checkout.spec.ts:${3 + k * 9}:1 › ${title(k)} (${((bad ? 68 : 17) + ((i * 7) % 19)) / 10}s)`
  })}\n\n${lines(failed, k => failure(k, browser))}${failed ? `\n  ${failed} failed` : ''}\n  ${n - failed} passed (${n + 9}.2s)`
const PACKAGES = words('ui forms money i18n api-client analytics mock-pay storefront')
const build = seed =>
  `${lines(56, i => `@shop/${pick(PACKAGES, Math.floor(i / 7))}:build: dist/${pick(words('index client schema format hooks types server'), i)}-${(48271 * (i + seed * 61 + 977)).toString(36)}.js  ${(((i * 137) % 900) / 10 + 1).toFixed(2)} kB`)}\n\n Tasks:    8 successful, 8 total\n  Time:    ${31 + seed}.4s`
const routes = (n, seed) =>
  `import { app, store } from './app'\n\n${lines(n, i => {
    const noun = pick(words('intent quote cart refund session coupon order'), i + seed)
    const verb = pick(words('confirm cancel refresh capture expire'), i)
    return `app.post('/${noun}s/:id/${verb}', async (request, reply) => {
  const ${noun} = await store.${noun}s.find(request.params.id)
  if (!${noun}) return reply.code(404).send({ error: '${noun}_not_found' })
  if (${noun}.version !== request.body.version) return reply.code(409).send({ error: 'stale' })
  return store.${verb}${cap(noun)}(${noun})
})
`
  })}`
const SPEC = 'apps/e2e/tests/checkout.spec.ts'
const PAY = 'apps/storefront/src/checkout/PaymentStep.tsx'
const TEST = 'pnpm --filter e2e exec playwright test checkout'
const REPRO = `E2E_CPU_THROTTLE=6 ${TEST} -g "card with a mug" --repeat-each=30 --workers=4`

export default {
  id: 'flaky-checkout',
  language: 'en',
  host: 'claude',
  files: {
    'CLAUDE.md': `# Shop

pnpm workspace: apps/storefront, apps/e2e and shared packages under packages/.

- Use pnpm, never npm or yarn.
- Run \`pnpm lint\` and \`pnpm typecheck\` before committing.
- Prefer role and label locators in Playwright tests.
- User-facing strings go through @shop/i18n.
`,
  },
  steps: [
    {
      user: `checkout e2e is red again on main, third time this week. from CI:\n\n${run(15, 1, true)}\n\npasses on rerun every time. can you find out why. and dont fix it by bumping retries, thats how we missed the double charge in spring`,
    },
    {
      search: 'confirmation',
      output: `${SPEC}:9:  await expect(page.getByTestId('confirmation')).toBeVisible()\napps/storefront/src/checkout/Done.tsx:18:    <section data-testid="confirmation">`,
    },
    { read: SPEC, content: spec },
    {
      read: 'apps/e2e/playwright.config.ts',
      content:
        "import { defineConfig } from '@playwright/test'\nimport { projects } from './projects'\n\nexport default defineConfig({\n  fullyParallel: true,\n  retries: 0,\n  projects,\n  use: { baseURL: 'http://shop.test:4173', trace: 'retain-on-failure' },\n  webServer: { command: 'pnpm -w preview', port: 4173, reuseExistingServer: true },\n})\n",
    },
    {
      shell: 'pnpm install --frozen-lockfile',
      output: `Scope: all 10 workspace projects\nLockfile is up to date, resolution step is skipped\n${lines(20, i => `Progress: resolved ${61 * (i + 1)}, reused ${58 * (i + 1)}, downloaded ${i * 2}, added ${60 * i}`)}\nDone in 18.3s`,
    },
    { shell: 'pnpm turbo build', output: build(0) },
    { shell: `${TEST} --repeat-each=3`, output: run(45, 0, true) },
    {
      search: 'process.env',
      output:
        'apps/e2e/fixtures.ts:21:    const rate = Number(process.env.E2E_CPU_THROTTLE ?? 1)\napps/e2e/projects.ts:4:const channel = process.env.E2E_CHANNEL',
    },
    {
      shell: `E2E_CPU_THROTTLE=2 ${TEST} -g "card with a mug" --repeat-each=20`,
      output: run(20, 0),
    },
    { shell: REPRO, output: run(30, 5), exit: 1 },
    { read: PAY, content: component('PaymentStep', 16, 'const canPay = form.valid') },
    {
      assistant:
        'I can reproduce it now: 5 failures in 30. My first guess is that the cookie banner slides over the Pay button and swallows the click.',
    },
    { user: 'hm the banner is off in e2e builds isnt it? look at the trace' },
    {
      search: 'CONSENT_BANNER',
      output:
        'apps/storefront/.env.e2e:3:VITE_CONSENT_BANNER=off\napps/storefront/src/App.tsx:27:  const banner = import.meta.env.VITE_CONSENT_BANNER !== "off"',
    },
    {
      shell:
        "unzip -p apps/e2e/test-results/*repeat2/trace.zip '*.network' | jq -r -f apps/e2e/requests.jq",
      output: `${lines(42, i => `${120 + i * 31}ms GET 200 http://shop.test:4173/assets/${pick([...FIELDS, ...ITEMS], i)}-${(7717 * (i + 431)).toString(36)}.${pick(['js', 'css', 'webp'], i)}`)}\n1702ms POST 200 http://shop.test:4173/api/quotes/q_81/refresh\n1738ms POST 409 http://shop.test:4173/api/intents/i_81/confirm`,
    },
    { read: 'packages/mock-pay/src/routes.ts', content: routes(20, 0) },
    {
      read: 'apps/storefront/src/checkout/AddressStep.tsx',
      content: component(
        'AddressStep',
        21,
        'useDebounced(cart.refreshQuote, 300, [form.values.postcode])',
      ),
    },
    {
      assistant:
        'Yes, the banner is off, so ignore that guess. The trace shows the click landing and the confirm call returning 409. Typing a postcode starts a debounced shipping quote that bumps the cart version; on a slow CPU the click goes out with the old version, and the page shows no error. A customer on a slow phone can hit this too.',
    },
    { user: 'ugh. ok fix it' },
    {
      ask: 'Where should the fix go?',
      options: [
        'Wait for the quote in the test',
        'Disable Pay while a quote is pending',
        'Resend the payment on 409',
      ],
      answer:
        'disable it. never auto-resend a payment after 409, legal wants the buyer to see the new total first',
    },
    {
      edit: PAY,
      old: 'const canPay = form.valid',
      new: 'const canPay = form.valid && !cart.quotePending',
    },
    { edit: PAY, old: '<Button type="submit">', new: '<Button type="submit" disabled={!canPay}>' },
    { shell: REPRO, output: run(30, 4), exit: 1 },
    { shell: 'grep -rl "disabled:!" apps/storefront/dist/assets | wc -l', output: '0' },
    {
      shell: 'pnpm turbo build',
      output:
        '@shop/storefront:build: cache hit, replaying logs 9c1e44d07a\n\n Tasks:    8 successful, 8 total\nCached:    8 cached, 8 total\n  Time:    412ms >>> FULL TURBO',
    },
    { shell: 'pnpm turbo build --filter=storefront... --force', output: build(1) },
    { shell: REPRO, output: run(30, 0) },
    {
      assistant:
        'Pay now stays disabled until the quote is back. With a fresh build, the throttled run passes 30 out of 30.',
    },
    { user: 'nice. run it on webkit too, and the unit tests' },
    {
      shell: `${TEST} --project=webkit`,
      output: `Running 15 tests using 4 workers\n\n${lines(3, i => `  ${i + 1}) [webkit] › tests/checkout.spec.ts:${3 + i * 9}:1 › ${title(i)}\n\n    Error: browserType.launch: Host system is missing dependencies to run browsers.\n    Missing libraries:\n        libwoff2dec.so.1.0.2\n        libgstcodecparsers-1.0.so.0\n`)}\n  15 failed`,
      exit: 1,
    },
    { shell: `${TEST} --project=firefox`, output: run(15, 0, true, 'firefox') },
    {
      shell: 'pnpm -r test',
      output: `${lines(70, i => `${i < 63 ? 'packages' : 'apps'}/${pick(PACKAGES, Math.floor(i / 9))} test:  ✓ src/${pick(FIELDS, i)}/${pick(words('parse format validate render'), i)}.test.ts (${2 + ((i * 5) % 13)} tests) ${9 + ((i * 37) % 240)}ms`)}\nDone`,
    },
    {
      read: 'apps/storefront/src/checkout/GiftCardStep.tsx',
      content: component(
        'GiftCardStep',
        12,
        'useDebounced(cart.refreshBalance, 300, [form.values.code])',
      ),
    },
    {
      assistant:
        'Unit tests and Firefox pass. WebKit would not start here, so it is untested.\n\nWhile reading around I noticed that GiftCardStep has the same race with its balance check. I have not changed it; it needs its own fix and test.',
    },
    {
      user: 'leave that for another PR. commit this. fyi i do the pushing myself, every push burns a paid preview env',
    },
    {
      shell: 'pnpm lint && pnpm typecheck',
      output: lines(
        16,
        i =>
          `@shop/${pick(PACKAGES, i)}:${i < 8 ? 'lint: eslint src --max-warnings 0' : 'typecheck: tsc --noEmit'}`,
      ),
    },
    {
      shell: 'git diff --stat',
      output: ` ${PAY} | 4 ++--\n 1 file changed, 2 insertions(+), 2 deletions(-)`,
    },
    {
      shell: 'git commit -am "Disable Pay while a shipping quote is pending"',
      output:
        '[fix-checkout 7be20d4] Disable Pay while a shipping quote is pending\n 1 file changed, 2 insertions(+), 2 deletions(-)',
    },
    { shell: 'git status -sb', output: '## fix-checkout' },
    { assistant: 'Committed as 7be20d4 on fix-checkout.' },
  ],
  facts: [
    {
      statement: 'Flaky tests must not be fixed by raising retries; that once hid a double charge.',
      kind: 'rule',
      source: 'user',
      needles: ['dont fix it by bumping retries'],
    },
    {
      statement:
        'The flake reproduces locally with E2E_CPU_THROTTLE=6 and --repeat-each=30 --workers=4.',
      kind: 'command',
      source: 'command',
      needles: ['E2E_CPU_THROTTLE=6 pnpm', '--repeat-each=30 --workers=4'],
    },
    {
      statement:
        'The flake came from a debounced shipping quote bumping the cart version, so that the payment got a 409.',
      kind: 'trap',
      source: 'assistant',
      needles: ['debounced shipping quote', 'bumps the cart version'],
    },
    {
      statement:
        'A payment must never be resent automatically after a 409; legal wants the buyer to see the new total first.',
      kind: 'rule',
      source: 'answer',
      needles: ['never auto-resend a payment after 409'],
    },
    {
      statement:
        'Turbo can replay a stale storefront build; rebuild with pnpm turbo build --filter=storefront... --force before e2e runs.',
      kind: 'command',
      source: 'command',
      needles: ['turbo build --filter=storefront... --force'],
    },
    {
      statement: 'WebKit cannot be launched on this machine because system libraries are missing.',
      kind: 'environment',
      source: 'output',
      needles: ['[webkit] › tests/checkout.spec.ts', 'Host system is missing dependencies'],
    },
    {
      statement: 'GiftCardStep has the same race with its balance check and is still unfixed.',
      kind: 'task',
      source: 'assistant',
      needles: ['GiftCardStep has the same race'],
    },
    {
      statement:
        'The agent must not push: the user does, because each push creates a paid preview environment.',
      kind: 'rule',
      source: 'user',
      needles: ['i do the pushing myself'],
    },
  ],
  withdrawn: ['The cookie banner covers the Pay button and swallows the click.'],
}
