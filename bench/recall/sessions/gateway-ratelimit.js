// Per-tenant rate limiting backed by Redis is added to a Go API gateway, in Chinese.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const cap = s => s[0].toUpperCase() + s.slice(1)
const services =
  'order user coupon invoice stock refund address shipment review product store message'.split(' ')
const go = (pkg, head, body) =>
  `package ${pkg}\n\nimport (\n\t"context"\n\t"fmt"\n\t"net/http"\n\t"time"\n)\n\n${head}\n\n${services.map(body).join('\n\n')}\n`
const router = go(
  'server',
  'func (s *Server) routes() {\n\ts.mux.Use(middleware.Recover, middleware.Trace, middleware.Auth(s.keys))\n\ts.mountAll()\n}',
  (n, i) => `func (s *Server) mount${cap(n)}(r chi.Router) {
\tupstream := s.pool.Get("${n}")
\tr.Route("/v1/${n}s", func(r chi.Router) {
\t\tr.Use(middleware.Timeout(${2 + (i % 5)} * time.Second))
\t\tr.Get("/", upstream.Forward("List${cap(n)}s"))
\t\tr.Get("/{id}", upstream.Forward("Get${cap(n)}"))
\t\tr.With(middleware.Scope("${n}:write")).${pick(['Post', 'Put', 'Patch'], i)}("/", upstream.Forward("Save${cap(n)}"))
\t})
}`,
)
const config = go(
  'config',
  'type Redis struct {\n\tAddrs   []string      `yaml:"addrs"`\n\tTimeout time.Duration `yaml:"timeout"`\n}',
  (n, i) => `func (c *Config) validate${cap(n)}() error {
\tu := c.Upstreams["${n}"]
\tif u.URL == "" {
\t\treturn fmt.Errorf("upstreams.${n}.url is required")
\t}
\tif u.MaxIdle > ${32 * (1 + (i % 4))} {
\t\treturn fmt.Errorf("upstreams.${n}.max_idle is too large: %d", u.MaxIdle)
\t}
\treturn nil
}`,
)
const auth = go(
  'middleware',
  'func TenantID(ctx context.Context) string {\n\treturn claims(ctx).Tenant\n}',
  (n, i) => `func can${pick(['Read', 'Write', 'Export'], i)}${cap(n)}(r *http.Request) error {
\tc := claims(r.Context())
\tif c.Expires.Before(time.Now()) {
\t\treturn ErrExpired
\t}
\tif !c.Has("${n}:${pick(['read', 'write', 'export'], i)}") {
\t\treturn fmt.Errorf("tenant %s: %w", c.Tenant, ErrScope)
\t}
\treturn nil
}`,
)
const limiter = `package ratelimit

import (
\t"context"
\t_ "embed"
\t"time"

\t"github.com/redis/go-redis/v9"
)

//go:embed bucket.lua
var source string
var script = redis.NewScript(source)

type Limiter struct {
\tRedis       redis.UniversalClient
\tRate, Burst int
}

func (l *Limiter) Allow(ctx context.Context, tenant string) (bool, error) {
\tkeys := []string{"gw:rl:" + tenant + ":tokens", "gw:rl:" + tenant + ":at"}
\treturn script.Run(ctx, l.Redis, keys, l.Rate, l.Burst, time.Now().UnixMilli()).Bool()
}
`
const lua = `local rate, burst, now = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local tokens = tonumber(redis.call('GET', KEYS[1]) or burst)
local at = tonumber(redis.call('GET', KEYS[2]) or now)
tokens = math.min(burst, tokens + math.max(0, now - at) * rate / 1000)
local allowed = tokens >= 1
redis.call('SET', KEYS[1], allowed and tokens - 1 or tokens, 'EX', 120)
redis.call('SET', KEYS[2], now, 'EX', 120)
return allowed and 1 or 0
`
const cases = ['forwards', 'missing_token', 'wrong_scope', 'upstream_timeout', 'keeps_trace_id']
const tests = (seed, end) =>
  `${lines(60, i => {
    const name = `Test${cap(services[Math.floor(i / 5)])}Routes/${pick(cases, i)}`
    return `=== RUN   ${name}\n--- PASS: ${name} (0.0${(i * seed) % 10}s)`
  })}\nok  \tgit.example.com/open/gateway/internal/server\t1.${seed}42s\n${end}`
