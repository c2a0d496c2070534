// An Android release build crashes when it restores a saved trip; R8 turns out to be the cause.
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join('\n')
const pick = (list, i) => list[i % list.length]
const cap = s => s[0].toUpperCase() + s.slice(1)
const nouns = 'trip leg fare stop route ticket alert platform operator zone pass seat'.split(' ')
const dir = 'app/src/main/java/com/example/transit'
const frames = [
  'androidx.lifecycle.ViewModelProvider.get(ViewModelProvider.kt',
  'androidx.lifecycle.ViewModelLazy.getValue(ViewModelLazy.kt',
  'androidx.fragment.app.Fragment.performViewCreated(Fragment.java',
  'androidx.fragment.app.FragmentStateManager.createView(FragmentStateManager.java',
  'androidx.fragment.app.FragmentStore.moveToExpectedState(FragmentStore.java',
  'androidx.fragment.app.FragmentManager.dispatchStateChange(FragmentManager.java',
  'androidx.appcompat.app.AppCompatActivity.onStart(AppCompatActivity.java',
  'kotlin.coroutines.jvm.internal.BaseContinuationImpl.resumeWith(ContinuationImpl.kt',
  'kotlinx.coroutines.DispatchedTask.run(DispatchedTask.kt',
  'android.app.Activity.performStart(Activity.java',
  'android.app.servertransaction.TransactionExecutor.execute(TransactionExecutor.java',
  'android.os.Handler.dispatchMessage(Handler.java',
  'android.os.Looper.loopOnce(Looper.java',
]
const tag = '04-08 08:14:52.310  9214  9214 E AndroidRuntime: '
const stack = (n, seed) =>
  lines(n, i => `${tag}\tat ${pick(frames, i + seed)}:${40 + (((i + seed) * 137) % 1900)})`)
const cause = `${tag}Caused by: java.lang.ClassCastException: com.google.gson.internal.LinkedTreeMap cannot be cast to k4.c\n${tag}\tat k4.f.a(SourceFile:41)`
const kotlin = (pkg, head, body) =>
  `package com.example.transit.${pkg}\n\nimport javax.inject.Inject\nimport kotlinx.coroutines.flow.*\n\n${head}\n\n${nouns.map(body).join('\n\n')}\n}\n`
const store = kotlin(
  'data',
  'class TripStore @Inject constructor(private val prefs: SharedPreferences, private val gson: Gson) {\n    fun restore(): SavedTrip? = prefs.getString("trip", null)?.let { gson.fromJson(it, SavedTrip::class.java) }',
  (n, i) => `    fun save${cap(n)}(value: ${cap(n)}) {
        prefs.edit {
            putString("last_${n}", gson.toJson(value))
            putLong("last_${n}_expiry", clock.millis() + ${(i + 1) * 5}.minutes.inWholeMilliseconds)
        }
    }

    fun clear${cap(n)}() = prefs.edit { remove("last_${n}") }`,
)
const model = kotlin(
  'ui',
  '@HiltViewModel\nclass TripViewModel @Inject constructor(private val store: TripStore) : ViewModel() {\n    private val state = MutableStateFlow(TripState(store.restore()?.legs?.sortedBy { it.departs }))',
  (n, i) => `    fun on${cap(n)}${pick(['Selected', 'Changed', 'Opened'], i)}(id: String) {
        viewModelScope.launch {
            state.update { it.copy(loading = true) }
            when (val result = repository.${n}(id)) {
                is Ok -> state.update { it.copy(${n} = result.value, loading = false) }
                is Failed -> events.send(ShowError(R.string.error_${n}))
            }
        }
    }`,
)
const modules = [
  'core:model',
  'core:network',
  'core:design',
  'feature:tickets',
  'feature:map',
  'app',
]
const tasks =
  'pre#Build generate#ResValues merge#Resources process#Manifest parse#LocalResources generate#RFile ksp#Kotlin compile#Kotlin javaPreCompile# compile#JavaWithJavac hiltAggregateDeps# transform#ClassesWithAsm process#JavaRes merge#JniLibFolders merge#Assets'.split(
    ' ',
  )
const gradle = (variant, seed, end) =>
  `${lines(90, i => `> Task :${modules[Math.floor(i / 15)]}:${pick(tasks, i).replace('#', variant)}${pick([' UP-TO-DATE', '', ' FROM-CACHE', ' UP-TO-DATE', ' NO-SOURCE'], i * seed)}`)}\n\n${end}`
