// A documentation site moves from Jekyll to MkDocs, for a user with firm views on style.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const cap = s => s[0].toUpperCase() + s.slice(1)
const topics =
  'queues workers retries schedules webhooks tokens quotas regions logs alerts exports backups'.split(
    ' ',
  )
const areas = ['guides', 'reference', 'concepts', 'tutorials', 'operations', 'legal']
const file = i =>
  i >= 60
    ? `legal/${pick(['terms', 'privacy', 'security'], i)}`
    : `${areas[Math.floor(i / 12)]}/${pick(topics, i)}`
const verbs = 'create list inspect update pause resume copy delete'.split(' ')
const prose = [
  t =>
    `You can manage ${t} from the console or from the command line. Changes take effect within a minute.`,
  t =>
    `Each project keeps its own ${t}. Members with the viewer role can see them but cannot change them.`,
  t =>
    `If the request fails, existing ${t} are left as they were and the command exits with a non-zero status.`,
  t => `Large projects should filter ${t} by label, because a response holds at most 200 entries.`,
  t => `The audit trail records who changed which ${t} and keeps that record for ninety days.`,
]
const page = (t, seed) =>
  `---\nlayout: doc\ntitle: Working With ${cap(t)}\npermalink: /guides/${t}.html\n---\n\n${verbs
    .map(
      (v, i) => `## ${cap(v)} Your ${cap(t)}

${pick(prose, i + seed)(t)}

{% highlight shell %}
$ relay ${t} ${v} --project demo --region ${pick(['eu-1', 'us-2', 'ap-1'], i)}
{% endhighlight %}

${pick(prose, i + seed + 2)(t)}

{% include note.html text="See the ${pick(topics, i + seed)} reference for the limits." %}
`,
    )
    .join('\n')}`
const packages =
  'mkdocs mkdocs-material markdown jinja2 pygments pymdown-extensions babel colorama paginate regex requests click ghp-import mergedeep packaging pathspec pyyaml watchdog markupsafe certifi idna urllib3'.split(
    ' ',
  )
const pip = lines(packages.length, i => {
  const wheel = `${packages[i].replaceAll('-', '_')}-${1 + (i % 9)}.${(i * 5) % 13}.${i % 4}-py3-none-any.whl`
  return `Collecting ${packages[i]}\n  Downloading ${wheel}.metadata (${2 + (i % 7)}.${i % 10} kB)\n  Downloading ${wheel} (${30 + i * 47} kB)`
})
const start =
  'INFO    -  Cleaning site directory\nINFO    -  Building documentation to directory: site'
const warnings = n =>
  lines(
    n,
    i =>
      `WARNING -  Doc file '${file(i % 60)}.md' contains a link '../${file((i * 7 + 13) % 60)}.html', but the target is not found among documentation files.`,
  )
const built = s => `${start}\nINFO    -  Documentation built in ${s} seconds`
const stat = (n, seed) =>
  `${lines(n, i => ` docs/${file(i)}.md`.padEnd(38) + `| ${10 + ((i * seed) % 60)} ${'+'.repeat(2 + (i % 7))}${'-'.repeat(2 + (i % 5))}`)}\n ${n} files changed`
const hits = (n, text) => lines(n, i => `docs/${file(i % 60)}.md:${9 + ((i * 11) % 90)}:${text(i)}`)
const build = 'DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib .venv/bin/mkdocs build --strict'
const convert = `import pathlib
import re

for path in pathlib.Path("docs").rglob("*.md"):
    text = path.read_text()
    text = re.sub(r"^(layout|permalink):.*\\n", "", text, flags=re.M)
    text = re.sub(r"{% highlight (\\w+) %}", r"~~~\\1", text)
    text = text.replace("{% endhighlight %}", "~~~")
    text = re.sub(r'{% include note.html text="(.*?)" %}', r"!!! note\\n    \\1", text)
    path.write_text(text)
    print("converted", path)
`

