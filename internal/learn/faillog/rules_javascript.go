package faillog

var javascriptRules = []rule{
	// Jest, Vitest, Mocha, Jasmine, Karma, AVA, Playwright, QUnit and node:test
	{weight: noise, start: `^● (?:Console|Deprecation Warning|Validation Warning)|^✖ failing tests:`},
	{weight: echo, category: TestFailure, start: `^(?:Tests?|Test Suites|Test Files):? +[1-9]\d* failed|^[1-9]\d* failing$|^[#ℹ] fail [1-9]|^Executed \d+ of \d+ \([1-9]\d* FAILED\)`},
	{weight: success, start: `^Tests:? +(?:\d+ \w+, )*\d+ passed|^[#ℹ] fail 0$|^\d+ pass(?:ing|ed) \(|^TOTAL: \d+ SUCCESS`},
	{weight: report, category: TestFailure, title: true, start: `^FAIL +(?:\|\S+\| )?\S+ (?:> (.+)|\[ \S+ \])$`, until: `^⎯{3}`},
	{weight: echo, category: TestFailure, start: `^FAIL +(?:\S+ +)?\S+\.(?:[cm]?[jt]sx?|vue)\b`},
	{weight: report, category: TestFailure, title: true, start: `^● (?:Test suite failed to run$|(.+))`, extent: indented, heading: `^FAIL `},
	{weight: report, category: TestFailure, title: true, start: `^(?:Chrome|HeadlessChrome|Firefox|PhantomJS|Safari|Edge|IE|Electron)\b[^(]*\([^)]*\) (.+) FAILED$`, extent: indented},
	{weight: report, category: TestFailure, title: true, start: `^(?:Test|Module) [Ff]ailed: (.+)`, extent: indented},
	{weight: report, category: TestFailure, title: true, start: `^(?:✖|✕|×|✗|✘) (.+?) \(?[\d.]+ ?m?s\)?$|^✘ \[fail\]: (.+)`, extent: indented},
	// compilers and bundlers
	{weight: report, category: Compilation, list: true, start: `\berror TS\d+: |\bTS\d{4,5}: `},
	{weight: report, category: Dependency, start: `^Module not found: `, heading: `^(?:ERROR in |\./)`},
	{weight: report, category: Compilation, list: true, title: true, start: `^ERROR in \S|^Error -{10,} \S+:\d+`, extent: paragraph},
	{weight: report, category: Compilation, list: true, start: `^(?:✘|X) \[ERROR\] |^\[!\] (?:\(plugin \S+\) )?\w*Error`, extent: indented},
	{weight: report, category: Compilation, start: `^Type error: `, heading: `^\./\S+:\d+`},
	{weight: trace, category: Compilation, title: true, start: `^error during build:|^Failed to compile\.`},
	// linters
	{weight: noise, start: `^✖ \d+ problems? \(0 errors`},
	{weight: echo, category: Lint, start: `^✖ \d+ problems? |^ESLint found too many warnings|^\[warn\] Code style issues`},
	{weight: mention, category: Lint, list: true, start: `^\d+:\d+ +warning +\S`, heading: `^\S+\.\w+$`, extent: alone},
	{weight: report, category: Lint, list: true, start: `^\d+:\d+ +(?:error|✖|×) +\S`, heading: `^\S+\.\w+$`, extent: alone},
	{weight: report, category: Lint, list: true, start: `^\S+: line \d+, col \d+, |^ERROR: (?:\([\w-]+\) )?\S+\.tsx?(?::\d+:\d+|\[\d+, \d+\])|^\S+\.(?:[cm]?[jt]sx?|vue|coffee):\d+(?::\d+)?:? .*[(\[][\w@/-]+[)\]]$`},
	{weight: report, category: Lint, list: true, start: `^\[warn\] \S+\.\w+$`, extent: alone},
	{weight: report, category: Lint, list: true, start: `^\S+ (?:lint/\S+|format|organizeImports) .*━━━`, until: `^Checked \d+ files`, title: true}, // Biome
	// package managers
	{weight: noise, start: `^npm (?:WARN|warn|notice) |^info Visit https://yarnpkg|^npm (?:ERR!|error)(?: +\S+\.log| A complete log.*| This is probably not a problem.*| Please include the following.*| (?:Linux|Darwin|argv|node|npm) .*)?$`},
	{weight: echo, start: `^npm (?:ERR!|error) (?:code (?:ELIFECYCLE|\d+)|errno \d|Exit status|Failed at the|Test failed|Lifecycle script|command (?:failed|sh -c)|\S+@\S+ [\w:-]+: )|^error Command failed with|^ELIFECYCLE |^ERROR: ".*" exited with`},
	{weight: report, category: Dependency, title: true, until: `^(?:[^n]|$)|A complete log|Fix the upstream|Clean install a project`,
		start: `^npm (?:ERR!|error) code (?:ERESOLVE|ETARGET|E40\d|E50\d|EUSAGE|EINTEGRITY|ENOTFOUND|ECONN\w+|ETIMEDOUT|EAI_AGAIN|EBADENGINE|EBADPLATFORM|ENOVERSIONS)`},
	{weight: report, category: Dependency, start: `ERR_PNPM_(?:OUTDATED|NO_MATCHING|FETCH|PEER|LOCKFILE|NO_LOCKFILE)|^error (?:Your lockfile needs|Couldn't find (?:any versions|package)|An unexpected error occurred|\S+ The engine )|YN0028: The lockfile`},
	{weight: hint, start: `^npm (?:ERR!|error) |^gyp ERR! `, extent: alone},
	// Node.js
	{weight: trace, category: Runtime, start: `^(?:Uncaught |\(node:\d+\) UnhandledPromiseRejectionWarning: )?(?:[A-Z]\w+)?Error(?: \[\w+\])?: `},
}
