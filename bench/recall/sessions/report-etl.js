// Tracking down wrong totals in a nightly Airflow revenue report.
const each = (items, render) => items.map(render).join('\n')
const words = text => text.split(' ')
const range = n => Array.from({ length: n }, (_, i) => i)
const day = i => `2025-03-${String(i + 1).padStart(2, '0')}`

const channels = words('app web miniapp store dealer live groupbuy corporate')
const tables = words('orders order_items payments refunds coupons stores products members')
const dag = `from datetime import datetime, timedelta

from airflow import DAG
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.providers.common.sql.sensors.sql import SqlSensor

from common.notify import publish_report

with DAG("daily_revenue", start_date=datetime(2024, 1, 1), schedule="30 18 * * *", catchup=False):
    report = SQLExecuteQueryOperator(task_id="build_report", conn_id="dwh", sql="sql/revenue.sql")
${each(
  tables,
  (t, i) => `    wait_${t} = SqlSensor(
        task_id="wait_${t}",
        conn_id="dwh",
        sql="select count(*) from ods.sync_log where name = '${t}' and dt = '{{ ds }}'",
        poke_interval=${60 + i * 30},
        mode="reschedule",
    )
    stage_${t} = SQLExecuteQueryOperator(
        task_id="stage_${t}",
        conn_id="dwh",
        sql="sql/stage_${t}.sql",
        retries=${1 + (i % 3)},
        retry_delay=timedelta(minutes=5),
    )
    wait_${t} >> stage_${t} >> report
`,
)}
    report >> publish_report()
`
const revenue = `delete from rpt.daily_revenue where dt = '{{ ds }}';
with paid as (
    select o.*, p.paid_at from stg.orders o
    join stg.payments p on p.order_id = o.id
    where p.paid_at::date = '{{ ds }}'
)
insert into rpt.daily_revenue
${channels
  .map(
    (c, i) => `select
    '{{ ds }}'::date as dt,
    '${c}' as channel,
    s.region,
    count(distinct o.id) as order_count,
    sum(o.amount) as gross,
    sum(coalesce(c.discount, 0)) as discount,
    sum(coalesce(r.amount, 0)) as refund
from paid o
join stg.stores s on s.id = o.store_id
left join stg.coupons c on c.id = o.coupon_id
left join stg.refunds r on r.order_id = o.id
where o.channel_id = ${10 + i} and o.status not in ('draft', 'cancelled')
group by s.region`,
  )
  .join('\nunion all\n')};`
const columns = words(
  'id order_id store_id member_id channel_id status amount currency source operator_id batch_no remark created_at updated_at paid_at synced_at',
)
const stage = t =>
  `insert into stg.${t} (\n${columns.map(c => `    ${c}`).join(',\n')}\n)\nselect distinct on (id)\n${columns.map(c => `    ${c.endsWith('_at') ? `(payload ->> '${c}')::timestamptz` : c.endsWith('id') ? `nullif(payload ->> '${c}', '')::bigint` : c === 'amount' ? "(payload ->> 'amount')::numeric" : `trim(payload ->> '${c}')`} as ${c}`).join(',\n')}\nfrom ods.${t}\nwhere dt = '{{ ds }}'\norder by id, updated_at desc\non conflict (id) do update set\n${columns
    .slice(1)
    .map(c => `    ${c} = excluded.${c}`)
    .join(',\n')};`
const compare = gap =>
  '     dt     |  channel  |   report   |   ledger   |   diff\n------------+-----------+------------+------------+----------\n' +
  each(range(7), d =>
    each(channels, (c, i) => {
      const ledger = 81000 + ((d * 7919 + i * 30411) % 240000) + i * 0.37
      const diff = gap(d, i)
      return ` ${day(d + 9)} | ${c.padEnd(9)} | ${(ledger + diff).toFixed(2).padStart(10)} | ${ledger.toFixed(2).padStart(10)} | ${diff.toFixed(2).padStart(8)}`
    }),
  ) +
  '\n(56 rows)'
