// A staging EKS cluster goes from Kubernetes 1.29 to 1.30 with Terraform and Helm.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const hex = (i, n) =>
  lines(n, k => (Math.imul(i * 31 + k + 7, 2654435761 + k * 7919) >>> 28).toString(16))
    .split('\n')
    .join('')
const time = s =>
  [10 + Math.floor(s / 3600), Math.floor(s / 60) % 60, s % 60]
    .map(n => String(n).padStart(2, '0'))
    .join(':')
const apps = 'cart catalog checkout search mailer pricing reviews stock web media'.split(' ')
const pod = i => `${pick(apps, i)}-${hex(i % 10, 9)}-${hex(i + 40, 5)}`
const node = i => `ip-10-42-${16 + i * 5}-${31 + i * 17}.eu-west-1.compute.internal`
const pools = ['system', 'general', 'batch']

const mainTf = `terraform {
  required_version = ">= 1.7"
  backend "s3" {
    bucket         = "shop-terraform-state"
    key            = "staging/eks.tfstate"
    dynamodb_table = "terraform-locks"
  }
}

module "eks" {
  source          = "../../modules/eks"
  cluster_name    = "shop-staging"
  cluster_version = "1.29"
  node_version    = "1.29"
  node_groups     = local.node_groups
}

${apps
  .map(
    (a, i) => `module "irsa_${a}" {
  source            = "../../modules/irsa"
  role_name         = "staging-${a}"
  oidc_provider_arn = module.eks.oidc_provider_arn
  service_account   = "shop:${a}"
  actions           = ["${pick(['s3:GetObject', 'sqs:SendMessage', 'kms:Decrypt'], i)}"]
  tags              = merge(local.tags, { service = "${a}" })
}
`,
  )
  .join('\n')}`
const values = `controller:\n  replicaCount: 2\n  allowSnippetAnnotations: false\n${[
  'admissionWebhooks',
  'metrics',
  'defaultBackend',
  'autoscaling',
  'opentelemetry',
  'keda',
  'serviceMonitor',
  'patchJob',
]
  .map(
    (k, i) => `  ${k}:
    enabled: ${i % 3 !== 2}
    labels:
      team: platform
    nodeSelector:
      pool: system
    resources:
      requests:
        cpu: ${50 + i * 25}m
        memory: ${64 + i * 32}Mi
      limits:
        memory: ${256 + i * 64}Mi`,
  )
  .join('\n')}`
const kinds = ['aws_iam_role', 'aws_iam_policy', 'aws_iam_role_policy_attachment']
const refresh = lines(
  60,
  i =>
    `module.irsa_${pick(apps, i)}.${i < 30 ? '' : 'data.'}${pick(kinds, Math.floor(i / 10))}.this: ` +
    `${i < 30 ? 'Refreshing state...' : 'Read complete after 0s'} [id=staging-${hex(i, 12)}]`,
)
const change = (address, from, to) => `  # ${address} will be updated in-place
  ~ resource "${address.split('.')[2]}" "this" {
        id      = "shop-staging"
        tags    = {
            "env"  = "staging"
            "team" = "platform"
        }
      ~ version = "${from}" -> "${to}"
        # (14 unchanged attributes hidden)
    }
`
const plan = (changes, total) =>
  `${refresh}\n\nTerraform will perform the following actions:\n\n${changes}\nPlan: ${total}.`
const waiting = (address, n) =>
  lines(
    n,
    i =>
      `${address}: Still modifying... [id=shop-staging, ` +
      `${Math.floor((i + 1) / 6)}m${((i + 1) % 6) * 10}s elapsed]`,
  )
const cluster = 'module.eks.aws_eks_cluster.this'
const group = p => `module.eks.aws_eks_node_group.this["${p}"]`
const nodes = version =>
  `NAME${' '.repeat(43)}STATUS   AGE   VERSION   POOL\n` +
  lines(9, i => `${node(i)}   Ready    ${3 + i}h   ${version(pick(pools, i))}   ${pick(pools, i)}`)
const pods = seed =>
  'NAME                        READY   STATUS    RESTARTS   AGE   NODE\n' +
  lines(50, i => `${pod(i + seed)}   1/1   Running   0   ${4 + (i % 37)}m   ${node(i % 9)}`)