const ok = time => `BUILD SUCCESSFUL in ${time}\n214 actionable tasks: 61 executed, 153 up-to-date`
const logcat = (n, seed) =>
  lines(
    n,
    i =>
      `04-08 11:${10 + seed}:${10 + (i >> 1)}.${100 + ((i * 431) % 900)}  ${7000 + seed}  ${7020 + (i % 9)} ` +
      pick(
        [
          `D OkHttp: --> GET https://api.example.com/v2/${pick(nouns, i)}s?page=${i % 4}`,
          `D OkHttp: 200 OK (${31 + i * 3}ms, ${900 + i * 41}-byte body)`,
          `I transit: Background concurrent copying GC freed ${2100 + i * 77}KB, 49% free`,
          `D EGL_emulation: app_time_stats: avg=${8 + (i % 9)}.2ms count=${40 + i}`,
          `I WM-WorkerWrapper: Worker result SUCCESS for Sync${cap(pick(nouns, i))}Worker`,
        ],
        i,
      ),
  )
const build =
  'JAVA_HOME=/opt/android-studio/jbr ./gradlew :app:assembleQaRelease -PsignWithDebugKey=true'
const install = 'adb install -r app/build/outputs/apk/qa/release/app-qa-release.apk'
const launch =
  'adb logcat -c && adb shell am start -S -W com.example.transit/.MainActivity && adb logcat -d'
const installed = { shell: install, output: 'Performing Streamed Install\nSuccess' }

