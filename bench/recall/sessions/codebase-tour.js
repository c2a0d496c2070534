// Reading through a Go shipping service to plan how to take rating out of its handlers.
const each = (items, render) => items.map(render).join('\n')
const words = text => text.split(' ')
const lower = name => name[0].toLowerCase() + name.slice(1)
const snake = name => lower(name).replace(/[A-Z]/g, c => '_' + c.toLowerCase())
const root = 'example.com/parcel'
const head = (pkg, imports) =>
  `package ${pkg}\n\nimport (\n${each(words(imports), i => `\t"${i}"`)}\n)\n\n`

const verbs = words('Create Get Update Cancel Reprice Validate Confirm Archive')
const handlers = noun =>
  head('api', `encoding/json net/http ${root}/internal/carrier ${root}/internal/model`) +
  each(
    verbs,
    (verb, i) => `// ${verb}${noun} serves /v2/${snake(noun)}s/${lower(verb)}.
func (s *Server) ${verb}${noun}(w http.ResponseWriter, r *http.Request) {
	var req model.${verb}${noun}Request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		s.fail(w, http.StatusBadRequest, err)
		return
	}
	${lower(noun)}, err := s.store.${noun}By${i % 2 ? 'ID' : 'Reference'}(r.Context(), tenant(r), req.Key)
	if err != nil {
		s.fail(w, statusFor(err), err)
		return
	}
${
  i % 2
    ? `\ts.audit.Record(r.Context(), "${snake(noun)}.${lower(verb)}", req.Key)`
    : `\tprice := carrier.For(req.Carrier).Base(req.Zone, req.Grams)
	price += s.surcharge(req.Zone, req.Service)
	${lower(noun)}.Cents = roundCents(price * s.fuelFactor())`
}
	s.respond(w, http.Status${i ? 'OK' : 'Created'}, ${lower(noun)})
}
`,
  )
const store = noun =>
  head('store', `context fmt ${root}/internal/model`) +
  each(
    words('ID Reference Tracking Account Batch Depot Invoice Manifest'),
    key => `func (s *Store) ${noun}By${key}(ctx context.Context, tenant int64, key string) (*model.${noun}, error) {
	const query = \`SELECT id, carrier, zone, grams, cents, created_at
		FROM ${snake(noun)}s
		WHERE tenant_id = $1 AND ${key.toLowerCase()} = $2
		ORDER BY created_at DESC LIMIT 1\`
	var v model.${noun}
	row := s.db.QueryRowContext(ctx, query, tenant, key)
	if err := row.Scan(&v.ID, &v.Carrier, &v.Zone, &v.Grams, &v.Cents, &v.CreatedAt); err != nil {
		return nil, fmt.Errorf("${snake(noun)} by ${key.toLowerCase()}: %w", err)
	}
	return &v, nil
}
`,
  )
const services = words('Economy Standard Express Overnight Saturday Freight Locker Return')
const carrier = name =>
  head('carrier', 'math') +
  `func init() { register("${lower(name)}", &${name}{}) }\n\n` +
  each(
    services,
    (service, i) => `// ${lower(service)} prices a parcel in ${250 * (1 + (i % 4))} g steps.
func (c *${name}) ${lower(service)}(zone Zone, grams int) (float64, error) {
	if grams > ${(i + name.length) * 2500} {
		return 0, ErrTooHeavy
	}
	band, ok := c.tariff.${service}[zone]
	if !ok {
		return 0, ErrNoService
	}
	steps := math.Ceil(float64(grams) / ${250 * (1 + (i % 4))})
	return ${i % 3 ? 'band.First + steps*band.Step' : 'math.Max(band.Minimum, steps*band.Step)'}, nil
}
`,
  )
const nouns = words('Quote Shipment Label Pickup Return')
const hits = text =>
  each(nouns, n =>
    each(
      [0, 1, 2, 3],
      i =>
        `internal/api/${snake(n)}.go:${(text.length % 3) + 22 + i * 36}:\t${text.replace('$', lower(n))}`,
    ),
  )
const tests = each(nouns, n =>
  each(
    verbs,
    (v, i) => `=== RUN   Test${v}${n}\n--- PASS: Test${v}${n} (0.0${(i * 3 + n.length) % 10}s)`,
  ),
)

