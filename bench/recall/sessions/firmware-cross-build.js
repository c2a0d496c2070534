// Getting the Rust and C firmware of a pump controller to cross-compile, fit and flash.
const each = (items, render) => items.map(render).join('\n')
const words = text => text.split(' ')
const hex = (n, width = 8) => '0x' + n.toString(16).padStart(width, '0')
const pascal = name => name.replace(/(?:^|_)(\w)/g, (_, c) => c.toUpperCase())

const crates = words(
  'proc-macro2 unicode-ident quote syn semver rustc_version nb void vcell volatile-register ' +
    'bare-metal bitfield critical-section embedded-hal cortex-m cortex-m-rt byteorder hash32 ' +
    'stable_deref_trait heapless bitflags thiserror defmt-parser defmt-macros defmt defmt-rtt ' +
    'panic-probe fugit gcd shlex cc glob libc memchr nom cexpr clang-sys regex-syntax regex ' +
    'bindgen stm32g4 embedded-can embedded-storage crc-catalog crc libm',
)
const compiling = (from = 0) =>
  each(crates.slice(from), c => `   Compiling ${c} v0.${c.length % 9}.${c.charCodeAt(1) % 13}`) +
  '\n   Compiling foc-sys v0.3.0 (/home/dev/pumpctl/foc-sys)'
const finished = time => `   Compiling pumpctl v0.9.2 (/home/dev/pumpctl/app)
    Finished \`release\` profile [optimized + debuginfo] target(s) in ${time}`
const units = words('clarke park svpwm pi_ctrl observer ramp field_weak startup limits')
const signals = words(
  'phase_a phase_b phase_c bus_voltage bus_current rotor_speed inlet_pressure outlet_pressure ' +
    'winding_temp board_temp flow_rate torque',
)
const cSource = unit =>
  `#include <math.h>\n#include <stdint.h>\n#include "foc.h"\n\n` +
  each(
    words('id iq vd vq alpha beta theta omega flux bemf'),
    (v, i) => `foc_status_t foc_${unit}_${v}(foc_state_t *s, float input)
{
    if (s->mode == FOC_MODE_${['IDLE', 'ALIGN', 'FAULT'][i % 3]}) {
        s->${v}.integral = 0.0f;
        return FOC_SKIPPED;
    }
    const float error = ${i % 2 ? `input - s->${v}.value` : `input * cosf(s->angle)`};
    s->${v}.integral += error * s->${v}.ki * s->dt;
    if (fabsf(s->${v}.integral) > ${4 + i * 3}.0f) {
        s->saturated |= 1u << ${i};
        s->${v}.integral = copysignf(${4 + i * 3}.0f, error);
    }
    s->${v}.value = error * s->${v}.kp + s->${v}.integral;
    return FOC_OK;
}
`,
  )
const rust = (type, body) =>
  `use crate::{board::Board, fault::Fault, signal::Signal};\n\nimpl ${type} {\n` +
  each(signals, body) +
  '}\n'
const adc = rust(
  'Sampler',
  (s, i) => `    /// Latest ${s.replace('_', ' ')} reading, corrected for the unit's offset.
    pub fn ${s}(&mut self, board: &Board) -> Result<f32, Fault> {
        let raw = board.adc${1 + (i % 2)}.sample(${i + 1}).ok_or(Fault::AdcTimeout)?;
        if raw > ${4090 - i * 7} {
            return Err(Fault::OutOfRange(Signal::${pascal(s)}));
        }
        let centred = f32::from(raw) - self.offsets[${i}];
        Ok(self.filters[${i}].push(centred * 0.0${113 + i * 47}))
    }
`,
)
const telemetry = rust(
  'Telemetry',
  (s, i) => `    pub fn send_${s}(&mut self, board: &mut Board, value: f32) -> Result<(), Fault> {
        if self.tick % ${[10, 50, 200][i % 3]} != 0 {
            return Ok(());
        }
        self.line.clear();
        write!(self.line, "${s}={:.${1 + (i % 3)}}", value).ok();
        board.uart.write_line(&self.line);
        board.can.send(${hex(0x310 + i, 3)}, &value.to_le_bytes()).map_err(Fault::Can)
    }
`,
)
const rtt = (count, mode, cycles) =>
  each(
    Array.from({ length: count }, (_, i) => i),
    i =>
      `${(i * 0.1).toFixed(6)} INFO  control: mode=${mode} vbus=${(23.8 + (i % 5) / 20).toFixed(2)} ` +
      `iq=0.0${(i * 7) % 10} isr_cycles=${cycles + ((i * 37) % 90)}`,
  )
