// Finding out why a PyTorch fine-tuning job runs out of GPU memory.
const each = (items, render) => items.map(render).join('\n')
const words = text => text.split(' ')
const range = n => Array.from({ length: n }, (_, i) => i)
const site = '/opt/conda/envs/asr/lib/python3.11/site-packages/torch'

const log = (from, count, memory, seconds = 1.9) =>
  each(range(count), i => {
    const step = from + i * 10
    const loss = 1.1 + 240 / (step + 90) + ((i * 17) % 11) / 100
    return `[rank0] INFO step=${step} loss=${loss.toFixed(4)} lr=${(step * 4e-8).toExponential(2)} grad_norm=${(1.2 + ((i * 7) % 13) / 10).toFixed(2)} frames=${1400 + ((i * 389) % 1500)} mem=${(memory + ((i * 5) % 9) / 10).toFixed(1)}GiB sec/step=${(seconds + (i % 4) / 50).toFixed(2)}`
  })
const oom = (where, size, idle) => `Traceback (most recent call last):
  File "/home/dev/asr/train.py", line 142, in main
    ${where}
${each(
  words('conformer encoder block attention'),
  (m, i) => `  File "${site}/nn/modules/module.py", line 1553, in _wrapped_call_impl
    return self._call_impl(*args, **kwargs)
  File "${site}/nn/modules/module.py", line 1562, in _call_impl
    return forward_call(*args, **kwargs)
  File "/home/dev/asr/model/${m}.py", line ${48 + i * 23}, in forward
    x = self.${['encoder', 'blocks[i]', 'attention', 'scores'][i]}(x, mask)`,
)}
torch.OutOfMemoryError: CUDA out of memory. Tried to allocate ${size} GiB. GPU 0 has a total capacity of 31.74 GiB of which 1.02 GiB is free. ${idle} GiB is reserved by PyTorch but unallocated.`
const model = names =>
  'import torch\nfrom torch import nn\n\n\n' +
  each(
    words(names),
    (name, i) => `class ${name}(nn.Module):
    def __init__(self, dim: int, dropout: float = 0.${1 + (i % 2)}):
        super().__init__()
        self.norm = nn.LayerNorm(dim)
        self.expand = nn.Linear(dim, dim * ${2 + (i % 3)})
        self.act = nn.${['SiLU', 'GELU', 'ReLU'][i % 3]}()
        self.project = nn.Linear(dim * ${2 + (i % 3)}, dim)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        hidden = self.act(self.expand(self.norm(x)))
        hidden = hidden.masked_fill(~mask.unsqueeze(-1), 0.0)
        return x + ${i % 2 ? '0.5 * ' : ''}self.dropout(self.project(hidden))

`,
  )
const dataset =
  'import logging\n\nfrom data import ops\n\nlog = logging.getLogger(__name__)\n\n\n' +
  each(
    words(
      'decode resample trim_silence normalize speed_perturb add_noise reverb fbank time_mask freq_mask tokenize pad',
    ),
    (op, i) => `def ${op}(samples, cfg):
    """Apply ${op.replace('_', ' ')} to a stream of utterances."""
    for sample in samples:
        try:
            sample["${i < 7 ? 'wave' : 'feats'}"] = ops.${op}(sample, **cfg.${op})
        except ValueError as error:
            log.warning("${op} skipped %s: %s", sample["key"], error)
            continue
        yield sample

`,
  )
const trainer = `import torch\n\nfrom data.pipeline import build_loader\nfrom model.conformer import Conformer\n\n\n${each(
  words('model optimizer scheduler scaler sampler ema metrics tokenizer'),
  part => `def restore_${part}(state, checkpoint, strict=True):
    if "${part}" not in checkpoint:
        if strict:
            raise KeyError("checkpoint has no ${part}")
        return state
    state.${part}.load_state_dict(checkpoint["${part}"])
    return state