const passed = 'ok  \tgit.example.com/open/gateway/internal/ratelimit\t0.614s'
const log = (n, seed) =>
  lines(
    n,
    i =>
      `{"level":"info","ts":${1715760000 + seed + i}.${100 + ((i * 377) % 900)},"msg":"request","tenant":"t${1001 + ((i * 7) % 23)}","path":"/v1/${pick(services, i * 5)}s","status":${pick([200, 200, 201, 200, 404, 200], i)},"ms":${4 + ((i * 13) % 70)}}`,
  )
const deps =
  'redis/go-redis/v9 cespare/xxhash/v2 dgryski/go-rendezvous alicebob/miniredis/v2 yuin/gopher-lua'.split(
    ' ',
  )
const versions = ['v9.5.1', 'v2.2.0', 'v0.0.0-20200823014737', 'v2.32.1', 'v1.1.1']
const work = ['阅读路由、配置和鉴权代码', '实现令牌桶和中间件', '集成测试']
const todos = (done, ...more) => ({
  todos: [
    ...work.map((content, i) => ({
      content,
      status: i < done ? 'completed' : i === done ? 'in_progress' : 'pending',
    })),
    ...more.map(content => ({ content, status: 'pending' })),
  ],
})
const integration =
  'REDIS_ADDRS=127.0.0.1:7100 go test -tags integration -p 1 -count=1 -v ./internal/...'