const taskLog = ds =>
  each(tables.flatMap(t => [`wait_${t}`, `stage_${t}`]).concat('build_report'), (t, i) => {
    const at = `[${ds}T18:${31 + i}:${10 + ((i * 13) % 49)}.${100 + i * 41}+0000]`
    return `${at} {taskinstance.py:2330} INFO - Executing task ${t} on ${ds}
${at} {base.py:84} INFO - Using connection ID 'dwh' for task execution.
${at} {sql.py:487} INFO - Rows affected: ${t.startsWith('wait') ? 1 : 312 + ((i * 4801) % 52000)}
${at} {taskinstance.py:1206} INFO - Marking task as SUCCESS. dag_id=daily_revenue, task_id=${t}`
  })
const psql = sql => `psql service=dwh_dev -c "${sql}"`
const reconcile = 'psql service=dwh_dev -v from=2025-03-10 -v to=2025-03-16 -f checks/reconcile.sql'
const rerun =
  'for d in 2025-03-{10..16}; do AIRFLOW_CONN_DWH=postgresql:///?service=dwh_dev airflow tasks test daily_revenue build_report $d; done'
const reran = each(
  range(7),
  d =>
    `[${day(d + 9)}] {base.py:84} INFO - Using connection ID 'dwh' for task execution.\n[${day(d + 9)}] {sql.py:487} INFO - Rows affected: 48\n[${day(d + 9)}] {taskinstance.py:1206} INFO - Marking task as SUCCESS. task_id=build_report`,
)

