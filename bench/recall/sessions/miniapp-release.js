// Preparing release 2.6.0 of a uni-app (Vue) mini-program whose main package is too large.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const words = text => text.split(' ')
const cap = text => text[0].toUpperCase() + text.slice(1)

const PAGES = words('home menu cart order member coupon store points poster address invoice')
const TITLES = words('首页 点单 购物车 订单 会员 优惠券 门店 积分 海报 地址 发票')
const VIEWS = words('index detail list result')
const vue = (name, n, extra = '') => {
  const part = i =>
    pick(
      words('banner notice tabs card summary tags price actions footer empty tips'),
      i + name.length,
    )
  return `<template>
  <view class="${name}">
${lines(
  n,
  i => `    <view v-if="${part(i)}" class="${name}__${part(i)}" @tap="on${cap(part(i))}">
      <text class="title">{{ ${part(i)}.title || '${pick(TITLES, i)}' }}</text>
      ${pick([`<image :src="${part(i)}.cover" mode="aspectFill" lazy-load />`, '<uni-icons type="right" size="14" />', `<text class="muted">{{ ${part(i)}.desc }}</text>`], i)}
    </view>`,
)}
  </view>
</template>

<script setup>
import { ref } from 'vue'
import { track } from '@/utils/track'
${extra}
${lines(
  n,
  i => `const ${part(i)} = ref(null)
function on${cap(part(i))}() {
  track('${name}_${part(i)}_tap', { id: ${part(i)}.value.id })
  uni.navigateTo({ url: '/pages/${pick(PAGES, i + 3)}/${pick(VIEWS, i)}' })
}
`,
)}</script>

<style lang="scss" scoped>
${lines(n, i => `.${name}__${part(i)} {\n  display: ${pick(['flex', 'block', 'grid'], i)};\n  padding: ${16 + (i % 4) * 8}rpx 32rpx;\n  font-size: ${24 + (i % 3) * 4}rpx;\n}`)}
</style>
`
}
const pages = JSON.stringify(
  {
    pages: PAGES.flatMap((page, i) =>
      VIEWS.slice(0, page === 'poster' ? 1 : 2 + (i % 3)).map(view => ({
        path: `pages/${page}/${view}`,
        style: { navigationBarTitleText: TITLES[i], enablePullDownRefresh: view === 'list' },
      })),
    ),
    subPackages: [],
  },
  null,
  2,
)
const build = seed =>
  `> uni build -p mp-weixin\n\n正在编译中...\n${lines(18, i => `Deprecation Warning [import]: Sass @import rules are deprecated and will be removed in Dart Sass 3.0.0.\n  ╷\n${2 + (i % 5)} │ @import '@/styles/${pick(words('theme mixins card'), i + seed)}.scss';\n  ╵\n    src/pages/${pick(PAGES, i + seed)}/${pick(VIEWS, i)}.vue ${2 + (i % 5)}:9  root stylesheet\n`)}\nDONE  Build complete.`
const upload = last =>
  `${lines(66, i => `[compile] pages/${pick(PAGES, Math.floor(i / 6))}/${pick(VIEWS, Math.floor(i / 3) % 2)}.${pick(['js', 'wxml', 'wxss'], i)} done (${8 + ((i * 29) % 140)}ms)`)}\n${last}`
const PLAN = ['生产构建', '主包压到 2MB 以内', '核对隐私接口', '上传体验版']
const plan = (done, ...more) => ({
  todos: [...PLAN, ...more].map((content, i) => ({
    content,
    status: i < done ? 'completed' : i === done && i < 4 ? 'in_progress' : 'pending',
  })),
})
const BUILD = 'NODE_OPTIONS=--max-old-space-size=6144 npm run build:mp-weixin -- --mode release'