export default {
  id: 'docs-site',
  language: 'en',
  host: 'codex',
  files: {
    'AGENTS.md':
      '# Relay documentation\n\nPages are Markdown under docs/. Images go in docs/assets/.\n',
  },
  steps: [
    {
      user: "We're moving the docs off Jekyll to MkDocs Material, nobody here wants to maintain Ruby any more. Do the mechanical conversion first. While you're in there: headings in sentence case, always, I can't stand Title Case. I'll have more opinions once I see it.",
    },
    {
      shell: 'git status -sb && git ls-files docs',
      output: `## mkdocs\n${lines(63, i => `docs/${file(i)}.md`)}`,
    },
    {
      read: '_data/nav.yml',
      content: lines(
        63,
        i =>
          `- title: ${cap(file(i).split('/')[1])}\n  section: ${file(i).split('/')[0]}\n  url: /${file(i)}.html`,
      ),
    },
    { read: 'docs/guides/queues.md', content: page('queues', 0) },
    { read: 'docs/guides/webhooks.md', content: page('webhooks', 3) },
    {
      search: '{% include',
      output: hits(
        70,
        i =>
          `{% include note.html text="See the ${pick(topics, i * 5)} reference for the limits." %}`,
      ),
    },
    {
      shell: 'python3 -m venv .venv && .venv/bin/pip install "mkdocs-material[imaging]"',
      output: `${pip}\nSuccessfully installed ${packages.join(' ')}`,
    },
    {
      write: 'mkdocs.yml',
      content:
        'site_name: Relay\nsite_url: https://docs.example.com/\ntheme:\n  name: material\nplugins:\n  - search\n  - social\nmarkdown_extensions:\n  - admonition\n  - pymdownx.superfences\n',
    },
    { write: 'scripts/convert.py', content: convert },
    { shell: 'python3 scripts/convert.py', output: lines(63, i => `converted docs/${file(i)}.md`) },
    {
      shell: '.venv/bin/mkdocs build --strict',
      output: `${start}\nERROR   -  "cairosvg" Python module is installed, but it crashed with:\nno library called "cairo-2" was found\nno library called "cairo" was found\ncannot load library 'libcairo.2.dylib'\n\nAborted with a BuildError!`,
      exit: 1,
    },
    { shell: 'ls /opt/homebrew/lib | grep libcairo.2', output: 'libcairo.2.dylib' },
    {
      shell: build,
      output: `${start}\n${warnings(64)}\n\nAborted with 64 warnings in strict mode!`,
      exit: 1,
    },
    {
      shell: `perl -pi -e 's/\\.html\\)/.md)/g; s/^(## \\w+) (.*)/$1 \\L$2/' docs/*/*.md`,
      output: '',
    },
    { shell: build, output: built('14.21') },
    {
      ask: 'MkDocs turns /guides/queues.html into /guides/queues/. Which addresses do you want?',
      options: ['New addresses with redirects', 'Keep the old addresses'],
      answer:
        'keep the .html addresses. shipped CLI versions fetch them for help and do not follow redirects',
    },
    { edit: 'mkdocs.yml', old: 'theme:', new: 'use_directory_urls: false\ntheme:' },
    {
      assistant: 'All 63 pages are converted and the strict build passes. Addresses are unchanged.',
    },
    {
      user: `Read through the preview. Notes as I went, sorry about the mess:\n\n${lines(18, i => `- ${file(i * 3)}: ${pick(['table is wider than the column', 'screenshot looks blurry, fine for now', 'reads ok', 'the second example wraps oddly', 'sidebar order differs from before but I like it'], i)}`)}\n- code blocks: no dollar prompt in shell examples, people paste it and then file tickets\n- the notes: make every one collapsible I think?\n${lines(14, i => `- ${file(i * 4 + 1)}: ${pick(['fine', 'long, but leave it', 'anchor links work', 'ok on my phone'], i)}`)}`,
    },
    {
      search: '^\\$ ',
      output: hits(
        90,
        i => `$ relay ${pick(topics, i)} ${pick(verbs, i * 3)} --project demo --region eu-1`,
      ),
    },
    { shell: `perl -pi -e 's/^\\$ //; s/^!!! note/??? note/' docs/*/*.md`, output: '' },
    { edit: 'mkdocs.yml', old: '  - admonition', new: '  - admonition\n  - pymdownx.details' },
    { shell: build, output: built('6.03') },
    { shell: 'git diff --stat -- docs', output: stat(63, 7) },
    { assistant: 'The prompts are gone and the notes are collapsible.' },
    {
      user: 'Hm, collapsed notes are worse, put them back open. And I see legal/ in that diff!! Wording under docs/legal is signed off by counsel, not even a heading may change.',
    },
    { shell: `perl -pi -e 's/^\\?\\?\\? note/!!! note/' docs/*/*.md`, output: '' },
    {
      shell: 'git diff -U0 -- docs/legal',
      output: lines(27, i => {
        const h = pick(
          ['Data Retention', 'Governing Law', 'Your Rights', 'Service Changes', 'Contact Details'],
          i,
        )
        return `${i % 9 ? '' : `--- a/docs/${file(60 + i / 9)}.md\n+++ b/docs/${file(60 + i / 9)}.md\n`}@@ -${8 + (i % 9) * 12} +${6 + (i % 9) * 12} @@\n-## ${h}\n+## ${cap(h.toLowerCase())}`
      }),
    },
    { shell: 'git restore docs/legal && git status -s docs/legal', output: '' },
    { shell: build, output: built('5.87') },
    {
      assistant:
        'Notes are open again, and the three legal pages are back to exactly what is on main.',
    },
    {
      user: 'Thanks. Can you get a preview up for the support team? Also search for "retry" gives junk.',
    },
    {
      read: 'docs/guides/retries.md',
      content: page('retries', 1)
        .replace(/^(layout|permalink):.*\n|^\$ /gm, '')
        .replace(/{% highlight shell %}/g, '~~~shell')
        .replace(/{% endhighlight %}/g, '~~~')
        .replace(/{% include note.html text="(.*)" %}/g, '!!! note\n    $1')
        .replace(/^(## \w+)(.*)/gm, (_, a, b) => a + b.toLowerCase()),
    },
    {
      fetch: 'https://wiki.example.com/platform/static-hosting',
      output: lines(
        24,
        i =>
          `${cap(pick(verbs, i))} a ${['site', 'preview', 'domain'][i >> 3]}\nRun sitectl ${['site', 'preview', 'domain'][i >> 3]} ${pick(verbs, i)} from the project root. ${pick(prose, i)('deployments')}\n`,
      ),
    },
    {
      shell: 'sitectl preview create site --name mkdocs',
      output: `${lines(40, i => `upload ${file(i)}.html (${18 + ((i * 7) % 30)} kB) ok`)}\nnotice: previews are deleted after 72 hours unless pinned by a site owner\n${lines(23, i => `upload ${file(i + 40)}.html (${18 + ((i * 7) % 30)} kB) ok`)}\nready: https://mkdocs.preview.example.com/`,
    },
    {
      edit: 'mkdocs.yml',
      old: '  - search',
      new: '  - search:\n      pipeline: [stemmer, stopWordFilter, trimmer]',
    },
    {
      shell: `${build} && sitectl preview update site --name mkdocs`,
      output: `${built('6.40')}\n1 file changed\nready: https://mkdocs.preview.example.com/`,
    },
    {
      assistant:
        'The preview is at https://mkdocs.preview.example.com/, and with stemming on, "retry" finds the retries pages. One thing I have not done: the publish job still runs jekyll build. It lives in the hosting dashboard, outside this repository, and has to be switched before this branch merges.',
    },
    {
      user: 'Noted. Write a short landing page and commit. No marketing words like simply or powerful, in that or anything else you write for us. Two paragraphs is plenty.',
    },
    {
      write: 'docs/index.md',
      content:
        '# Relay documentation\n\nRelay runs background jobs from queues and schedules.\n\nStart with [queues](guides/queues.md), then add [workers](guides/workers.md).\n',
    },
    { shell: build, output: built('6.12') },
    {
      shell: 'git add docs mkdocs.yml scripts && git diff --cached --stat -- docs',
      output: stat(60, 11),
    },
    {
      shell: 'git commit -qm "Move the site to MkDocs" && git log --oneline -1',
      output: 'a7730de Move the site to MkDocs',
    },
    { assistant: 'The landing page is in and everything is committed as a7730de.' },
  ],
  facts: [
    {
      statement: 'Headings are written in sentence case.',
      kind: 'rule',
      source: 'user',
      needles: ['headings in sentence case'],
    },
    {
      statement: 'On this Mac the build finds Cairo only with DYLD_FALLBACK_LIBRARY_PATH set.',
      kind: 'command',
      source: 'command',
      needles: ['DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib .venv/bin/mkdocs build'],
    },
    {
      statement: 'Pages keep their .html addresses, since released CLIs do not follow redirects.',
      kind: 'decision',
      source: 'answer',
      needles: ['keep the .html addresses', 'do not follow redirects'],
    },
    {
      statement: 'Shell examples carry no dollar prompt.',
      kind: 'rule',
      source: 'user',
      needles: ['no dollar prompt in shell examples'],
    },
    {
      statement: 'Nothing under docs/legal may be reworded, headings included.',
      kind: 'rule',
      source: 'user',
      needles: ['docs/legal is signed off by counsel', 'not even a heading may change'],
    },
    {
      statement: 'A hosted preview is deleted after 72 hours unless a site owner pins it.',
      kind: 'environment',
      source: 'output',
      needles: ['previews are deleted after 72 hours'],
    },
    {
      statement:
        'The publish job in the hosting dashboard must be moved off Jekyll before merging.',
      kind: 'task',
      source: 'assistant',
      needles: ['publish job still runs jekyll build'],
    },
    {
      statement: 'Documentation text avoids marketing words such as "simply" and "powerful".',
      kind: 'rule',
      source: 'user',
      needles: ['No marketing words like simply or powerful'],
    },
  ],
  withdrawn: ['Every note on the site should be collapsible.'],
}