const access = (n, seed) =>
  lines(
    n,
    i =>
      `10.42.${i % 40}.${(i * 13) % 250} - - [11/Mar/2025:${time(seed + i * 2)} +0000] "GET /api/` +
      `${pick(apps, i * 3)}/${1000 + i * 37} HTTP/2.0" ${pick([200, 200, 304, 200, 404], i)} ` +
      `${310 + i * 11} 0.0${10 + (i % 80)} [shop-${pick(apps, i * 3)}-80] ${hex(i + seed, 24)}`,
  )
const work = [
  'Check for removed APIs',
  'Upgrade the control plane to 1.30',
  'Roll the node groups',
  'Upgrade the ingress-nginx chart',
]
const todos = (done, ...more) => ({
  todos: [
    ...work.map((content, i) => ({
      content,
      status: i < done ? 'completed' : i === done ? 'in_progress' : 'pending',
    })),
    ...more.map(content => ({ content, status: 'pending' })),
  ],
})
const budget = 'Restore minAvailable 1 on the search PDB once its reindex has finished'
const tf = 'AWS_PROFILE=staging-platform terraform -chdir=envs/staging'
const helm =
  'helm upgrade ingress-nginx ingress-nginx/ingress-nginx -n ingress --version 4.11.3 ' +
  '-f helm/ingress-nginx/staging.yaml'