export default {
  id: 'miniapp-release',
  language: 'zh',
  host: 'dsh',
  steps: [
    {
      user: '准备发 2.6.0，这版有积分商城和分享海报，打算周四全量。你只传体验版，提审由运营来点，他们要配活动说明。先看看能不能打出包',
    },
    plan(0),
    {
      shell: 'git status -sb && git log --oneline -22',
      output: `## release/2.6.0\n${lines(22, i => `${(0x2b7c4e1 + i * 6700417).toString(16)} ${pick(['feat', 'fix', 'style'], i)}(${pick(PAGES, i)}): ${pick(TITLES, i)}页${pick(['增加空状态', '修复下拉刷新', '调整间距'], i)}`)}`,
    },
    { read: 'src/pages.json', content: pages },
    {
      read: 'src/manifest.json',
      content:
        '{\n  "name": "点单",\n  "versionName": "2.5.3",\n  "vueVersion": "3",\n  "mp-weixin": {\n    "requiredPrivateInfos": ["getLocation"]\n  }\n}\n',
    },
    {
      shell: 'npm ci',
      output: `${lines(8, i => `npm warn deprecated ${pick(words('inflight@1.0.6 glob@7.2.3 rimraf@3.0.2 abab@2.0.6 domexception@2.0.1 har-validator@5.1.5 request@2.88.2 uuid@3.4.0'), i)}: This version is no longer supported`)}\n\nadded 1384 packages in 52s`,
    },
    {
      shell: 'npm run build:mp-weixin',
      output:
        '正在编译中...\n\n<--- Last few GCs --->\n[41872:0x6a3c0] 88412 ms: Mark-Compact 2031.4 (2083.1) -> 2029.8 (2084.3) MB\n\nFATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
      exit: 134,
    },
    { shell: 'NODE_OPTIONS=--max-old-space-size=6144 npm run build:mp-weixin', output: build(0) },
    {
      shell: "grep -rhoE 'https://api[a-z.-]+' dist/build | sort -u; ls .env*",
      output: 'https://api-staging.example.com\n.env\n.env.release',
    },
    { shell: BUILD, output: build(1) },
    {
      shell: "grep -rhoE 'https://api[a-z.-]+' dist/build | sort -u",
      output: 'https://api.example.com',
    },
    {
      shell: 'npm run mp:preview',
      output: upload(
        'Error: errCode 80051, main package source size 2431KB exceed max limit 2048KB',
      ),
      exit: 1,
    },
    plan(1),
    { assistant: '能打出包，但主包 2431KB，超了 383KB，传不上去。可能是 static 下的图片太大。' },
    { user: '图片上个月都挪cdn了啊 你再查查' },
    {
      shell: 'cd dist/build/mp-weixin && du -k common/* static pages/*/*.js | sort -rn',
      output: `1108\tcommon/vendor.js\n46\tstatic\n${lines(33, i => `${40 - i}\tpages/${pick(PAGES, i)}/${pick(VIEWS, Math.floor(i / 11))}.js`)}`,
    },
    {
      search: 'poster-canvas',
      output:
        'package.json:24:    "poster-canvas": "3.1.0",\nsrc/pages/poster/index.vue:53:import { draw } from \'poster-canvas\'',
    },
    {
      read: 'src/pages/poster/index.vue',
      content: vue('poster', 11, "import { draw } from 'poster-canvas'"),
    },
    { read: 'src/pages/points/index.vue', content: vue('points', 10) },
    {
      read: 'src/pages/home/index.vue',
      content: vue('home', 11, "import { flags } from '@/utils/remote-config'"),
    },
    { read: 'src/pages/member/index.vue', content: vue('member', 10) },
    { read: 'src/pages/menu/index.vue', content: vue('menu', 9) },
    {
      ask: '体积主要来自海报绘图库，需要分包。哪些页面可以挪？挪动后页面路径会变。',
      options: ['只挪海报', '海报、门店、会员都挪'],
      answer: '只挪海报。门店页路径永远不能变，桌贴二维码已经印了几万张',
    },
    { shell: 'mkdir -p src/pkg-share && git mv src/pages/poster src/pkg-share/poster', output: '' },
    {
      shell: `jq '.pages |= map(select(.path != "pages/poster/index")) | .subPackages = [{root: "pkg-share", pages: [{path: "poster/index"}]}]' src/pages.json | sponge src/pages.json`,
      output: '',
    },
    {
      shell: "grep -rl /pages/poster/ src | xargs sed -i 's#/pages/poster/#/pkg-share/poster/#g'",
      output: '',
    },
    { shell: `${BUILD} && npm run -s mp:size`, output: `${build(2)}\nmain 2402KB\npkg-share 29KB` },
    { shell: 'cp node_modules/poster-canvas/dist/index.mjs src/pkg-share/canvas.js', output: '' },
    {
      edit: 'src/pkg-share/poster/index.vue',
      old: "from 'poster-canvas'",
      new: "from '../canvas.js'",
    },
    {
      shell: `${BUILD} && npm run -s mp:size`,
      output: `${build(3)}\nmain 1790KB\npkg-share 641KB`,
    },
    plan(2),
    {
      assistant:
        '确实不是图片，static 只有 46KB。光挪页面也没用：node_modules 依赖一律打进主包 vendor.js，哪怕只有分包在用。所以我把绘图库复制到了分包目录，主包现在是 1790KB。',
    },
    { user: '好。隐私那块也过一下，上回就是这个被打回的' },
    {
      search: 'getLocation|saveImageToPhotosAlbum|chooseAddress',
      output:
        'src/pages/store/index.vue:71:  uni.getLocation({\nsrc/pkg-share/poster/index.vue:96:  uni.saveImageToPhotosAlbum({',
    },
    {
      read: 'src/pages/store/index.vue',
      content: vue('store', 11, "import { nearest } from '@/utils/geo'"),
    },
    { read: 'src/components/PrivacyPopup.vue', content: vue('privacy', 7) },
    {
      ask: '海报新增了保存到相册。后台的隐私保护指引里声明过吗？',
      options: ['已声明', '还没有', '不确定'],
      answer: '还没有',
    },
    {
      ask: '积分商城的入口这版默认打开吗？',
      options: ['打开', '关闭'],
      answer: '积分商城先关着，等法务批完兑换规则再从后台开',
    },
    plan(3, '提审前在后台隐私指引补充相册写入权限'),
    {
      assistant:
        '代码里的授权弹窗没问题，后台还要补一项，已记到待办。积分入口走远程开关，不用改代码。',
    },
    { user: '那改版本号传吧' },
    { edit: 'src/manifest.json', old: '"2.5.3"', new: '"2.6.0"' },
    { shell: BUILD, output: build(4) },
    {
      shell: 'npm run mp:upload -- --ver 2.6.0',
      output: 'Error: robot 1 is reserved for the nightly job; manual uploads use robot 7',
      exit: 1,
    },
    {
      shell: 'npm run mp:upload -- --ver 2.6.0 --robot 7',
      output: upload('upload ok: 2.6.0, main 1790KB, pkg-share 641KB'),
    },
    plan(4, '提审前在后台隐私指引补充相册写入权限', '用 iOS 真机验证海报长图保存'),
    { assistant: '2.6.0 体验版已上传，可以扫码了。待办还剩两项。' },
    { user: '收到。周四全量不搞了，店长们怕影响周末生意，改成下周一先灰度10%' },
    { assistant: '好的，包不用重传。' },
  ],
  facts: [
    {
      statement: 'The agent uploads trial builds only; the operations team submits for review.',
      kind: 'rule',
      source: 'user',
      needles: ['只传体验版', '提审由运营来点'],
    },
    {
      statement:
        'A production build needs NODE_OPTIONS=--max-old-space-size=6144 and --mode release, or it runs out of memory or points at staging.',
      kind: 'command',
      source: 'command',
      needles: [
        'NODE_OPTIONS=--max-old-space-size=6144 npm run',
        'build:mp-weixin -- --mode release',
      ],
    },
    {
      statement:
        'The store page path must never change, because it is in QR codes already printed on table stickers.',
      kind: 'rule',
      source: 'answer',
      needles: ['门店页路径永远不能变'],
    },
    {
      statement:
        'Dependencies from node_modules always land in the main package, so the poster library was copied into the subpackage.',
      kind: 'trap',
      source: 'assistant',
      needles: ['node_modules 依赖一律打进主包'],
    },
    {
      statement: 'The points mall stays switched off until legal approves the redemption rules.',
      kind: 'decision',
      source: 'answer',
      needles: ['积分商城先关着', '等法务批完兑换规则'],
    },
    {
      statement:
        'The photo album permission must be added to the privacy declaration in the console before review.',
      kind: 'task',
      source: 'todo',
      needles: ['隐私指引补充相册写入权限'],
    },
    {
      statement: 'Manual uploads use robot 7; robot 1 is reserved for the nightly job.',
      kind: 'environment',
      source: 'output',
      needles: ['manual uploads use robot 7'],
    },
    {
      statement: 'Saving a long poster image still has to be checked on a real iOS device.',
      kind: 'task',
      source: 'todo',
      needles: ['iOS 真机验证海报长图保存'],
    },
    {
      statement: 'The release starts as a 10% rollout next Monday, to keep clear of weekend trade.',
      kind: 'decision',
      source: 'user',
      needles: ['下周一先灰度10%'],
    },
  ],
  withdrawn: [
    'Version 2.6.0 goes out to all users on Thursday.',
    'The main package is too large because of the images in static.',
  ],
}
