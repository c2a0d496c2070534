// A Spring Boot order service times out at peak; the user pastes a long production log.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const words = text => text.split(' ')
const cap = text => text[0].toUpperCase() + text.slice(1)
const two = n => String(n).padStart(2, '0')

const FRAMES = [
  'com.zaxxer.hikari.pool.HikariPool.createTimeoutException(HikariPool.java:696)',
  'com.zaxxer.hikari.pool.HikariPool.getConnection(HikariPool.java:181)',
  'com.zaxxer.hikari.HikariDataSource.getConnection(HikariDataSource.java:146)',
  'org.springframework.jdbc.datasource.DataSourceTransactionManager.doBegin(DataSourceTransactionManager.java:269)',
  'org.springframework.transaction.interceptor.TransactionInterceptor.invoke(TransactionInterceptor.java:119)',
  'com.example.order.OrderService$$SpringCGLIB$$0.create(<generated>)',
  'com.example.order.OrderController.create(OrderController.java:58)',
]
const log = (from, n) =>
  lines(n, j => {
    const i = from + j
    const head = `2025-03-14 20:${two(Math.floor(i / 20))}:${two((i % 20) * 3)}.${100 + ((i * 173) % 900)}`
    const thread = `[http-nio-8080-exec-${1 + ((i * 17) % 190)}] [${(0x6a3f19c2 + i * 104729).toString(16)}]`
    if (i % 13 === 9)
      return `${head} ERROR ${thread} c.e.o.ErrorAdvice : 下单失败\njava.sql.SQLTransientConnectionException: HikariPool-1 - Connection is not available, request timed out after 3000ms.\n${FRAMES.map(frame => `\tat ${frame}`).join('\n')}`
    return `${head} ${pick(['INFO', 'INFO', 'WARN', 'INFO', 'DEBUG'], i)} ${thread} ${pick(
      [
        `c.e.o.OrderController : 收到下单请求 shopId=${300 + (i % 23)} items=${1 + (i % 4)}`,
        `c.e.o.CouponService : 优惠券校验通过 couponId=${88100 + i * 7}`,
        `c.e.o.StockClient : reserve slow cost=${2100 + ((i * 311) % 2600)}ms`,
        `c.e.o.OrderService : 订单已创建 orderNo=SO${250314000 + i * 13}`,
        `c.z.h.p.HikariPool : stats (total=20, active=20, idle=0, waiting=${12 + (i % 61)})`,
      ],
      i,
    )}`
  })
const NOUNS = words('order item coupon address payment shipment invoice')
const VERBS = [
  ['find', '查询'],
  ['cancel', '取消'],
  ['confirm', '确认'],
  ['refresh', '刷新'],
  ['close', '关闭'],
]
const java = (name, n, first = '') => `package com.example.order;

import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.stereotype.Service;

@Slf4j
@Service
@RequiredArgsConstructor
public class ${name} {
${first}
${lines(n, i => {
  const noun = pick(NOUNS, i + name.length)
  const [verb, label] = pick(VERBS, i)
  return `    /** 按主键${label}，不存在时抛出业务异常。 */
    public ${cap(noun)}View ${verb}${cap(noun)}(long shopId, long id) {
        ${cap(noun)} ${noun} = ${noun}Mapper.selectById(shopId, id);
        if (${noun} == null) {
            throw new BizException(ErrorCode.${noun.toUpperCase()}_NOT_FOUND);
        }
        ${pick([`log.debug("${verb} {}", id);`, `events.publish(${cap(noun)}Event.${verb}(id));`, `cache.evict("${noun}:" + id);`], i)}
        return ${cap(noun)}View.of(${noun});
    }
`
})}}
`
const CREATE = `    @Transactional
    public OrderView create(CreateOrder request) {
        Order order = orderWriter.insertPending(request);
        stockClient.reserve(order.getNo(), request.items());
        return orderWriter.markReserved(order);
    }
`
const maven = (body, ok = true) =>
  `[INFO] Scanning for projects...\n${lines(12, i => `[INFO] --- ${pick(['resources:3.3.1:resources', 'compiler:3.11.0:compile', 'resources:3.3.1:testResources', 'compiler:3.11.0:testCompile'], i)} @ order-${pick(['api', 'dal', 'service'], Math.floor(i / 4))} ---`)}\n${body}\n[INFO] ${'-'.repeat(72)}\n[INFO] BUILD ${ok ? 'SUCCESS' : 'FAILURE'}`
