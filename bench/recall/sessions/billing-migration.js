// A Django migration that moves invoice amounts to integer minor units keeps failing in tests.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const words = text => text.split(' ')
const snake = name => name.replace(/\B[A-Z]/g, '_$&').toLowerCase()

const MODELS = words(
  'Account Plan Subscription Invoice InvoiceLine CreditNote Payment Refund Coupon',
)
const FIELDS = [
  'reference = models.CharField(max_length=32, unique=True)',
  'currency = models.CharField(max_length=3, default="EUR")',
  'amount = models.DecimalField(max_digits=14, decimal_places=4)',
  'status = models.CharField(max_length=16, choices=Status.choices)',
  'issued_at = models.DateTimeField(null=True, blank=True)',
  'metadata = models.JSONField(default=dict, blank=True)',
  'provider_id = models.CharField(max_length=64, db_index=True)',
  'due_on = models.DateField(null=True)',
]
const models = `from django.db import models\n\nfrom .choices import Status\n\n${MODELS.map(
  (name, i) => `
class ${name}(models.Model):
    tenant = models.ForeignKey("tenants.Tenant", on_delete=models.PROTECT)
${lines(6 + (i % 3), j => `    ${pick(FIELDS, i + j + 5)}`)}

    class Meta:
        db_table = "billing_${snake(name)}"
        ordering = ["-id"]

    def __str__(self):
        return f"${name} {self.pk}"
`,
).join('\n')}`

const VERBS = words(
  'issue void settle reopen prorate export reconcile archive remind adjust preview',
)
const BODIES = [
  'total = sum(row.amount for row in rows)\n    return Summary(count=len(rows), total=total)',
  'for row in rows:\n        audit.record(actor, row, at=timezone.now())\n    return len(rows)',
  'if not rows:\n        raise NothingToDo(tenant.pk)\n    return [serialize(row) for row in rows]',
  'ids = [row.pk for row in rows]\n    transaction.on_commit(lambda: notify.delay(ids))\n    return ids',
]
const service = (seed, n) =>
  `from django.db import transaction\nfrom django.utils import timezone\n\n${lines(n, i => {
    const model = pick(MODELS, i + seed)
    return `
@transaction.atomic
def ${pick(VERBS, i + seed * 3)}_${snake(model)}s(tenant, actor, limit=${50 * (1 + (i % 4))}):
    queryset = models.${model}.objects.filter(tenant=tenant)
    rows = list(queryset.order_by("${pick(['id', '-issued_at', 'reference'], i)}")[:limit])
    log.debug("loaded %d rows for tenant %s", len(rows), tenant.pk)
    ${pick(BODIES, i + seed)}
`
  })}`

const CASES = words(
  'is_idempotent with_credit across_tenants when_empty after_refund in_trial twice',
)
const testId = i =>
  `billing/tests/test_${snake(pick(MODELS, Math.floor(i / 8)))}.py::test_${pick(VERBS, i)}_${pick(CASES, i)}`
const HEAD = `============================= test session starts ==============================
platform linux -- Python 3.12.4, pytest-8.2.2, pluggy-1.5.0
django: version: 4.2.14, settings: config.settings.test (from ini)
rootdir: /srv/ledger
plugins: django-4.8.0, xdist-3.6.1, cov-5.0.0
`
const passing = (n, seconds) =>
  `${HEAD}collected ${n} items\n\n${lines(n, i => `${testId(i)} PASSED [${Math.round(((i + 1) / n) * 100)}%]`)}\n\n===== ${n} passed in ${seconds}s =====`
const FRAMES = [
  ['test/utils', 'setup_databases', 'connection.creation.create_test_db('],
  ['db/backends/base/creation', 'create_test_db', 'call_command('],
  ['core/management/base', 'execute', 'output = self.handle(*args, **options)'],
  ['core/management/commands/migrate', 'handle', 'post_migrate_state = executor.migrate('],
  ['db/migrations/executor', 'apply_migration', 'state = migration.apply(state, schema_editor)'],
  ['db/migrations/migration', 'apply', 'operation.database_forwards('],
  ['db/backends/utils', '_execute', 'return self.cursor.execute(sql, params)'],
]
const failing = (error, n, depth = 7) =>
  `${HEAD}collected 72 items\n\n${lines(
    n,
    i =>
      `______ ERROR at setup of ${testId(i).split('::')[1]} ______\n${lines(depth, j => {
        const [file, name, code] = FRAMES[j]
        return `.venv/lib/python3.12/site-packages/django/${file}.py:${78 + j * 41}: in ${name}\n    ${code}`
      })}\nE   ${error}`,
  )}\n!!!!! stopping after ${n} failures !!!!!\n===== ${n} errors in 9.41s =====`
