package faillog

var jvmRules = []rule{
	{weight: success, start: `^(?:\[INFO\] )?BUILD SUCCESS|^\[success\] Total time`},
	{weight: noise, start: `^\[ERROR\](?: (?:-> \[Help \d\]|\[Help \d\] .*|To see the full stack trace.*|Re-run Maven.*|For more information about the errors.*|After correcting the problems.*|Please refer to .*| +mvn .* -rf .*))?$|^\[(?:INFO|info)\](?: -+)?$`},
	{weight: noise, start: `^\* (?:Try:|Get more help at)|^(?:> )?(?:Run with --(?:stacktrace|info|scan)|Get more help at)|^Deprecated Gradle features|^\d+ actionable tasks?`},
	{weight: echo, start: `^(?:\[INFO\] )?BUILD FAIL(?:URE|ED)|^FAILURE: Build (?:failed|completed with)|^(?:> Task )?:\S+ FAILED$|^\[error\] Total time|^\[ERROR\] COMPILATION ERROR`},
	{weight: echo, category: TestFailure, start: `^(?:\[\w+\] )?Tests run: .*(?:Failures|Errors): [1-9]|^\d+ tests? completed, \d+ failed|^\[ERROR\] (?:Failures|Errors): *$`},
	// JUnit under Maven and Gradle; ScalaTest, specs2 and clojure.test
	{weight: report, category: TestFailure, title: true, start: `^(?:\[ERROR\] )?(?:([\w$]+)(?:\[.*\])?\([\w.$]+\)|([\w.$]+)\S*(?: --)?) +Time elapsed: .*<<< (?:FAILURE|ERROR)!`, until: `^(?:$|\[(?:INFO|ERROR|WARNING)\])`},
	{weight: report, category: TestFailure, start: `^\[ERROR\] {2,}([A-Z][\w$]*(?:>[\w$]+)?\.[\w$]+)(?::\d+|->| »)`},
	{weight: report, category: TestFailure, title: true, start: `^(?:Failed tests|Tests in error): *`, extent: paragraph},
	{weight: report, category: TestFailure, title: true, start: `^([\w.$]+ > .+?) FAILED\b`, extent: indented},
	{weight: report, category: TestFailure, title: true, start: `^(?:\[info\] +)?- (.+) \*\*\* FAILED \*\*\*|^(?:\[info\] +)?(\S+) \*\*\* ABORTED \*\*\*`, until: `^(?:\[info\] (?:\S| *- )|[^\[])`},
	{weight: report, category: TestFailure, start: `^\[error\] (?:Test (\S+) failed:| *[x!] (.+))`, until: `^(?:[^\[]|\[info\])`},
	{weight: report, category: TestFailure, title: true, start: `^(?:FAIL|ERROR) in \(([^)]*)\) \(`, extent: paragraph},
	// javac, kotlinc, scalac
	{weight: report, category: Lint, list: true, start: `^(?:\[ant:checkstyle\] )?\[ERROR\] \S+\.java:\[?\d+.*(?: \[[A-Z]\w+\]$|\] \(\w+\) \w+: )|^\S+\.kts?:\d+:\d+: .*[(\[][\w:-]+[)\]]$`},
	{weight: report, category: Compilation, list: true, start: `^\[ERROR\] \S+\.(?:java|kt|scala|groovy): ?[\[(]?\d+|^\S+\.java:\d+: error: |^e: \S+\.kts?:`},
	{weight: report, category: Compilation, list: true, start: `^\[error\] (?:-- .*)?\S+\.(?:scala|java|sbt):\d+`, until: `^(?:[^\[]|\[(?:info|warn)\])|errors? found`},
	// Maven, Gradle and sbt themselves
	{weight: report, category: Dependency, start: `^\[ERROR\] .*(?:Could not (?:resolve dependencies|find artifact|transfer artifact)|Non-resolvable (?:parent|import) POM|could not be resolved)|ResolveException: `},
	{weight: trace, start: `^\* What went wrong:`, until: `^\* (?:Try|Exception is):`, title: true},
	{weight: trace, start: `^\[ERROR\] Failed to execute goal `, until: `^(?:[^\[]|$)|^\[ERROR\] (?:To see|-> \[Help)`},
	{weight: trace, category: Runtime, start: `^(?:Exception in thread "[^"]*" |Caused by: )?(?:[a-z]\w*\.)+[A-Z][\w$]*(?:Exception|Error)(?::|$)`},
}