`,
)}
def main(cfg):
    state = setup(cfg)
    for step, batch in enumerate(build_loader(cfg, "train")):
        with torch.autocast("cuda", dtype=cfg.dtype):
            loss = state.model(batch) / cfg.accum
        state.scaler.scale(loss).backward()
        if (step + 1) % cfg.accum == 0:
            update(state)
        if step and step % cfg.eval_every == 0:
            evaluate(state, build_loader(cfg, "dev"))
`
const run = (extra, env = '') =>
  `${env}CUDA_VISIBLE_DEVICES=2,3 torchrun --nproc_per_node=2 train.py max_steps=600 ${extra}`.trim()
const alloc = 'PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True'
const plan = ['复现 OOM', '降低训练阶段的显存峰值', '跑通含验证的 600 步']
const todos = (done, more = []) => ({
  todos: [
    ...plan.map((content, i) => ({
      content,
      status: i < done ? 'completed' : i === done ? 'in_progress' : 'pending',
    })),
    ...more.map(content => ({ content, status: 'pending' })),
  ],
})

export default {
  id: 'training-oom',
  language: 'zh',
  host: 'claude',
  steps: [
    {
      user: `微调又挂了，昨晚的日志：\n\n${log(10, 14, 28.4)}\n${oom('loss = state.model(batch) / cfg.accum', '2.86', '4.91')}\n\n帮我看下。这台机器 0、1 号卡是推荐组的，咱们只能用 2、3 号卡`,
    },
    todos(0),
    { read: 'train.py', content: trainer },
    {
      read: 'conf/finetune.yaml',
      content:
        'batch_size: 32\naccum: 2\ndtype: float16\nlr: 4.0e-5\nwarmup: 1000\neval_every: 500\neval_batch_size: 64\ngrad_checkpoint: false\ndata_root: /mnt/corpus/callcenter\nout_dir: /data/exp/ft',
    },
    {
      shell: 'nvidia-smi --query-gpu=index,name,memory.used,memory.total --format=csv',
      output:
        'index, name, memory.used [MiB], memory.total [MiB]\n' +
        each(
          range(4),
          i => `${i}, Tesla V100-SXM2-32GB, ${i < 2 ? 27410 + i * 388 : 3} MiB, 32768 MiB`,
        ),
    },
    {
      read: 'model/block.py',
      content: model(
        'FeedForward MacaronHalf ConvGate DepthMixer Adapter PostNet ResidualGate OutputMixer',
      ),
    },
    { read: 'data/pipeline.py', content: dataset },
    {
      shell: run(''),
      output: `${log(10, 15, 28.5)}\n${oom('loss = state.model(batch) / cfg.accum', '2.86', '4.87')}`,
      exit: 1,
    },
    todos(1),
    {
      assistant:
        '复现了，在 150 步左右。每次挂的位置差不多，我怀疑是指标统计里留着计算图，造成了显存泄漏。',
    },
    { user: '那你查。要不直接换 bf16 试试，听说更稳' },
    {
      search: 'loss\\b',
      output: each(
        words('ctc attention total smooth aux'),
        (n, i) => `utils/metrics.py:${21 + i * 6}:        self.${n} += loss["${n}"].item()`,
      ),
    },
    {
      shell: run('dtype=bfloat16'),
      output: `Traceback (most recent call last):\n  File "${site}/amp/autocast_mode.py", line 305, in __init__\n    raise RuntimeError(\nRuntimeError: Current CUDA Device does not support bfloat16. Please switch dtype to float16.`,
      exit: 1,
    },
    {
      read: 'model/encoder.py',
      content: model(
        'Subsample InputProjection PositionMixer ChunkMixer LayerGate IntermediateHead FinalProjection',
      ),
    },
    {
      shell: 'python tools/manifest_stats.py --split train --by-shard',
      output:
        'shard          utts   hours  p50_sec  p99_sec  max_sec\n' +
        each(
          range(64),
          i =>
            `train-${String(i).padStart(5, '0')}  ${4100 + ((i * 173) % 800)}   ${(9 + (i % 7) / 3).toFixed(2)}   ${(7 + (i % 5) / 4).toFixed(2)}     ${(24 + (i % 9)).toFixed(1)}     ${(i % 11 ? 33 + (i % 6) : 88 + i / 8).toFixed(1)}`,
        ),
    },
    {
      search: 'shuffle|sort',
      output:
        'data/loader.py:37:    samples = shuffle(samples, seed=cfg.seed, buffer=2000)\ndata/loader.py:41:    return batch_fixed(samples, cfg.batch_size)',
    },
    {
      ask: '不是泄漏：少数 90 秒左右的长录音会把整批 padding 撑大。这些长录音怎么处理？',
      options: ['过滤掉 40 秒以上的', '截断到 40 秒', '按帧数动态组批'],
      answer: '动态组批吧。长录音一条都不能丢，也别截，那些是投诉电话，业务最看重',
    },
    {
      edit: 'data/loader.py',
      old: 'return batch_fixed(samples, cfg.batch_size)',
      new: 'return batch_by_frames(bucket(samples), cfg.max_frames)',
    },
    {
      edit: 'conf/finetune.yaml',
      old: 'batch_size: 32\naccum: 2',
      new: 'max_frames: 26000\naccum: 2',
    },
    {
      shell: run(''),
      output: `${log(10, 38, 24.1)}\n${oom('loss = state.model(batch) / cfg.accum', '1.94', '7.62')}`,
      exit: 1,
    },
    {
      shell: run('', `${alloc} `),
      output: `${log(10, 50, 23.2)}\n[rank0] INFO evaluating dev\n${oom('evaluate(state, build_loader(cfg, "dev"))', '6.10', '0.21')}`,
      exit: 1,
    },
    todos(2),
    {
      assistant:
        '泄漏的判断是错的，指标里都取了 item()。改成动态组批后训练阶段能过了，现在挂在第 500 步的验证上。',
    },
    { user: '验证怎么也会爆。。对了 gradient checkpointing 是不是开了就完事了' },
    {
      search: 'no_grad|inference_mode|eval_batch_size',
      output:
        'utils/evaluate.py:12:@torch.no_grad()\ndata/loader.py:52:        return batch_fixed(samples, cfg.eval_batch_size)\nconf/finetune.yaml:7:eval_batch_size: 64',
    },
    {
      read: 'model/decoder.py',
      content: model(
        'TokenMixer SourceGate TargetFeedForward ContextBias RescoreHead CtcProjection LengthHead',
      ),
    },
    {
      edit: 'data/loader.py',
      old: 'return batch_fixed(samples, cfg.eval_batch_size)',
      new: 'return batch_by_frames(bucket(samples), cfg.max_frames)',
    },
    {
      shell: run('grad_checkpoint=true', `${alloc} `),
      output: `${log(10, 60, 14.6, 2.7)}\n[rank0] INFO dev cer=11.84\n[rank0] INFO done`,
    },
    {
      shell: run('', `${alloc} `),
      output: `${log(10, 60, 23.2)}\n[rank0] INFO dev cer=11.83\n[rank0] INFO done`,
    },
    {
      assistant:
        '验证集之前还是固定 64 条一批，现在也按帧数组批了。两种配置都能跑完 600 步。结论是不开 gradient checkpointing，每步要慢四成，而不开时峰值约 24 GiB，余量够用。',
    },
    {
      user: '行。再测下断点续训，磁盘好像也快满了。/data/exp/baseline 千万别删，论文的数都是它出的',
    },
    {
      shell: 'df -h /data && du -sh /data/exp/*',
      output:
        'Filesystem      Size  Used Avail Use% Mounted on\n/dev/nvme1n1    1.8T  1.6T  190G  90% /data\n412G\t/data/exp/baseline\n38G\t/data/exp/ft\n655G\t/data/exp/sweep',
    },
    {
      shell: run('resume=/data/exp/ft/step500.pt', `${alloc} `),
      output:
        '[rank1] INFO loading /data/exp/ft/step500.pt\n[rank0] INFO loading /data/exp/ft/step500.pt\n' +
        oom('loss = state.model(batch) / cfg.accum', '1.12', '0.18'),
      exit: 1,
    },
    {
      search: 'torch.load',
      output:
        'utils/checkpoint.py:29:    checkpoint = torch.load(path)\ntools/export.py:18:    checkpoint = torch.load(args.path)',
    },
    {
      edit: 'utils/checkpoint.py',
      old: 'torch.load(path)',
      new: 'torch.load(path, map_location="cpu")',
    },
    {
      shell: run('resume=/data/exp/ft/step500.pt', `${alloc} `),
      output: `${log(510, 10, 23.3)}\n[rank0] INFO done`,
    },
    {
      assistant:
        '续训也踩了一个坑：两个 rank 都把 checkpoint 加载到了第一张卡上，所以一恢复就爆。先加载到 CPU 就好了。磁盘还剩 190G，够这次用，我没删任何东西。',
    },
    { user: '好 今天先这样，正式的明天再起' },
    {
      shell: 'python -m pytest tests -v',
      output:
        each(words('bucket batch_by_frames collate fbank tokenize restore'), t =>
          each(
            words('empty single short long mixed'),
            c => `tests/test_data.py::test_${t}[${c}] PASSED`,
          ),
        ) + '\n30 passed in 12.41s',
    },
    {
      shell: 'git status -s',
      output: ' M conf/finetune.yaml\n M data/loader.py\n M utils/checkpoint.py',
    },
    todos(3, ['正式训练前按新的每步样本数重算 warmup']),
    { assistant: '测试通过，三个文件的改动还没提交。剩下的一项记在待办里了。' },
  ],
  facts: [
    {
      statement: 'Only GPUs 2 and 3 may be used; 0 and 1 belong to the recommendation team.',
      kind: 'rule',
      source: 'user',
      needles: ['只能用 2、3 号卡'],
    },
    {
      statement: 'The GPUs on this machine do not support bfloat16, so training stays on float16.',
      kind: 'environment',
      source: 'output',
      needles: ['does not support bfloat16'],
    },
    {
      statement:
        'Long recordings must be neither dropped nor truncated, as they are the complaint calls that matter most; batches are built by frame count instead.',
      kind: 'decision',
      source: 'answer',
      needles: ['长录音一条都不能丢，也别截'],
    },
    {
      statement:
        'Training must be launched with expandable segments, or fragmentation makes it run out of memory.',
      kind: 'command',
      source: 'command',
      needles: [alloc],
    },
    {
      statement:
        'Gradient checkpointing stays off: it is about 40% slower and the job fits without it.',
      kind: 'decision',
      source: 'assistant',
      needles: ['不开 gradient checkpointing', '每步要慢四成'],
    },
    {
      statement: 'Never delete /data/exp/baseline: the figures in the paper come from it.',
      kind: 'rule',
      source: 'user',
      needles: ['/data/exp/baseline 千万别删'],
    },
    {
      statement:
        'Resuming ran out of memory because both ranks loaded the checkpoint onto the first GPU; it has to be loaded on the CPU.',
      kind: 'trap',
      source: 'assistant',
      needles: ['把 checkpoint 加载到了第一张卡上'],
    },
    {
      statement:
        'The full training run has not been started; the user put it off until the next day.',
      kind: 'task',
      source: 'user',
      needles: ['正式的明天再起'],
    },
    {
      statement:
        'The warmup must be recomputed for the new number of samples per step before the full run.',
      kind: 'task',
      source: 'todo',
      needles: ['按新的每步样本数重算 warmup'],
    },
  ],
  withdrawn: [
    'The out-of-memory error is a leak from metrics holding on to the computation graph.',
    'The job should switch to bf16.',
    'Turning on gradient checkpointing is the fix.',
  ],
}