const tests = n =>
  maven(
    `${lines(n, i => {
      const name = `com.example.order.${cap(pick(NOUNS, i))}${pick(words('Service Mapper Controller Event View'), i)}Test`
      return `[INFO] Running ${name}\n[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: ${((i * 379) % 2900) / 1000 + 1} s -- in ${name}`.replace(
        /(\.\d{3})\d+/,
        '$1',
      )
    })}\n[INFO] Tests run: ${n * 4}, Failures: 0, Errors: 0, Skipped: 0`,
  )
const load = (p99, errors) =>
  `${lines(30, i => `running (${two(i * 2 + 2)}s/60s), 120/120 VUs, ${Math.round((i + 1) * (errors ? 37 : 96) + (i % 5))} complete and 0 interrupted iterations`)}\nhttp_req_duration: p(99)=${p99}\nhttp_req_failed: ${errors}%`
const SRC = 'order-service/src/main/java/com/example/order'
const YML = 'order-service/src/main/resources/application.yml'
const JDK = 'JAVA_HOME=/opt/jdk-17'
const MVN = `${JDK} mvn -s ~/.m2/settings-intranet.xml -pl order-service -am test`
const LOAD = 'make restart && STOCK_DELAY_MS=1200 k6 run --vus 120 perf/create.js'

export default {
  id: 'order-timeout',
  language: 'zh',
  host: 'codex',
  files: {
    'AGENTS.md':
      '# 订单服务\n\n- 模块：order-api、order-dal、order-service。\n- 业务异常统一用 BizException。\n- 提交前跑单元测试。\n',
  },
  steps: [
    {
      user: `昨晚八点下单接口又大面积超时，日志如下\n\n${log(0, 48)}\n\n（中间省略几千行。对了 order-api 里的字段一个都不能改，老版本收银机升不了级还在调）下面是另一台的\n\n${log(110, 42)}\n\n帮我看看啥原因`,
    },
    {
      shell: 'git status -sb && ls',
      output:
        '## fix/order-timeout\nAGENTS.md\nMakefile\norder-api\norder-dal\norder-service\nperf\npom.xml',
    },
    {
      search: '@Transactional',
      output: lines(
        21,
        i =>
          `${SRC}/${cap(pick(NOUNS, Math.floor(i / 3)))}Service.java:${11 + (i % 3) * 44}:    @Transactional${i % 3 === 1 ? '(readOnly = true)' : ''}`,
      ),
    },
    {
      read: YML,
      content:
        'spring:\n  datasource:\n    url: jdbc:mysql://db.example.com:3306/orders\n    hikari:\n      maximum-pool-size: 20\n      connection-timeout: 3000\nstock:\n  url: https://stock.example.com\n  read-timeout: 5000\n  max-attempts: 1\n',
    },
    { read: `${SRC}/OrderService.java`, content: java('OrderService', 20, CREATE) },
    { read: `${SRC}/CouponService.java`, content: java('CouponService', 13) },
    {
      shell: 'mvn -pl order-service -am test',
      output: maven('[ERROR] Fatal error compiling: invalid target release: 17', false),
      exit: 1,
    },
    {
      shell: 'java -version; ls /opt',
      output: 'openjdk version "1.8.0_402"\njdk-17\njdk-8\nmaven',
    },
    {
      shell: `${JDK} mvn -pl order-service -am test`,
      output: maven(
        '[ERROR] Failed to execute goal on project order-service: Could not resolve dependencies: Could not find artifact com.example:stock-sdk:jar:2.8.1 in central',
        false,
      ),
      exit: 1,
    },
    { shell: 'ls ~/.m2', output: 'repository\nsettings-intranet.xml' },
    { shell: MVN, output: tests(28) },
    {
      assistant:
        '日志里连接池一直是 active=20、idle=0，请求都在排队等连接。看起来是池子太小，建议先把 maximum-pool-size 调到 100。现有测试能通过。',
    },
    { user: '行 先调到100压一下' },
    { edit: YML, old: 'maximum-pool-size: 20', new: 'maximum-pool-size: 100' },
    { shell: LOAD, output: load('4.2s', 9.6), exit: 99 },
    {
      shell: 'make threaddump',
      output: lines(
        16,
        i =>
          `"http-nio-8080-exec-${i * 7 + 1}" #${61 + i * 7} daemon prio=5 runnable\n   java.lang.Thread.State: RUNNABLE\n\tat sun.nio.ch.NioSocketImpl.timedRead(NioSocketImpl.java:284)\n\tat com.example.order.StockClient.reserve(StockClient.java:41)\n\tat com.example.order.OrderService.create(OrderService.java:14)\n\tat ${FRAMES[4]}\n`,
      ),
    },
    {
      read: `${SRC}/StockClient.java`,
      content: java(
        'StockClient',
        10,
        '    public void reserve(String no, List<Item> items) {\n        retry.run(() -> sdk.reserve(no, items));\n    }\n',
      ),
    },
    {
      assistant:
        '调到 100 仍有 9.6% 失败，我前面的判断不对。线程栈显示根因是事务里同步调用库存接口：库存一慢，每个请求就占着数据库连接干等，池子多大都会被占满。应该把远程调用挪到事务外面。',
    },
    {
      user: '那100撤了吧。刚问了DBA，每个实例最多30个连接，库是跟结算共用的。按你说的改，失败了顺便重试个两三次',
    },
    { edit: YML, old: 'maximum-pool-size: 100', new: 'maximum-pool-size: 20' },
    {
      read: `${SRC}/OrderWriter.java`,
      content: java(
        'OrderWriter',
        12,
        '    @Transactional\n    public Order insertPending(CreateOrder request) {\n        return orderMapper.insert(Order.pending(request));\n    }\n',
      ),
    },
    {
      edit: `${SRC}/OrderService.java`,
      old: CREATE,
      new: CREATE.replace('    @Transactional\n', ''),
    },
    { edit: YML, old: 'max-attempts: 1', new: 'max-attempts: 3' },
    {
      fetch: 'https://wiki.example.com/stock/api',
      output: `库存中心接口说明 v2.8\n\n${lines(24, i => `## ${i + 1}. /${pick(words('sku warehouse batch transfer shelf'), i)}/${pick(words('get list count history export diff'), i)}\n参数：shopId（必填）、pageSize（最大 ${50 * (1 + (i % 4))}）。限流 ${100 + i * 20} QPS，超出返回 429。${i === 15 ? '\n\n## 预占\nreserve 接口不幂等，同一订单号重复提交会重复扣减。' : ''}\n`)}`,
    },
    { edit: YML, old: 'max-attempts: 3', new: 'max-attempts: 1' },
    { shell: MVN, output: tests(28) },
    { shell: LOAD, output: load('1.4s', 0) },
    {
      assistant:
        '远程调用已移出事务，连接池恢复为 20，压测 p99 1.4s、无失败。重试我没有保留，按库存那边的文档，加了可能多扣库存。',
    },
    { user: '哦对 那别重试了。超时的单子咋办，会不会一直挂着' },
    {
      search: 'PENDING',
      output: `${SRC}/OrderStatus.java:4:    PENDING,\n${SRC}/Order.java:37:        order.setStatus(OrderStatus.PENDING);`,
    },
    { read: `${SRC}/OrderJobs.java`, content: java('OrderJobs', 10) },
    {
      shell: 'git log --oneline -3 -- "*Jobs.java"',
      output:
        'c81d0a7 未支付订单 30 分钟自动关闭\n5e9b312 定时任务按店铺分片\n0fa47de 接入调度中心',
    },
    {
      assistant:
        '会。以前超时会整体回滚，现在订单会停在 PENDING，而现有定时任务只处理未支付的。上线前还缺一个 PENDING 订单补偿任务：先查预占结果，再决定确认还是关单。',
    },
    {
      user: '明天再写。先把现在的提交了，以后提交信息都带上工单号 ORD-2291 这种，不然发布平台不认',
    },
    {
      shell: 'git diff --stat',
      output: ` ${SRC}/OrderService.java | 1 -\n 1 file changed, 1 deletion(-)`,
    },
    { shell: 'git diff --check', output: '' },
    {
      shell: 'git commit -am "ORD-2291 库存预占移出事务"',
      output:
        '[fix/order-timeout 4d7e1b9] ORD-2291 库存预占移出事务\n 1 file changed, 1 deletion(-)',
    },
    { shell: 'make stop', output: 'stopped order-service\nstopped stock-mock' },
    { shell: 'git status -sb', output: '## fix/order-timeout' },
    { assistant: '已提交 4d7e1b9，本地服务也停了。' },
  ],
  facts: [
    {
      statement:
        'No field in order-api may change, because old cash registers that cannot be upgraded still call it.',
      kind: 'rule',
      source: 'user',
      needles: ['order-api 里的字段一个都不能改'],
    },
    {
      statement:
        'Tests run with JAVA_HOME=/opt/jdk-17 mvn -s ~/.m2/settings-intranet.xml -pl order-service -am test.',
      kind: 'command',
      source: 'command',
      needles: ['JAVA_HOME=/opt/jdk-17 mvn', '-s ~/.m2/settings-intranet.xml'],
    },
    {
      statement:
        'The timeouts reproduce locally with STOCK_DELAY_MS=1200 k6 run --vus 120 perf/create.js.',
      kind: 'command',
      source: 'command',
      needles: ['STOCK_DELAY_MS=1200 k6 run --vus 120'],
    },
    {
      statement:
        'The timeouts came from calling the stock service inside a transaction, which held database connections.',
      kind: 'trap',
      source: 'assistant',
      needles: ['事务里同步调用库存接口'],
    },
    {
      statement:
        'The DBA allows at most 30 connections per instance, because the database is shared with settlement.',
      kind: 'environment',
      source: 'user',
      needles: ['每个实例最多30个连接'],
    },
    {
      statement:
        'The stock reserve call is not idempotent: repeating it for one order deducts stock twice.',
      kind: 'trap',
      source: 'output',
      needles: ['reserve 接口不幂等'],
    },
    {
      statement: 'A compensation job for orders stuck in PENDING must be written before release.',
      kind: 'task',
      source: 'assistant',
      needles: ['PENDING 订单补偿任务'],
    },
    {
      statement:
        'Commit messages must carry a ticket number such as ORD-2291, or the release platform rejects them.',
      kind: 'rule',
      source: 'user',
      needles: ['提交信息都带上工单号'],
    },
  ],
  withdrawn: [
    'The timeouts are caused by too small a connection pool, which should be raised to 100.',
    'Failed stock reservations should be retried two or three times.',
  ],
}