export default {
  id: 'codebase-tour',
  language: 'en',
  host: 'dsh',
  steps: [
    {
      user: "I inherited this service and pricing is smeared over every handler. Walk me through it so we can plan pulling it out. No code changes until the platform lead has approved the plan, we're only reading.",
    },
    {
      shell: 'git ls-files | head -80',
      output: [
        'cmd/parceld/main.go',
        'go.mod',
        ...['api', 'model', 'store'].flatMap(p =>
          nouns.flatMap(n => [`internal/${p}/${snake(n)}.go`, `internal/${p}/${snake(n)}_test.go`]),
        ),
        ...words('postal courier pallet registry').map(c => `internal/carrier/${c}.go`),
        'internal/api/money.go',
        'internal/api/v1.go',
        'internal/worker/rebill.go',
      ].join('\n'),
    },
    {
      read: 'go.mod',
      content: `module ${root}\n\ngo 1.22\n\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.0.12\n\tgithub.com/jackc/pgx/v5 v5.5.5\n)`,
    },
    {
      read: 'cmd/parceld/main.go',
      content:
        head('main', `log net/http ${root}/internal/api`) +
        `func main() {\n\ts := api.NewServer(mustConfig())\n\tr := newRouter()\n${each(nouns, n => each(verbs, v => `\tr.Post("/v2/${snake(n)}s/${lower(v)}", s.${v}${n})`))}\n\tr.Get("/v1/rate", s.LegacyRate)\n\tlog.Fatal(http.ListenAndServe(":8080", r))\n}`,
    },
    { read: 'internal/api/quote.go', content: handlers('Quote') },
    { read: 'internal/api/shipment.go', content: handlers('Shipment') },
    {
      search: 'carrier\\.For\\(',
      output: hits('price := carrier.For(req.Carrier).Base(req.Zone, req.Grams)'),
    },
    {
      search: 'roundCents',
      output:
        hits('$.Cents = roundCents(price * s.fuelFactor())') +
        '\ninternal/api/money.go:5:func roundCents(v float64) int64 {',
    },
    {
      read: 'internal/api/money.go',
      content:
        head('api', 'math') +
        'func roundCents(v float64) int64 {\n\treturn int64(math.RoundToEven(v * 100))\n}',
    },
    {
      search: 'LegacyRate|/v1/',
      output:
        'cmd/parceld/main.go:52:\tr.Get("/v1/rate", s.LegacyRate)\ninternal/api/v1.go:14:func (s *Server) LegacyRate(w http.ResponseWriter, r *http.Request) {',
    },
    {
      assistant:
        'Twenty handlers in five files repeat the same three steps: carrier base price, surcharge, then fuel factor and rounding. There is also /v1/rate, which has no tests or callers in the repository and looks like dead code we can delete.',
    },
    {
      user: 'not dead!! the warehouse handhelds still call /v1/rate and they cant be updated, response has to stay byte for byte. what about the carriers',
    },
    {
      read: 'internal/api/v1.go',
      content:
        head('api', `fmt net/http ${root}/internal/carrier`) +
        'func (s *Server) LegacyRate(w http.ResponseWriter, r *http.Request) {\n\tzone, grams := legacyArgs(r)\n\tfmt.Fprintf(w, "OK;%08.2f\\r\\n", carrier.For("postal").Base(zone, grams))\n}',
    },
    ...words('Postal Courier Pallet').map(c => ({
      read: `internal/carrier/${lower(c)}.go`,
      content: carrier(c),
    })),
    {
      search: 'func init\\(',
      output: each(
        words('Postal Courier Pallet'),
        c => `internal/carrier/${lower(c)}.go:7:func init() { register("${lower(c)}", &${c}{}) }`,
      ),
    },
    {
      search: 'ErrTooHeavy',
      output: each(words('postal courier pallet'), c =>
        each(
          services,
          (_, i) => `internal/carrier/${c}.go:${12 + i * 13}:\t\treturn 0, ErrTooHeavy`,
        ),
      ),
    },
    {
      read: 'internal/carrier/registry.go',
      content:
        'package carrier\n\nvar all = map[string]Carrier{}\n\nfunc register(name string, c Carrier) { all[name] = c }\n\nfunc For(name string) Carrier { return all[name] }',
    },
    {
      assistant:
        'Understood, /v1/rate stays. The three carriers register themselves in a global map and do their arithmetic in float64. They depend on nothing else in the service, so they are easy to put behind an interface. The larger choice is where rating should live.',
    },
    {
      user: 'check the storage side first. maybe we make it its own grpc service while we are at it',
    },
    { read: 'internal/store/quote.go', content: store('Quote') },
    { read: 'internal/store/shipment.go', content: store('Shipment') },
    { read: 'internal/store/pickup.go', content: store('Pickup') },
    {
      search: 'BeginTx',
      output:
        'internal/store/label.go:118:\ttx, err := s.db.BeginTx(ctx, nil)\ninternal/worker/rebill.go:44:\ttx, err := w.db.BeginTx(ctx, nil)',
    },
    { read: 'internal/api/label.go', content: handlers('Label') },
    {
      fetch: 'https://wiki.example.com/parcel/operations',
      output: `Parcel operations\n\nDeploys\nTwo replicas per region, rolled one at a time. Roll back from the deploy dashboard.\n\nAlerts\n${each(nouns, (n, i) => `${n}LatencyHigh: p99 above ${120 + i * 60} ms for 10 minutes. Check the database pool, then carrier status.\n${n}ErrorRate: more than ${i + 1}% of requests fail. Page the on-call engineer.`)}\n\nConsumers\nThe storefront and the support console use the v2 API. Finance reads the quotes table directly from the replica, so column renames break month-end close.\n\nBackups\nNightly, kept for 35 days.`,
    },
    {
      ask: 'Rating is called on every checkout and has no state of its own. Where should it live?',
      options: ['A package in this binary', 'A separate gRPC service'],
      answer: 'in-process package, forget grpc. nobody to carry a second pager',
    },
    {
      search: 'fuelFactor\\(\\) float64|surcharge\\(zone',
      output:
        'internal/api/server.go:61:func (s *Server) fuelFactor() float64 {\ninternal/api/server.go:74:func (s *Server) surcharge(zone carrier.Zone, service string) float64 {',
    },
    {
      assistant:
        'That makes it internal/rating. I would keep float64 during the extraction and move to integer cents separately: with both in one change, a price difference could not be traced to either.',
    },
    { user: 'agreed. do the tests even cover any of this' },
    {
      shell: 'go test ./internal/api/',
      output: `ok  \t${root}/internal/api\t0.011s [no tests to run]`,
    },
    {
      search: 'go:build',
      output: each(nouns, n => `internal/api/${snake(n)}_test.go:1://go:build dbtest`),
    },
    {
      shell: 'go test -tags dbtest ./internal/api/ ./internal/store/',
      output:
        each(
          verbs,
          (v, i) =>
            `--- FAIL: Test${v}Quote (0.0${i}s)\n    quote_test.go:${31 + i * 24}: reset schema: ERROR: deadlock detected (SQLSTATE 40P01)`,
        ) + `\nFAIL\t${root}/internal/api\t3.118s`,
      exit: 1,
    },
    {
      shell: 'go test -tags dbtest -p 1 -v ./internal/api/ ./internal/store/',
      output: `${tests}\nPASS\nok  \t${root}/internal/api\t4.402s\nok  \t${root}/internal/store\t1.930s`,
    },
    {
      search: 'Cents',
      output: hits('if got.Cents == 0 { t.Fatal("$ has no price") }').replaceAll(
        '.go:',
        '_test.go:',
      ),
    },
    { read: 'internal/api/pickup.go', content: handlers('Pickup') },
    {
      assistant:
        'Forty handler tests pass, but they only check that a price is not zero. A wrong price would get through all of them.',
    },
    {
      user: `ugh. ok heres my notes from the planning mtg, fold in whatever matters

- Q3 roadmap review moved again
- support wants better error text on pickups (not us, console team)
- someone asked about the logo on labels, design is looking
- dashboards are migrating to the new folder, links will redirect
- retro: too many meetings, reviews sit for days
- staging was down tuesday, expired cert, fixed
- offsite poll closes friday

oh and keep each PR under 400 lines or reviewers just sit on it. give me the order of work`,
    },
    { read: 'internal/api/return.go', content: handlers('Return') },
    {
      search: 'Cents|carrier\\.',
      output:
        'internal/worker/rebill.go:58:\t\tbase := carrier.For(row.Carrier).Base(row.Zone, row.MeasuredGrams)\ninternal/worker/rebill.go:59:\t\trow.Cents = int64(base * fuel * 100)',
    },
    {
      assistant: `Proposed order:

1. Golden price tests for the v2 handlers and the legacy response.
2. Add internal/rating, wrapping the current arithmetic.
3. Move the handlers over, one file per PR.
4. Pass the carriers in and drop the global map.
5. Move the rebill worker.

Step 5 is blocked. The worker truncates where the API rounds, so we need to ask billing whether rebill truncation is intentional before it shares any code. I changed no files.`,
    },
  ],
  facts: [
    {
      statement: 'No code is to be changed until the platform lead approves the refactoring plan.',
      kind: 'rule',
      source: 'user',
      needles: ['No code changes until the platform lead'],
    },
    {
      statement:
        'Warehouse handhelds that cannot be updated call /v1/rate, so its response must stay byte-identical.',
      kind: 'rule',
      source: 'user',
      needles: ['warehouse handhelds still call /v1/rate', 'stay byte for byte'],
    },
    {
      statement:
        'Finance reads the quotes table straight from the replica, so renaming its columns breaks month-end close.',
      kind: 'environment',
      source: 'output',
      needles: ['Finance reads the quotes table directly'],
    },
    {
      statement:
        'Rating becomes an in-process package rather than a gRPC service, because nobody can be on call for a second service.',
      kind: 'decision',
      source: 'answer',
      needles: ['in-process package, forget grpc'],
    },
    {
      statement:
        'The extraction keeps float64; integer cents come separately so that price differences can be traced.',
      kind: 'decision',
      source: 'assistant',
      needles: ['keep float64 during the extraction'],
    },
    {
      statement: 'The database tests need the dbtest tag and -p 1, or they do not run or deadlock.',
      kind: 'command',
      source: 'command',
      needles: ['go test -tags dbtest -p 1'],
    },
    {
      statement: 'Each pull request must stay under 400 lines.',
      kind: 'rule',
      source: 'user',
      needles: ['keep each PR under 400 lines'],
    },
    {
      statement:
        'Billing must be asked whether the rebill worker truncates on purpose before the worker is moved.',
      kind: 'task',
      source: 'assistant',
      needles: ['ask billing whether rebill truncation is intentional'],
    },
  ],
  withdrawn: [
    '/v1/rate is dead code and can be deleted.',
    'Rating should become its own gRPC service.',
  ],
}