const PENDING =
  'django.db.utils.OperationalError: cannot ALTER TABLE "billing_invoice" because it has pending trigger events'
const migrationName = i =>
  `${String(i + 1).padStart(4, '0')}_${i ? `${snake(pick(MODELS, i))}_${pick(FIELDS, i).split(' ')[0]}` : 'initial'}`
const migration = (
  after,
  operations,
  top = '',
  atomic = true,
) => `from django.db import migrations, models
${top}

class Migration(migrations.Migration):
${atomic ? '' : '    atomic = False\n'}    dependencies = [("billing", "${after}")]
    operations = [
${operations.map(operation => `        migrations.${operation},`).join('\n')}
    ]
`
const ADD = 'AddField("invoice", "amount_minor", models.BigIntegerField(null=True))'
const FILL = 'RunPython(backfill, migrations.RunPython.noop)'
const REQUIRE = 'AlterField("invoice", "amount_minor", models.BigIntegerField())'
const DIR = 'billing/migrations'
const RUN = 'PGPORT=5544 pytest billing --migrations --create-db -n0 -v --maxfail=4'
const PLAN = [
  'Reproduce the CI failure locally',
  'Fix the amount_minor migration',
  'Check the backfill against the staging snapshot',
]
const plan = (done, ...more) => ({
  todos: [...PLAN, ...more].map((content, i) => ({
    content,
    status: i < done ? 'completed' : i === done && i < 3 ? 'in_progress' : 'pending',
  })),
})