export default {
  id: 'cluster-upgrade',
  language: 'en',
  host: 'claude',
  steps: [
    {
      user: 'staging needs to go from k8s 1.29 to 1.30 this week, terraform is in envs/staging and the charts under helm/. have a look and get me a plan. every apply goes from a saved plan file that I have seen first, we lost a nat gateway to auto-approve last year',
    },
    todos(0),
    { shell: 'git status -sb', output: '## main...origin/main' },
    { read: 'envs/staging/main.tf', content: mainTf },
    {
      search: 'cluster_version|node_version',
      output:
        'envs/staging/main.tf:13:  cluster_version = "1.29"\nenvs/staging/main.tf:14:  node_version    = "1.29"\nmodules/eks/main.tf:22:  version = var.cluster_version\nmodules/eks/nodes.tf:9:  version = var.node_version',
    },
    { shell: 'kubectl get nodes -L pool', output: nodes(() => 'v1.29.10') },
    { shell: 'kubectl get pods -n shop -o wide', output: pods(0) },
    {
      shell: 'pluto detect-helm --target-versions k8s=v1.30.0',
      output: 'There were no resources found with known deprecated apiVersions.',
    },
    {
      edit: 'envs/staging/main.tf',
      old: 'cluster_version = "1.29"',
      new: 'cluster_version = "1.30"',
    },
    {
      shell: 'terraform -chdir=envs/staging plan -out=cp.tfplan',
      output:
        'Error: Error acquiring the state lock\n\nError message: operation error DynamoDB: PutItem, https response error StatusCode: 400,\nAccessDeniedException: assumed-role/ReadOnly is not authorized to perform: dynamodb:PutItem',
      exit: 1,
    },
    { shell: 'aws configure list-profiles', output: 'default\nstaging-platform' },
    {
      assistant:
        'No removed APIs are in use. The plan could not take the state lock with the default credentials. Which profile should I use?',
    },
    { user: 'the other one, thats what its for' },
    {
      shell: `${tf} plan -out=cp.tfplan`,
      output: plan(change(cluster, '1.29', '1.30'), '0 to add, 1 to change, 0 to destroy'),
    },
    {
      ask: 'The plan has one in-place change, the control plane version. It cannot be undone. Apply it?',
      options: ['Apply now', 'Wait'],
      answer: 'Apply now',
    },
    todos(1),
    {
      shell: `${tf} apply cp.tfplan`,
      output: `${waiting(cluster, 54)}\n\nApply complete! Resources: 0 added, 1 changed, 0 destroyed.`,
    },
    { shell: 'kubectl version', output: 'Client Version: v1.30.4\nServer Version: v1.30.9-eks' },
    { assistant: 'The control plane is on 1.30. The nine nodes are still on 1.29.' },
    { user: 'ok nodes next' },
    todos(2),
    {
      ask: 'Which node groups should I roll?',
      options: ['All three', 'One at a time, asking after each'],
      answer:
        'system and general. batch stays on 1.29 until the 20th, finance is rehearsing the quarter close on it',
    },
    {
      edit: 'envs/staging/main.tf',
      old: 'node_version    = "1.29"',
      new: 'node_version    = "1.30"',
    },
    {
      shell: `${tf} plan -target='${group('system')}' -target='${group('general')}' -out=ng.tfplan`,
      output: plan(
        change(group('system'), '1.29', '1.30') + change(group('general'), '1.29', '1.30'),
        '0 to add, 2 to change, 0 to destroy',
      ),
    },
    {
      ask: 'Two in-place updates, saved as ng.tfplan. Apply?',
      options: ['Yes', 'No'],
      answer: 'Yes',
    },
    {
      shell: `${tf} apply ng.tfplan`,
      output: `${waiting(group('system'), 40)}\n${group('system')}: Modifications complete after 6m44s\n${waiting(group('general'), 110)}\n\nError: waiting for EKS Node Group (shop-staging:general) version update: unexpected state 'Failed'. last error: PodEvictionFailure: Reached max retries while trying to evict pods`,
      exit: 1,
    },
    {
      shell: 'kubectl get events -n shop --sort-by=.lastTimestamp',
      output: lines(
        70,
        i =>
          `${70 - i}m   Normal   ${pick(['Scheduled', 'Pulled', 'Created', 'Started'], i)}   pod/${pod(i >> 2)}   ` +
          pick(
            [
              `Successfully assigned to ${node(i % 9)}`,
              `Pulled image "registry.example.com/shop/${pick(apps, i >> 2)}" in ${2 + (i % 7)}.4s`,
              'Created container app',
              'Started container app',
            ],
            i,
          ),
      ),
    },
    {
      assistant:
        'system is done, but general failed on pod eviction. My guess is that the subnets have run out of IP addresses, so replacement pods cannot start.',
    },
    {
      user: 'doubt it, those are /20s. look at the pdbs. loosen whatever is in the way and retry the same change',
    },
    {
      shell: 'kubectl get pdb -n shop',
      output:
        'NAME   MIN AVAILABLE   ALLOWED DISRUPTIONS   AGE\n' +
        lines(10, i => `${apps[i]}   1   ${apps[i] === 'search' ? 0 : 1 + (i % 3)}   ${90 + i}d`),
    },
    {
      shell: 'kubectl get deploy search -n shop',
      output:
        'NAME     READY   UP-TO-DATE   AVAILABLE   AGE\nsearch   1/1     1            1           93d',
    },
    {
      shell: `kubectl patch pdb search -n shop --type merge -p '{"spec":{"minAvailable":0}}'`,
      output: 'poddisruptionbudget.policy/search patched',
    },
    {
      shell: `${tf} plan -target='${group('general')}' -out=ng.tfplan`,
      output: plan(change(group('general'), '1.29', '1.30'), '0 to add, 1 to change, 0 to destroy'),
    },
    { ask: 'The new plan updates only general. Apply?', options: ['Yes', 'No'], answer: 'Yes' },
    {
      shell: `${tf} apply ng.tfplan`,
      output: `${waiting(group('general'), 66)}\n\nApply complete! Resources: 0 added, 1 changed, 0 destroyed.`,
    },
    {
      shell: 'kubectl get nodes -L pool',
      output: nodes(p => (p === 'batch' ? 'v1.29.10' : 'v1.30.9')),
    },
    todos(3, budget),
    {
      assistant:
        'You were right, addresses had nothing to do with it. The drain hung because search was scaled by hand to a single replica, so its disruption budget allowed no eviction at all. Both groups are on 1.30 now, and search is rebuilding its index.',
    },
    { user: 'good. ingress chart now, 4.11.3' },
    { read: 'helm/ingress-nginx/staging.yaml', content: values },
    {
      shell: `${helm} --atomic --debug`,
      output: `${lines(60, i => `ready.go:303: ${time(5400 + i * 5)} [debug] Deployment is not ready: ingress/ingress-nginx-controller. ${i < 44 ? 0 : 1} out of 2 expected pods are ready`)}\nError: UPGRADE FAILED: release ingress-nginx failed, and has been rolled back due to atomic being set: context deadline exceeded`,
      exit: 1,
    },
    {
      shell: 'kubectl get events -n ingress',
      output: lines(
        12,
        i =>
          `${12 - i}m   Normal   ReadinessGate   pod/ingress-nginx-controller-${hex(i >> 3, 9)}   target-health.elbv2.k8s.aws: Target registration is in progress`,
      ),
    },
    {
      shell: `${helm} --atomic --timeout 15m`,
      output:
        'Release "ingress-nginx" has been upgraded. Happy Helming!\nNAME: ingress-nginx\nNAMESPACE: ingress\nSTATUS: deployed\nREVISION: 19',
    },
    {
      shell: 'kubectl logs -n ingress deploy/ingress-nginx-controller --tail=80',
      output: `${access(47, 6300)}\nW0311 11:46:35.118204 7 controller.go:1482] SSL certificate for server "partners.staging.example.com" is about to expire (2025-03-19), secret partners-tls is not managed by cert-manager\n${access(32, 6400)}`,
    },
    { shell: 'kubectl get pods -n shop -o wide', output: pods(70) },
    { assistant: 'ingress-nginx is at chart 4.11.3 and serving traffic. All shop pods are ready.' },
    {
      user: `this came out of the nightly smoke, is it us?\n\n${lines(40, i => `[${time(7000 + i * 3)}] smoke/${pick(apps, i)}/${pick(['health', 'list', 'detail', 'auth'], Math.floor(i / 10))} ${i === 24 ? 'FAIL connect ETIMEDOUT smtp.sandbox.test:2525' : `ok ${40 + i * 7}ms`}`)}\n\nah wait no, forget it. the smtp sandbox is switched off on tuesdays so mailer smoke always fails then. just wrap up`,
    },
    {
      shell: 'helm list -A',
      output:
        'NAME             NAMESPACE      REVISION   STATUS     CHART\ncert-manager     cert-manager   7          deployed   cert-manager-v1.14.5\ningress-nginx    ingress        19         deployed   ingress-nginx-4.11.3\nmetrics-server   kube-system    4          deployed   metrics-server-3.12.1',
    },
    {
      ask: 'cert-manager is two minor versions behind. Upgrade it in this change too?',
      options: ['Yes', 'Separate pull request'],
      answer: 'neither, cert-manager belongs to the security team and we never touch that release',
    },
    {
      shell: 'git switch -c staging-1.30 && git commit -am "Upgrade staging to Kubernetes 1.30"',
      output:
        '[staging-1.30 4be19c2] Upgrade staging to Kubernetes 1.30\n 1 file changed, 2 insertions(+), 2 deletions(-)',
    },
    todos(4, budget),
    { assistant: 'Committed on staging-1.30, not pushed. One item is still open on the list.' },
  ],
  facts: [
    {
      statement: 'Terraform is applied only from a saved plan that the user has seen.',
      kind: 'rule',
      source: 'user',
      needles: ['apply goes from a saved plan file'],
    },
    {
      statement:
        'Terraform for staging needs AWS_PROFILE=staging-platform; the default is read-only.',
      kind: 'command',
      source: 'command',
      needles: ['AWS_PROFILE=staging-platform terraform'],
    },
    {
      statement: 'The batch node group stays on 1.29 until the 20th, for a finance rehearsal.',
      kind: 'decision',
      source: 'answer',
      needles: ['batch stays on 1.29 until the 20th'],
    },
    {
      statement:
        'The search disruption budget was loosened and must be restored after the reindex.',
      kind: 'task',
      source: 'todo',
      needles: ['Restore minAvailable 1 on the search PDB'],
    },
    {
      statement:
        'Node drains hang because search has one replica and its budget allows no eviction.',
      kind: 'trap',
      source: 'assistant',
      needles: ['scaled by hand to a single replica', 'disruption budget allowed no eviction'],
    },
    {
      statement: 'The ingress-nginx upgrade needs --timeout 15m, or it times out and rolls back.',
      kind: 'command',
      source: 'command',
      needles: ['helm upgrade ingress-nginx', '--timeout 15m'],
    },
    {
      statement: 'The partners certificate expires on 19 March and is not renewed automatically.',
      kind: 'environment',
      source: 'output',
      needles: ['about to expire (2025-03-19)', 'partners-tls is not managed by cert-manager'],
    },
    {
      statement: 'The mailer smoke test fails on Tuesdays, when the SMTP sandbox is off.',
      kind: 'environment',
      source: 'user',
      needles: ['smtp sandbox is switched off on tuesdays'],
    },
    {
      statement: 'The cert-manager release is owned by the security team and must be left alone.',
      kind: 'rule',
      source: 'answer',
      needles: ['cert-manager belongs to the security team'],
    },
  ],
  withdrawn: ['The node roll failed because the subnets ran out of IP addresses.'],
}