export default {
  id: 'gateway-ratelimit',
  language: 'zh',
  host: 'claude',
  files: {
    'CLAUDE.md':
      '# 开放平台网关\n\n- Go 1.22，路由用 chi，日志用 zap。\n- 提交前运行 `make lint test`。\n- 代码注释和提交信息用英文。\n- 中间件放在 internal/middleware，错误用 `%w` 包装。\n',
  },
  steps: [
    {
      user: '给网关加个限流，用 redis，按租户算，每秒 100、突发 200。先看下代码再说方案。对了 /v1/refunds 不管怎样都不能限流，跟支付渠道的合同里写了的',
    },
    todos(0),
    {
      shell: 'git status -sb && git ls-files internal',
      output: `## feat/ratelimit\ninternal/config/config.go\ninternal/middleware/auth.go\ninternal/server/router.go\n${lines(24, i => `internal/upstream/${services[i >> 1]}${i % 2 ? '_test' : ''}.go`)}`,
    },
    { read: 'internal/server/router.go', content: router },
    { read: 'internal/config/config.go', content: config },
    { read: 'internal/middleware/auth.go', content: auth },
    {
      search: 'middleware.Timeout',
      output: lines(
        12,
        i =>
          `internal/server/router.go:${18 + i * 10}:\t\tr.Use(middleware.Timeout(${2 + (i % 5)} * time.Second))`,
      ),
    },
    { shell: 'go test -v ./...', output: tests(3, '') },
    {
      ask: 'Redis 不可用时，请求怎么处理？',
      options: ['直接放行', '返回 503', '退化成单机限流'],
      answer: '放行。别做单机兜底，实例数跟着 HPA 变，额度根本算不准',
    },
    {
      assistant:
        '方案是用 Lua 写令牌桶，挂在 Auth 之后。没有选滑动窗口日志，因为它每个请求都要存一条记录，大租户的内存会随流量线性增长；令牌桶每个租户只要两个 key。',
    },
    { user: '行 写吧' },
    todos(1),
    {
      shell: 'go get github.com/redis/go-redis/v9 github.com/alicebob/miniredis/v2',
      output: lines(
        10,
        i =>
          `go: ${i < 5 ? 'downloading' : 'added'} github.com/${pick(deps, i)} ${pick(versions, i)}`,
      ),
    },
    { write: 'internal/ratelimit/bucket.lua', content: lua },
    { write: 'internal/ratelimit/limiter.go', content: limiter },
    {
      write: 'internal/middleware/ratelimit.go',
      content:
        'package middleware\n\nimport (\n\t"net/http"\n\t"strings"\n\n\t"git.example.com/open/gateway/internal/ratelimit"\n)\n\nfunc RateLimit(l *ratelimit.Limiter) func(http.Handler) http.Handler {\n\treturn func(next http.Handler) http.Handler {\n\t\treturn http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {\n\t\t\tif !strings.HasPrefix(r.URL.Path, "/v1/refunds") {\n\t\t\t\tif ok, err := l.Allow(r.Context(), TenantID(r.Context())); err == nil && !ok {\n\t\t\t\t\tw.WriteHeader(http.StatusTooManyRequests)\n\t\t\t\t\treturn\n\t\t\t\t}\n\t\t\t}\n\t\t\tnext.ServeHTTP(w, r)\n\t\t})\n\t}\n}\n',
    },
    {
      edit: 'internal/server/router.go',
      old: 'middleware.Auth(s.keys))',
      new: 'middleware.Auth(s.keys), middleware.RateLimit(s.limiter))',
    },
    {
      shell: 'go build ./...',
      output:
        'internal/server/router.go:11:98: s.limiter undefined (type *Server has no field or method limiter)',
      exit: 1,
    },
    {
      edit: 'internal/server/server.go',
      old: '\tpool *upstream.Pool',
      new: '\tpool *upstream.Pool\n\tlimiter *ratelimit.Limiter',
    },
    {
      write: 'internal/ratelimit/limiter_test.go',
      content:
        'package ratelimit\n\nimport "testing"\n\nfunc TestBurst(t *testing.T) {\n\tl := &Limiter{Redis: testredis.New(t), Rate: 1, Burst: 3}\n\tfor i := range 4 {\n\t\tok, err := l.Allow(context.Background(), "t1")\n\t\tif err != nil || ok != (i < 3) {\n\t\t\tt.Fatalf("call %d: %v, %v", i, ok, err)\n\t\t}\n\t}\n}\n',
    },
    { shell: 'goimports -w internal && go test -v ./...', output: tests(7, passed) },
    { assistant: '令牌桶和中间件写好了，单测通过，不过目前只在 miniredis 上跑过。' },
    { user: '拿真的 redis 跑一下，我本地 docker 里起了一套测试用的' },
    todos(2),
    {
      shell: 'go test -tags integration ./internal/...',
      output:
        '--- FAIL: TestBurst (0.09s)\n    limiter_test.go:15: call 0: false, dial tcp 127.0.0.1:6379: connect: connection refused\nFAIL',
      exit: 1,
    },
    {
      shell: 'docker ps --format "{{.Names}} {{.Image}} {{.Ports}}"',
      output: lines(
        6,
        i => `gw-test-redis-${i + 1} redis:6.2 127.0.0.1:${7100 + i}->${7100 + i}/tcp`,
      ),
    },
    {
      shell: 'REDIS_ADDRS=127.0.0.1:7100 go test -tags integration -v ./internal/...',
      output: tests(
        9,
        "--- FAIL: TestBurst (0.02s)\n    limiter_test.go:15: call 0: false, CROSSSLOT Keys in request don't hash to the same slot\nFAIL",
      ),
      exit: 1,
    },
    {
      edit: 'internal/ratelimit/limiter.go',
      old: '"gw:rl:" + tenant + ":tokens", "gw:rl:" + tenant + ":at"',
      new: '"gw:rl:{" + tenant + "}:tokens", "gw:rl:{" + tenant + "}:at"',
    },
    {
      shell: 'REDIS_ADDRS=127.0.0.1:7100 go test -tags integration ./internal/...',
      output: '--- FAIL: TestBurst (0.03s)\n    limiter_test.go:15: call 3: true, <nil>\nFAIL',
      exit: 1,
    },
    {
      search: 'FlushAll',
      output: 'internal/testredis/integration.go:27:\tt.Cleanup(func() { node.FlushAll(ctx) })',
    },
    { shell: integration, output: tests(1, passed) },
    { assistant: '集成测试过了。两个 key 加了 hash tag，保证落在同一个 slot。' },
    {
      user: `部署到预发了，t1007 说 429 比预期的多，日志：\n\n${log(55, 0)}\n{"level":"warn","msg":"request","tenant":"t1007","path":"/v1/orders","status":429,"ms":1}\n预发的 redis 是跟订单组共用的，不许跑 KEYS 和 FLUSH，查的时候注意点\n${log(35, 60)}`,
    },
    {
      read: 'internal/ratelimit/limiter.go',
      content: limiter.replaceAll('rl:" + tenant + ":', 'rl:{" + tenant + "}:'),
    },
    { assistant: '我怀疑是 Redis 连接池太小，请求排队后被算成了超限，先看看各实例的日志。' },
    { user: '不对吧，redis 出错不是放行吗。再查' },
    {
      shell: 'kubectl -n gateway-pre logs -l app=gateway --tail=40',
      output: log(80, 200),
    },
    {
      shell: './scripts/node-report.sh pre',
      output: `${lines(9, i => `pre-node-${i + 1} load=0.${21 + i * 7} mem=${40 + i * 3}% disk=${31 + i * 2}%\n${i === 3 ? 'pre-node-4 chronyd inactive, clock 1.8s behind' : `pre-node-${i + 1} chronyd active, offset 0.00${i}s`}`)}`,
    },
    {
      edit: 'internal/ratelimit/bucket.lua',
      old: 'local rate, burst, now = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])',
      new: "local t = redis.call('TIME')\nlocal rate, burst, now = tonumber(ARGV[1]), tonumber(ARGV[2]), t[1] * 1000 + t[2] / 1000",
    },
    { edit: 'internal/ratelimit/limiter.go', old: ', time.Now().UnixMilli())', new: ')' },
    { shell: `goimports -w internal && ${integration}`, output: tests(4, passed) },
    {
      assistant:
        '跟连接池无关，刚才猜错了。各实例传进去的时间不一致，桶的补充量就算乱了，现在统一用 Redis 的 TIME。',
    },
    { user: '好。上生产前得先空跑一周，只记日志不拦截。开关明天再加，今天先提交' },
    {
      shell: 'make lint test',
      output: `golangci-lint run ./...\ngo test -race -v ./...\n${tests(6, passed)}`,
    },
    {
      shell: 'git add -A && git commit -m "Add per-tenant rate limiting"',
      output:
        '[feat/ratelimit 8c31fa0] Add per-tenant rate limiting\n 8 files changed, 104 insertions(+), 2 deletions(-)',
    },
    todos(3, '加空跑开关', '找运维给 429 比例配告警'),
    { assistant: '已提交 8c31fa0，没有推送。剩下两项记在待办里了。' },
  ],
  facts: [
    {
      statement: 'A contract with the payment provider forbids rate limiting /v1/refunds.',
      kind: 'rule',
      source: 'user',
      needles: ['/v1/refunds 不管怎样都不能限流'],
    },
    {
      statement:
        'With Redis down requests pass, with no local fallback, as the instance count varies.',
      kind: 'decision',
      source: 'answer',
      needles: ['放行。别做单机兜底'],
    },
    {
      statement: 'A sliding window log was rejected because its memory grows with traffic.',
      kind: 'decision',
      source: 'assistant',
      needles: ['没有选滑动窗口日志', '内存会随流量线性增长'],
    },
    {
      statement: 'Integration tests need REDIS_ADDRS=127.0.0.1:7100 and one package at a time.',
      kind: 'command',
      source: 'command',
      needles: ['REDIS_ADDRS=127.0.0.1:7100 go test', '-tags integration -p 1'],
    },
    {
      statement: 'Pre-production Redis is shared with the orders team: no KEYS or FLUSH there.',
      kind: 'rule',
      source: 'user',
      needles: ['跟订单组共用', '不许跑 KEYS 和 FLUSH'],
    },
    {
      statement: 'pre-node-4 has no time synchronisation and its clock is 1.8 seconds behind.',
      kind: 'environment',
      source: 'output',
      needles: ['pre-node-4 chronyd inactive'],
    },
    {
      statement: 'The limiter must run for a week in log-only mode before it blocks in production.',
      kind: 'task',
      source: 'user',
      needles: ['上生产前得先空跑一周', '只记日志不拦截'],
    },
    {
      statement: 'Operations still has to be asked for an alert on the share of 429 responses.',
      kind: 'task',
      source: 'todo',
      needles: ['给 429 比例配告警'],
    },
  ],
  withdrawn: ['The extra 429 responses came from a Redis connection pool that was too small.'],
}