const gcc = 'CC_thumbv7em_none_eabihf=/opt/arm-gnu-13.2/bin/arm-none-eabi-gcc'
const sysroot = 'BINDGEN_EXTRA_CLANG_ARGS=--sysroot=/opt/arm-gnu-13.2/arm-none-eabi'
const build = `${gcc} ${sysroot} cargo build --release`
const elf = 'target/thumbv7em-none-eabihf/release/pumpctl'
const probe = 'probe-rs run --chip STM32G431CBTx --probe 0483:374f'
const flash = `timeout 20 ${probe} --connect-under-reset --speed 950 ${elf}`
const flashed = '      Erasing 100%\n  Programming 100%\n     Finished in 7.84s\n'
const plan = ['Cross-compile foc-sys', 'Fit the image in flash', 'Flash and check the boot log']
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
  id: 'firmware-cross-build',
  language: 'en',
  host: 'codex',
  files: {
    'AGENTS.md': `# pumpctl

Pump controller firmware for the STM32G431: Rust in app/, the C motor library in vendor/foc.

- The app is no_std and has no allocator.
- Do not edit vendor/.
- Run cargo fmt before committing.
- Host tests: cargo test -p protocol --target x86_64-unknown-linux-gnu
`,
  },
  steps: [
    { user: 'fw doesnt build on the new bench pc. get it building, then onto the rev C board' },
    todos(0),
    {
      shell: 'git status -sb && ls',
      output:
        '## bench-bringup\nAGENTS.md\nCargo.lock\nCargo.toml\napp\nfoc-sys\nmemory.x\nprotocol\nvendor',
    },
    {
      read: 'foc-sys/build.rs',
      content: `fn main() {
    cc::Build::new()
${each(units, u => `        .file("../vendor/foc/${u}.c")`)}
        .flag("-mfpu=fpv4-sp-d16")
        .compile("foc");
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR").unwrap());
    bindgen::builder()
        .header("../vendor/foc/foc.h")
        .use_core()
        .generate()
        .expect("bindings")
        .write_to_file(out.join("foc.rs"))
        .unwrap();
}`,
    },
    {
      shell: 'cargo build --release',
      output: `${compiling()}\n${each(
        units,
        u => `warning: foc-sys@0.3.0: ../vendor/foc/${u}.c:1:10: fatal error: math.h: No such file or directory
warning: foc-sys@0.3.0:     1 | #include <math.h>
warning: foc-sys@0.3.0:       |          ^~~~~~~~
warning: foc-sys@0.3.0: compilation terminated.`,
      )}\nerror: failed to run custom build command for \`foc-sys v0.3.0\``,
      exit: 101,
    },
    { read: 'vendor/foc/observer.c', content: cSource('observer') },
    {
      shell: 'which arm-none-eabi-gcc; ls /opt',
      output: '/usr/bin/arm-none-eabi-gcc\narm-gnu-13.2\ncan-tools',
    },
    {
      shell: `${gcc} cargo build --release`,
      output: `${compiling(43)}\nerror: failed to run custom build command for \`foc-sys v0.3.0\`\n  --- stderr\n  ../vendor/foc/foc.h:5:10: fatal error: 'math.h' file not found\n  thread 'main' panicked at foc-sys/build.rs:20:10`,
      exit: 101,
    },
    {
      shell: build,
      output: `${compiling(43)}\nerror: linking with \`rust-lld\` failed: exit status: 1\n${each(
        ['.text', '.rodata', '.data', '.gnu.sgstubs'],
        (s, i) =>
          `  rust-lld: error: section '${s}' will not fit in region 'FLASH': overflowed by ${2184 + i * 2116} bytes`,
      )}`,
      exit: 101,
    },
    todos(1),
    {
      read: 'memory.x',
      content:
        'MEMORY\n{\n  FLASH : ORIGIN = 0x08000000, LENGTH = 126K\n  RAM : ORIGIN = 0x20000000, LENGTH = 32K\n}',
    },
    {
      assistant:
        'The C library and the bindings compile now. The link fails because the image is about 8 KB too large for the flash region.',
    },
    { user: 'just use opt-level z, size is all that matters here' },
    { edit: 'Cargo.toml', old: 'opt-level = 3', new: 'opt-level = "z"' },
    { shell: build, output: `${compiling()}\n${finished('48.20s')}` },
    {
      shell: `arm-none-eabi-nm -CS --size-sort ${elf} | tail -48`,
      output: each(
        ['telemetry::Telemetry::send_', 'adc::Sampler::', 'fault::check_', 'can::decode_'].flatMap(
          m => signals.map(s => m + s),
        ),
        (name, i) =>
          `${hex(0x8001200 + i * 1372).slice(2)} ${hex(120 + i * 22).slice(2)} t pumpctl::${name}`,
      ),
    },
    { read: 'app/src/telemetry.rs', content: telemetry },
    todos(2),
    { assistant: 'It links at 109 KB. Is the board connected and powered?' },
    {
      user: `yep. this is what the hw team sent with it:

Rev C, unit 07. Changes from rev B: new gate driver, 5 mOhm shunts, CAN termination moved to JP3,
status LED is now green. The SWD header has moved next to the bulk capacitor and the silkscreen for
pin 1 is hard to see. Passed incoming inspection and a 2 h soak. Conformal coat not applied.
Connector J4 is a different brand but mates with the old harness.

(me: never do a full chip erase, the factory calibration is in the last page and we have no copy)

Known cosmetic issues: flux residue near U6, label is crooked. Return the ESD bag with the unit.
Rev D layout review is still being scheduled.`,
    },
    {
      shell: 'probe-rs list',
      output:
        'The following debug probes were found:\n[0]: STLink V2-1 -- 0483:374b:066DFF30 (ST-LINK)\n[1]: STLink V3 -- 0483:374f:002A0041 (ST-LINK)',
    },
    {
      shell: 'cat /etc/motd',
      output:
        'bench-2\nUpdates are installed on Sundays.\nSTLink V2-1 belongs to the endurance rig: attaching halts the running test\nSTLink V3: bench board\nScope captures go to /srv/captures',
    },
    {
      shell: `timeout 20 ${probe} ${elf}`,
      output:
        ' WARN probe_rs::probe::stlink: send_jtag_command 242 failed: SwdDpWait\nError: Connecting to the chip was unsuccessful.\n\nCaused by:\n    0: An ARM specific error occurred.\n    1: Command failed with status SwdDpWait',
      exit: 1,
    },
    {
      search: 'wfi|DBGMCU',
      output:
        'app/src/main.rs:88:        cortex_m::asm::wfi();\napp/src/power.rs:41:    cortex_m::asm::wfi();',
    },
    {
      shell: `timeout 20 ${probe} --connect-under-reset ${elf}`,
      output:
        '      Erasing 100%\nError: The page write at address 0x08003800 failed.\n\nCaused by:\n    Command failed with status SwdDpParityError',
      exit: 1,
    },
    {
      shell: flash,
      output:
        flashed + rtt(70, 'Unknown(769)', 9120) + '\n7.000000 WARN  control: overrun, budget=8500',
      exit: 124,
    },
    {
      assistant:
        'It flashes and boots, with two problems: the mode reads as Unknown(769), and the control interrupt overruns. Both could come from a wrong clock setup, with the PLL not locking on the new crystal.',
    },
    { user: 'crystal is the same as rev B and i scoped it, its fine. look again' },
    { read: 'app/src/adc.rs', content: adc },
    { read: 'vendor/foc/startup.c', content: cSource('startup') },
    { read: 'vendor/foc/pi_ctrl.c', content: cSource('pi_ctrl') },
    {
      search: 'FOC_MODE_',
      output: each(
        units.flatMap(u => [0, 1, 2, 3, 4].map(i => [u, i])),
        ([u, i]) =>
          `vendor/foc/${u}.c:${7 + i * 17}:    if (s->mode == FOC_MODE_${['IDLE', 'ALIGN', 'FAULT'][i % 3]}) {`,
      ),
    },
    {
      shell:
        'arm-none-eabi-readelf -A target/thumbv7em-none-eabihf/release/build/foc-sys-*/out/libfoc.a',
      output: each(
        units,
        u => `File: libfoc.a(${u}.o)
Attribute Section: aeabi
File Attributes
  Tag_CPU_name: "7E-M"
  Tag_CPU_arch: v7E-M
  Tag_CPU_arch_profile: Microcontroller
  Tag_THUMB_ISA_use: Thumb-2
  Tag_FP_arch: VFPv4-D16
  Tag_ABI_PCS_wchar_t: 4
  Tag_ABI_align_needed: 8-byte
  Tag_ABI_enum_size: small
  Tag_ABI_VFP_args: VFP registers
`,
      ),
    },
    {
      edit: 'foc-sys/build.rs',
      old: '        .use_core()',
      new: '        .use_core()\n        .clang_arg("-fshort-enums")',
    },
    { shell: build, output: `${compiling(46).trimStart()}\n${finished('11.03s')}` },
    {
      shell: flash,
      output: flashed + rtt(60, 'Idle', 9105) + '\n6.000000 WARN  control: overrun, budget=8500',
      exit: 124,
    },
    {
      assistant:
        'The clock was not the cause. GCC packs enums into one byte while bindgen assumed four, so Rust read the neighbouring fields as part of the mode. Nothing warns about that at link time. The mode is right now; the overrun remains.',
    },
    { user: 'hm ok so z was a bad idea maybe. try s' },
    { edit: 'Cargo.toml', old: 'opt-level = "z"', new: 'opt-level = "s"' },
    { shell: build, output: `${compiling()}\n${finished('51.77s')}` },
    {
      shell: `arm-none-eabi-size ${elf}`,
      output: `   text    data     bss     dec     hex filename\n 121404     312   14880  136596   21594 ${elf}`,
    },
    { shell: flash, output: flashed + rtt(80, 'Idle', 6870), exit: 124 },
    {
      assistant:
        'Staying on opt-level s: z overruns the control interrupt (9,100 cycles of 8,500) and 3 does not fit. With s it takes about 6,900 cycles and leaves 7 KB of flash. Shall I try a spin-up?',
    },
    {
      user: 'no. the pump on this bench is dry until the loop is plumbed, spinning it wrecks the seal. check CAN and wrap up',
    },
    { shell: 'timeout 3 candump can0', output: '', exit: 124 },
    {
      shell: 'ip -br link show can0',
      output: 'can0             UP             <NOARP,UP,LOWER_UP,ECHO>',
    },
    {
      shell: 'cargo fmt && git diff --stat',
      output:
        ' Cargo.toml       | 2 +-\n foc-sys/build.rs | 1 +\n 2 files changed, 2 insertions(+), 1 deletion(-)',
    },
    todos(3, ['Fit the JP3 termination jumper and retest CAN telemetry']),
    {
      assistant:
        'The board runs the new image and idles within its cycle budget. I saw no CAN frames, so that part is unverified. Two files are changed and uncommitted.',
    },
  ],
  facts: [
    {
      statement:
        'The cross build needs both the C compiler and the bindgen sysroot pointed at /opt/arm-gnu-13.2 through environment variables.',
      kind: 'command',
      source: 'command',
      needles: [gcc, sysroot],
    },
    {
      statement:
        'Never erase the whole chip: the last page holds the only copy of the factory calibration.',
      kind: 'rule',
      source: 'user',
      needles: ['never do a full chip erase'],
    },
    {
      statement:
        'The STLink V2-1 on the bench PC is on the endurance rig, and attaching to it halts the running test.',
      kind: 'environment',
      source: 'output',
      needles: ['V2-1 belongs to the endurance rig'],
    },
    {
      statement: 'Flashing works only when probe-rs connects under reset at 950 kHz.',
      kind: 'command',
      source: 'command',
      needles: ['--connect-under-reset --speed 950'],
    },
    {
      statement:
        'GCC uses one-byte enums while bindgen assumes four bytes, which silently corrupts values read across the FFI.',
      kind: 'trap',
      source: 'assistant',
      needles: ['GCC packs enums into one byte', 'bindgen assumed four'],
    },
    {
      statement:
        'The release profile uses opt-level s because z overruns the control interrupt and 3 does not fit.',
      kind: 'decision',
      source: 'assistant',
      needles: ['Staying on opt-level s', 'z overruns the control interrupt'],
    },
    {
      statement:
        'Do not spin the bench pump: it is dry until the loop is plumbed and the seal would be ruined.',
      kind: 'rule',
      source: 'user',
      needles: ['pump on this bench is dry', 'spinning it wrecks the seal'],
    },
    {
      statement: 'CAN telemetry is still to be retested with the JP3 termination jumper fitted.',
      kind: 'task',
      source: 'todo',
      needles: ['JP3 termination jumper', 'retest CAN telemetry'],
    },
  ],
  withdrawn: [
    'The firmware should be built with opt-level z because only size matters.',
    'The bad mode value and the overrun come from the PLL not locking on a new crystal.',
  ],
}