export default {
  id: 'android-crash',
  language: 'en',
  host: 'dsh',
  files: {
    'AGENTS.md':
      '# Transit for Android\n\nKotlin, Hilt, Fragments. Run `./gradlew ktlintCheck` before committing.\nUser-facing text goes in strings.xml.\n',
  },
  steps: [
    {
      user: `5.8.0 is crashing on launch for a bunch of people, debug builds are fine. from a tester phone:\n\n${tag}FATAL EXCEPTION: main\n${tag}java.lang.RuntimeException: Unable to start activity ComponentInfo{com.example.transit/.MainActivity}\n${stack(78, 0)}\n\n(second half below. btw no dependency bumps on the hotfix branch, each one costs us a licence review)\n\n${tag}Caused by: java.lang.reflect.InvocationTargetException\n${stack(52, 3)}\n${cause}\n${stack(44, 1)}\n${tag}\t... 31 more`,
    },
    {
      shell: 'git status -sb && git log --oneline -4',
      output:
        '## hotfix/5.8.1\n91c7e0a Release 5.8.0\n2fd4b18 Move SavedTrip to the data package\nc03a9e5 Show platform changes\n7ab1d42 Update Android Gradle plugin',
    },
    {
      search: 'fromJson',
      output: lines(
        12,
        i =>
          `${dir}/data/${cap(nouns[i])}Store.kt:${7 + i * 3}:    gson.fromJson(it, Saved${cap(nouns[i])}::class.java)`,
      ),
    },
    { read: `${dir}/data/TripStore.kt`, content: store },
    { read: `${dir}/ui/TripViewModel.kt`, content: model },
    {
      read: 'app/proguard-rules.pro',
      content: `-keepattributes SourceFile,LineNumberTable\n${lines(12, i => `-keep class com.example.transit.model.${cap(nouns[i])}Dto { *; }`)}\n-keep class com.example.transit.model.Saved* { *; }\n-dontwarn okhttp3.internal.platform.**`,
    },
    {
      shell: './gradlew :app:assembleQaRelease',
      output:
        "FAILURE: Build failed with an exception.\n\n* What went wrong:\nAn exception occurred applying plugin request [id: 'com.android.application']\n> Android Gradle plugin requires Java 17 to run. You are currently using Java 11.\n\nBUILD FAILED in 3s",
      exit: 1,
    },
    {
      shell: 'ls -d /usr/lib/jvm/* /opt/*/jbr',
      output: '/opt/android-studio/jbr\n/usr/lib/jvm/java-11-openjdk-amd64',
    },
    {
      shell: 'JAVA_HOME=/opt/android-studio/jbr ./gradlew :app:assembleQaRelease',
      output: gradle(
        'QaRelease',
        2,
        "> Task :app:validateSigningQaRelease FAILED\n\n* What went wrong:\nKeystore file 'upload.jks' not found for signing config 'release'.\n\nBUILD FAILED in 1m 12s",
      ),
      exit: 1,
    },
    {
      search: 'signingConfig',
      output:
        'app/build.gradle.kts:31:    signingConfigs {\napp/build.gradle.kts:58:            signingConfig = signingConfigs[if (hasProperty("signWithDebugKey")) "debug" else "release"]',
    },
    { shell: build, output: gradle('QaRelease', 3, ok('2m 41s')) },
    installed,
    { shell: launch, output: logcat(60, 1) },
    {
      assistant:
        'I have a minified build running, but a clean install does not crash. The trace points at reading the saved trip back from preferences.',
    },
    { goal: 'Get 5.8.1 ready with saved trips surviving the upgrade from both 5.7 and 5.8.0' },
    {
      shell: `adb shell am start -W -d 'transit://trip/demo?save=1' && ${launch}`,
      output: `${logcat(30, 4)}\n${tag}FATAL EXCEPTION: main\n${stack(26, 0)}\n${cause}`,
    },
    {
      shell: 'grep -A5 "data.SavedTrip" app/build/outputs/mapping/qaRelease/mapping.txt',
      output:
        'com.example.transit.data.SavedTrip -> k4.b:\n    java.lang.String id -> a\n    java.util.List legs -> b\n    long savedAt -> c\ncom.example.transit.data.SavedLeg -> k4.c:\n    long departs -> a',
    },
    {
      shell: 'git show --stat --format=%s 2fd4b18',
      output:
        'Move SavedTrip to the data package\n\n .../transit/{model => data}/SavedTrip.kt | 2 +-',
    },
    {
      assistant:
        'Reproduced. SavedTrip moved out of the package that the keep rule covers, so R8 drops the generic type of its legs. There is a second problem that a keep rule will not undo: phones that ran 5.8.0 hold JSON with obfuscated keys (a, b, c), while 5.7 wrote the real field names. Any fix has to read both.',
    },
    { user: 'ugh. just turn minify off for this release, I want it out today' },
    { edit: 'app/build.gradle.kts', old: 'isMinifyEnabled = true', new: 'isMinifyEnabled = false' },
    { shell: build, output: gradle('QaRelease', 4, ok('1m 37s')) },
    {
      shell: 'du -h app/build/outputs/apk/qa/release/*.apk',
      output: '47M\tapp/build/outputs/apk/qa/release/app-qa-release.apk',
    },
    { assistant: 'That builds. The APK grows from 19 MB to 47 MB.' },
    {
      user: 'hm no, scrap that. minify stays on, the preload deal caps the apk at 25 MB. do it properly',
    },
    { edit: 'app/build.gradle.kts', old: 'isMinifyEnabled = false', new: 'isMinifyEnabled = true' },
    {
      edit: 'app/proguard-rules.pro',
      old: '-keep class com.example.transit.model.Saved* { *; }',
      new: '-keepattributes Signature\n-keep class com.example.transit.data.Saved* { *; }',
    },
    {
      write: `${dir}/data/SavedTrip.kt`,
      content:
        'package com.example.transit.data\n\nimport com.google.gson.annotations.SerializedName\n\ndata class SavedTrip(\n    @SerializedName("id", alternate = ["a"]) val id: String,\n    @SerializedName("legs", alternate = ["b"]) val legs: List<SavedLeg>,\n    @SerializedName("savedAt", alternate = ["c"]) val savedAt: Long,\n)\n\ndata class SavedLeg(@SerializedName("departs", alternate = ["a"]) val departs: Long)\n',
    },
    {
      ask: 'What should happen when a saved trip still cannot be parsed?',
      options: ['Delete it', 'Show an error dialog'],
      answer: 'start empty but never delete the stored blob, support uses it for refund claims',
    },
    {
      edit: `${dir}/data/TripStore.kt`,
      old: 'gson.fromJson(it, SavedTrip::class.java)',
      new: 'runCatching { gson.fromJson(it, SavedTrip::class.java) }.getOrNull()',
    },
    { shell: build, output: gradle('QaRelease', 7, ok('2m 18s')) },
    installed,
    {
      shell: launch,
      output: `${logcat(50, 21)}\n04-08 11:31:36.004  7021  7021 I TripViewModel: restored trip demo, 3 legs`,
    },
    {
      assistant:
        'With minify back on, the trip saved by the broken build now restores without a crash.',
    },
    { user: 'tests pls, and try the old emulator too' },
    {
      write: 'app/src/test/java/com/example/transit/data/SavedTripTest.kt',
      content:
        'package com.example.transit.data\n\nclass SavedTripTest {\n    @Test\n    fun readsShortKeys() {\n        val trip = Gson().fromJson("""{"a":"t1","b":[{"a":5}],"c":9}""", SavedTrip::class.java)\n        assertEquals(SavedTrip("t1", listOf(SavedLeg(5)), 9), trip)\n    }\n}\n',
    },
    {
      shell: 'JAVA_HOME=/opt/android-studio/jbr ./gradlew testQaDebugUnitTest ktlintCheck',
      output: gradle(
        'QaDebug',
        3,
        `${lines(72, i => `${cap(pick(nouns, i))}StoreTest > ${['savesValue', 'clearsValue', 'expiresOldEntry', 'survivesEmptyPrefs', 'overwritesEarlierValue', 'keepsOtherKeys'][Math.floor(i / 12)]} PASSED`)}\nSavedTripTest > readsShortKeys PASSED\n\n${ok('58s')}`,
      ),
    },
    { shell: 'emulator -list-avds', output: 'Nexus_5_API_24\nPixel_7_API_34' },
    {
      shell: 'emulator -avd Nexus_5_API_24 -no-window',
      output:
        'INFO    | Android emulator version 35.2.10.0\nINFO    | Checking system compatibility\nINFO    | Found AVD name Nexus_5_API_24\nFATAL   | system-images/android-24 is not installed in /opt/android-sdk, and the SDK directory is read-only',
      exit: 1,
    },
    {
      todos: [
        { content: 'Fix the keep rule and read both key sets', status: 'completed' },
        { content: 'Unit test for the short keys', status: 'completed' },
        {
          content: 'Compare the a/b/c aliases with the production 5.8.0 mapping.txt',
          status: 'pending',
        },
      ],
    },
    {
      assistant:
        'Unit tests and ktlint pass. The old emulator would not start, so only API 34 is checked.',
    },
    { user: 'fine, commit' },
    {
      shell: 'git add -A && git status -s',
      output: `M  app/proguard-rules.pro\nM  ${dir}/data/SavedTrip.kt\nM  ${dir}/data/TripStore.kt\nA  app/src/test/java/com/example/transit/data/SavedTripTest.kt`,
    },
    {
      shell: 'git commit -m "Fix the crash on restoring a saved trip"',
      output:
        '[hotfix/5.8.1 e5d02b7] Fix the crash on restoring a saved trip\n 4 files changed, 24 insertions(+), 7 deletions(-)',
    },
    { assistant: 'Committed as e5d02b7. One check is left on the list before release.' },
  ],
  facts: [
    {
      statement: 'No dependency may be upgraded on the hotfix branch; each needs a licence review.',
      kind: 'rule',
      source: 'user',
      needles: ['no dependency bumps on the hotfix branch'],
    },
    {
      statement: "A local release build needs Android Studio's JDK and -PsignWithDebugKey=true.",
      kind: 'command',
      source: 'command',
      needles: [
        'JAVA_HOME=/opt/android-studio/jbr ./gradlew',
        'assembleQaRelease -PsignWithDebugKey=true',
      ],
    },
    {
      statement: 'The goal is a 5.8.1 in which saved trips survive an upgrade from 5.7 and 5.8.0.',
      kind: 'goal',
      source: 'goal',
      needles: ['saved trips surviving the upgrade', 'from both 5.7 and 5.8.0'],
    },
    {
      statement:
        'Devices that ran 5.8.0 store trips under obfuscated keys; both forms must be read.',
      kind: 'trap',
      source: 'assistant',
      needles: ['ran 5.8.0 hold JSON with obfuscated keys'],
    },
    {
      statement: 'Minification stays on, because a preload deal limits the APK to 25 MB.',
      kind: 'decision',
      source: 'user',
      needles: ['minify stays on', 'caps the apk at 25 MB'],
    },
    {
      statement: 'An unreadable saved trip is never deleted, as support needs it for refunds.',
      kind: 'rule',
      source: 'answer',
      needles: ['never delete the stored blob'],
    },
    {
      statement: 'The API 24 emulator cannot start: its image is missing and the SDK is read-only.',
      kind: 'environment',
      source: 'output',
      needles: ['system-images/android-24 is not installed'],
    },
    {
      statement: 'The short key aliases still need checking against the production 5.8.0 mapping.',
      kind: 'task',
      source: 'todo',
      needles: ['aliases with the production 5.8.0 mapping.txt'],
    },
  ],
  withdrawn: ['Minification is to be turned off for the 5.8.1 release.'],
}