export default {
  id: 'billing-migration',
  language: 'en',
  host: 'dsh',
  steps: [
    {
      goal: 'Get invoices onto integer minor units with no write downtime, with the billing tests green on a freshly migrated database.',
    },
    plan(0),
    {
      shell: 'git status -sb && git log --oneline -18',
      output: `## amount-minor\n${lines(18, i => `${(0x3fa91c2 + i * 7919111).toString(16)} ${pick(['Fix', 'Test', 'Speed up', 'Log'], i)} ${pick(VERBS, i)} for ${snake(pick(MODELS, i))}s`)}`,
    },
    { read: 'billing/models.py', content: models },
    {
      shell: `ls ${DIR}`,
      output: `${lines(41, i => `${migrationName(i)}.py`)}\n0042_amount_minor.py`,
    },
    {
      read: `${DIR}/0042_amount_minor.py`,
      content: migration(
        migrationName(40),
        [ADD, FILL, REQUIRE],
        `\n\ndef backfill(apps, schema_editor):
    for invoice in apps.get_model("billing", "Invoice").objects.all():
        invoice.amount_minor = int(invoice.amount * 100)
        invoice.save()\n`,
      ),
    },
    { shell: 'pytest billing -v', output: passing(72, '11.08') },
    {
      read: 'pytest.ini',
      content: '[pytest]\naddopts = --nomigrations --reuse-db -n auto --tb=short\n',
    },
    {
      shell: 'pytest billing --migrations --create-db --maxfail=3',
      output: failing(
        'django.db.utils.NotSupportedError: PostgreSQL 12 or later is required (found 11.22).',
        3,
        4,
      ),
      exit: 1,
    },
    {
      shell: 'pg_lsclusters',
      output:
        'Ver Cluster Port Status Owner    Data directory\n11  legacy  5432 online postgres /var/lib/postgresql/11/legacy\n15  ledger  5544 online postgres /var/lib/postgresql/15/ledger',
    },
    { shell: RUN, output: failing(PENDING, 4), exit: 1 },
    plan(1),
    {
      assistant:
        'Reproduced: 0042 dies while setting the column NOT NULL. I suspect the sample invoices that 0017 seeds are malformed, and could remove that seed.',
    },
    {
      user: `here is what the dba wrote on the PR:

> billing_invoice is around 9M rows and takes writes all day, with a spike on the first of the month.
> Adding a nullable column is fine, that is only a catalog change. The loop worries me more: it loads
> every row and then saves every column of every row. Have you timed it on anything realistic?
> Replica lag was already bad during the last reindex.

and no dont do that. anything up to 0041 is frozen, on-prem customers have applied those already so no edits and no squashing. I also doubt its the seed, it has been there two years. look at what else touches invoices`,
    },
    {
      search: '\\.amount\\b',
      output: lines(
        44,
        i =>
          `billing/${pick(words('services.py tasks.py exports.py api/views.py'), Math.floor(i / 11))}:${14 + (i % 11) * 23}:    ${pick(['total += invoice.amount', 'if line.amount < 0:', 'due = invoice.amount - paid', 'writer.writerow([row.reference, row.amount])', 'total = sum(row.amount for row in rows)'], i)}`,
      ),
    },
    { read: 'billing/services.py', content: service(0, 20) },
    { read: 'billing/tasks.py', content: service(4, 13) },
    {
      shell: `psql -p 5544 ledger -Atc "select conname, condeferred from pg_constraint where contype = 'f'"`,
      output: lines(
        9,
        i => `billing_${snake(MODELS[i])}_tenant_id_${(0x5ac1e0f3 + i * 99991).toString(16)}_fk|t`,
      ),
    },
    { write: `${DIR}/0042_amount_minor.py`, content: migration(migrationName(40), [ADD]) },
    {
      write: `${DIR}/0043_backfill.py`,
      content: migration(
        '0042_amount_minor',
        [FILL],
        '\nfrom billing.backfill import backfill\n',
        false,
      ),
    },
    {
      write: 'billing/backfill.py',
      content: `from billing.money import to_minor

BATCH = 20000


def backfill(apps, schema_editor):
    Invoice = apps.get_model("billing", "Invoice")
    last = 0
    while rows := list(Invoice.objects.filter(pk__gt=last).order_by("pk")[:BATCH]):
        for row in rows:
            row.amount_minor = to_minor(row.amount, row.currency)
        Invoice.objects.bulk_update(rows, ["amount_minor"])
        last = rows[-1].pk
`,
    },
    { write: `${DIR}/0044_required.py`, content: migration('0043_backfill', [REQUIRE]) },
    { shell: RUN, output: passing(72, '48.72') },
    plan(2),
    {
      assistant:
        'You were right, the seed is fine; it only means the table has rows in tests. The backfill queued deferred foreign key checks in the same transaction as the ALTER TABLE, and Postgres will not alter a table while those are outstanding. I split it into 0042 (add), 0043 (backfill) and 0044 (NOT NULL), and all 72 tests pass.\n\nAmounts have four decimal places. How should I round them?',
    },
    { user: 'half even. then try it on the snapshot' },
    {
      read: 'billing/money.py',
      content:
        'from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP\n\nEXPONENT = {"EUR": 2, "USD": 2, "JPY": 0, "KWD": 3}\n\n\ndef to_minor(amount, currency, rounding=ROUND_DOWN):\n    return int(amount.scaleb(EXPONENT[currency]).to_integral_value(rounding))\n',
    },
    { edit: 'billing/backfill.py', old: 'row.currency)', new: 'row.currency, "ROUND_HALF_EVEN")' },
    {
      shell: 'make snapshot-restore',
      output: `${lines(54, i => `pg_restore: ${pick(['creating TABLE', 'creating SEQUENCE for', 'processing data for table', 'creating CONSTRAINT on', 'creating INDEX on', 'creating FK CONSTRAINT on'], Math.floor(i / 9))} "public.billing_${snake(pick(MODELS, i))}"`)}\nNOTICE: snapshot bucket keeps EU tenants only; US and APAC rows are excluded\nrestored ledger_snapshot (2140388 invoices) in 6m12s`,
    },
    {
      shell: 'PGPORT=5544 PGDATABASE=ledger_snapshot python manage.py migrate billing',
      output:
        'Running migrations:\n  Applying billing.0042_amount_minor... OK\n  Applying billing.0043_backfill...Traceback (most recent call last):\n  File "billing/backfill.py", line 12, in backfill\ndjango.db.utils.OperationalError: canceling statement due to statement timeout',
      exit: 1,
    },
    { shell: 'psql -p 5544 ledger_snapshot -Atc "show statement_timeout"', output: '5s' },
    { edit: 'billing/backfill.py', old: 'BATCH = 20000', new: 'BATCH = 2000' },
    {
      shell: 'PGPORT=5544 PGDATABASE=ledger_snapshot python manage.py migrate billing',
      output:
        'Running migrations:\n  Applying billing.0043_backfill... OK\n  Applying billing.0044_required... OK',
    },
    {
      assistant:
        'The snapshot migrates in about 14 minutes. I settled on batches of 2000 because 20000 ran into the 5s statement timeout; raising the timeout would have held row locks for longer than the invoice writers wait.',
    },
    {
      user: 'sorry, scratch half even. finance says round half up to match issued PDFs, customers already have those. also does the export still work',
    },
    { edit: 'billing/backfill.py', old: 'ROUND_HALF_EVEN', new: 'ROUND_HALF_UP' },
    { read: 'billing/exports.py', content: service(7, 15) },
    { shell: RUN, output: passing(72, '47.15') },
    plan(3, 'Rerun the snapshot backfill with half-up rounding and compare totals per tenant'),
    {
      assistant:
        'Rounding is changed. The export still reads the decimal column, so it is unaffected. Tests pass.',
    },
    { user: 'ok lint it and stop there for today' },
    {
      shell: 'ruff check billing && ruff format billing',
      output: 'All checks passed!\n2 files reformatted, 71 files left unchanged',
    },
    {
      shell: 'git status -s',
      output: ` M ${DIR}/0042_amount_minor.py\n?? billing/backfill.py\n?? ${DIR}/0043_backfill.py\n?? ${DIR}/0044_required.py`,
    },
    { assistant: 'Lint is clean. The changes are in the working tree, uncommitted.' },
  ],
  facts: [
    {
      statement:
        'The goal is to move invoices to integer minor units without write downtime, with tests green on a freshly migrated database.',
      kind: 'goal',
      source: 'goal',
      needles: ['integer minor units with no write downtime'],
    },
    {
      statement:
        'On this machine port 5432 is a legacy Postgres 11; the ledger cluster is Postgres 15 on port 5544.',
      kind: 'environment',
      source: 'output',
      needles: ['legacy  5432', 'ledger  5544'],
    },
    {
      statement:
        'To exercise migrations in tests, run PGPORT=5544 pytest billing --migrations --create-db -n0.',
      kind: 'command',
      source: 'command',
      needles: ['PGPORT=5544 pytest billing --migrations --create-db -n0'],
    },
    {
      statement:
        'Migrations up to 0041 must not be edited or squashed, because on-prem customers have applied them.',
      kind: 'rule',
      source: 'user',
      needles: ['anything up to 0041 is frozen'],
    },
    {
      statement:
        'The pending trigger events error came from the backfill queuing deferred foreign key checks in the same transaction as ALTER TABLE.',
      kind: 'trap',
      source: 'assistant',
      needles: ['deferred foreign key checks', 'same transaction as the ALTER TABLE'],
    },
    {
      statement:
        'The staging snapshot holds EU tenants only, so it says nothing about US or APAC rows.',
      kind: 'environment',
      source: 'output',
      needles: ['keeps EU tenants only'],
    },
    {
      statement:
        'The backfill uses batches of 2000 because 20000 exceeded the 5s statement timeout.',
      kind: 'decision',
      source: 'assistant',
      needles: ['batches of 2000', '5s statement timeout'],
    },
    {
      statement: 'Finance requires half-up rounding so that amounts match the PDFs already issued.',
      kind: 'decision',
      source: 'user',
      needles: ['round half up to match issued PDFs'],
    },
    {
      statement:
        'The snapshot backfill still has to be rerun with half-up rounding and totals compared per tenant.',
      kind: 'task',
      source: 'todo',
      needles: ['Rerun the snapshot backfill', 'compare totals per tenant'],
    },
  ],
  withdrawn: [
    'The migration fails because the sample invoices seeded by 0017 are malformed.',
    'Amounts should be rounded half even.',
    'The backfill should use batches of 20000.',
  ],
}