export default {
  id: 'report-etl',
  language: 'zh',
  host: 'dsh',
  steps: [
    { goal: '让 3 月的营收日报和财务总账逐日对平，每个渠道误差不超过 0.01 元' },
    {
      shell: 'git log --oneline -4 && ls dags dags/sql checks',
      output: `8c1d2f0 Add corporate channel\n41be9a7 Raise sensor intervals\nd07a3c5 Stage coupons\n9e55b12 Split staging by table\nchecks:\nreconcile.sql\n\ndags:\ncommon\ndaily_revenue.py\nsql\n\ndags/sql:\nrevenue.sql\n${each(tables, t => `stage_${t}.sql`)}`,
    },
    { read: 'dags/daily_revenue.py', content: dag },
    { read: 'dags/sql/revenue.sql', content: revenue },
    { read: 'dags/sql/stage_orders.sql', content: stage('orders') },
    { read: 'dags/sql/stage_payments.sql', content: stage('payments') },
    { shell: reconcile, output: compare((d, i) => 1200 + ((d * 911 + i * 577) % 6400)) },
    { shell: 'cat logs/daily_revenue/2025-03-12/*.log', output: taskLog('2025-03-12') },
    {
      assistant:
        '抽了 3 月 10 日到 16 日，日报每个渠道都比总账高。任务全部成功，初步怀疑是重试时 staging 重复写入。',
    },
    {
      user: `财务群里的原话贴给你：

「上周的日报我们核了一遍，线上几个渠道都偏高，门店也有。周会材料先用总账的数。
另外导出的表格列宽太窄，有空调一下，不急。区域名称下季度可能会改，到时候另行通知。」

2 月及以前已经关账，不许重跑，错了也只能走调整单

「还有，新来的同事看不到看板，权限申请已经提了，在等审批。下周三的对账会改到下午。」`,
    },
    {
      shell: psql('select count(*), count(distinct id) from stg.payments'),
      output: '  count  |  count\n---------+---------\n 2841907 | 2841907\n(1 row)',
    },
    { shell: 'cat logs/daily_revenue/2025-03-13/*.log', output: taskLog('2025-03-13') },
    {
      shell: psql(
        'select order_id, count(*), array_agg(source) from stg.payments group by 1 having count(*) > 1 limit 40',
      ),
      output:
        ' order_id | count | array_agg\n----------+-------+----------------\n' +
        each(
          range(40),
          i =>
            ` ${70410022 + i * 1931} |     2 | {${['giftcard,card', 'balance,wallet', 'points,card'][i % 3]}}`,
        ) +
        '\n(40 rows)',
    },
    {
      search: 'stg\\.payments',
      output:
        'dags/sql/revenue.sql:4:    join stg.payments p on p.order_id = o.id\ndags/sql/stage_payments.sql:1:insert into stg.payments (',
    },
    {
      edit: 'dags/sql/revenue.sql',
      old: 'join stg.payments p on',
      new: 'join (select order_id, max(paid_at) as paid_at from stg.payments group by 1) p on',
    },
    {
      shell: 'airflow tasks test daily_revenue build_report 2025-03-10',
      output:
        "[2025-03-10] {taskinstance.py:2905} ERROR - Task failed with exception\nairflow.exceptions.AirflowNotFoundException: The conn_id `dwh` isn't defined",
      exit: 1,
    },
    { shell: rerun, output: reran },
    { shell: reconcile, output: compare((d, i) => ((d * 613 + i * 389) % 1800) - 900) },
    {
      assistant:
        'staging 没有重复，之前猜错了。真正的原因是组合支付的订单有多条支付记录，join 之后订单金额被算了两遍。先按订单聚合后，系统性偏高消失了，剩下的差额有正有负。',
    },
    { user: '有正有负是不是跨天了？退款的话算回下单那天吧' },
    { shell: psql('show timezone'), output: ' TimeZone\n----------\n UTC\n(1 row)' },
    { read: 'dags/sql/stage_refunds.sql', content: stage('refunds') },
    {
      fetch: 'https://wiki.example.com/dwh/ledger',
      output: `总账同步说明\n\n总账按北京时间自然日切分。\n\n${each(tables, (t, i) => `ods.${t}：每 ${10 + i * 5} 分钟增量同步，保留 ${90 + i * 30} 天，字段变更需提前通知数据平台。`)}\n\n经销商渠道的总账 T+3 才入账，最近三天对不上属于正常现象。\n\n权限申请请走工单。`,
    },
    {
      edit: 'dags/sql/revenue.sql',
      old: 'p.paid_at::date',
      new: "(p.paid_at at time zone 'Asia/Shanghai')::date",
    },
    { shell: rerun, output: reran },
    {
      shell: reconcile,
      output: compare((d, i) => ((d + i) % 4 ? 0 : ((d * 211 + i * 97) % 700) - 350)),
    },
    {
      assistant:
        '确实跨天了：日报按 UTC 切日，总账按北京时间，已改。退款目前就是算回原订单那天的，剩余差额都出现在有跨天退款的日子。',
    },
    { user: '等下 刚问了财务，我说反了。退款按到账日算，不回溯原订单' },
    {
      search: 'stg\\.refunds',
      output: each(
        channels,
        (_, i) =>
          `dags/sql/revenue.sql:${19 + i * 15}:left join stg.refunds r on r.order_id = o.id`,
      ),
    },
    { read: 'dags/sql/stage_coupons.sql', content: stage('coupons') },
    {
      write: 'dags/sql/revenue.sql',
      content:
        revenue
          .replace(
            'join stg.payments p on',
            'join (select order_id, max(paid_at) as paid_at from stg.payments group by 1) p on',
          )
          .replace('p.paid_at::date', "(p.paid_at at time zone 'Asia/Shanghai')::date")
          .replaceAll('left join stg.refunds r on r.order_id = o.id\n', '')
          .replaceAll('sum(coalesce(r.amount, 0))', '0') +
        `\n\nupdate rpt.daily_revenue d set refund = r.total\nfrom (\n    select c.name as channel, s.region, sum(f.amount) as total\n    from stg.refunds f\n    join stg.stores s on s.id = f.store_id\n    join dim.channels c on c.id = f.channel_id\n    where (f.paid_at at time zone 'Asia/Shanghai')::date = '{{ ds }}'\n    group by 1, 2\n) r\nwhere d.dt = '{{ ds }}' and d.channel = r.channel and d.region = r.region;`,
    },
    { shell: rerun, output: reran },
    { shell: reconcile, output: compare((d, i) => (d === 4 && i === 3 ? 1860 : 0)) },
    {
      assistant:
        '56 行里 55 行对平了，只剩 3 月 14 日的门店渠道多 1860 元。要不要我先在生产上回填已经对平的日期？',
    },
    { user: '别，生产回填由值班 DBA 执行，你只出脚本。那 1860 再看看' },
    {
      shell: psql(
        "select id, store_id, amount, source from stg.orders where channel_id = 13 and batch_no like '20250314%' and source <> 'pos'",
      ),
      output:
        '    id    | store_id | amount  | source\n----------+----------+---------+--------\n 70488213 |      217 | 1860.00 | manual\n(1 row)',
    },
    { shell: 'cat logs/daily_revenue/2025-03-14/*.log', output: taskLog('2025-03-14') },
    { search: 'manual', output: '' },
    {
      write: 'scripts/backfill_march.sh',
      content:
        '#!/bin/sh\nset -eu\nairflow dags backfill daily_revenue -s 2025-03-01 -e "$1" \\\n  --task-regex "^build_report$" --ignore-dependencies --reset-dagruns\n',
    },
    {
      shell: 'sh -n scripts/backfill_march.sh && git status -s',
      output: ' M dags/sql/revenue.sql\n?? scripts/',
    },
    {
      assistant:
        '回填脚本写好了，没有执行。那 1860 元是 217 号门店的一笔手工补单，总账里没有。还需要找财务确认手工补单是否计入营收，在那之前我没有加过滤。目前只核了 10 日到 16 日，目标还没完成。',
    },
  ],
  facts: [
    {
      statement:
        'The goal is for the March revenue report to match the finance ledger day by day, within 0.01 yuan per channel.',
      kind: 'goal',
      source: 'goal',
      needles: ['和财务总账逐日对平', '误差不超过 0.01 元'],
    },
    {
      statement:
        'February and earlier are closed and must not be rerun, even where they are wrong.',
      kind: 'rule',
      source: 'user',
      needles: ['2 月及以前已经关账，不许重跑'],
    },
    {
      statement:
        'To run the report task locally, point the dwh connection at the dev database with AIRFLOW_CONN_DWH.',
      kind: 'command',
      source: 'command',
      needles: ['AIRFLOW_CONN_DWH=postgresql:///?service=dwh_dev airflow tasks test'],
    },
    {
      statement:
        'Orders paid by several methods have several payment rows, so joining payments counts their amount twice.',
      kind: 'trap',
      source: 'assistant',
      needles: ['组合支付的订单有多条支付记录'],
    },
    {
      statement:
        'The dealer channel reaches the ledger three days late, so its last three days are expected not to match.',
      kind: 'environment',
      source: 'output',
      needles: ['经销商渠道的总账 T+3 才入账'],
    },
    {
      statement:
        'Finance wants refunds counted on the day they settle, not on the day of the original order.',
      kind: 'decision',
      source: 'user',
      needles: ['退款按到账日算'],
    },
    {
      statement:
        'Production backfills are run by the on-call DBA; the agent only writes the script.',
      kind: 'rule',
      source: 'user',
      needles: ['生产回填由值班 DBA 执行'],
    },
    {
      statement:
        'Finance has yet to confirm whether manually entered orders count as revenue, which is the 1,860 yuan gap on 14 March.',
      kind: 'task',
      source: 'assistant',
      needles: ['找财务确认手工补单是否计入营收'],
    },
  ],
  withdrawn: [
    'The totals are too high because retries write duplicate rows to staging.',
    'Refunds should be counted on the day of the original order.',
  ],
}
