package faillog

// noiseRules come first: lines that hold alarming words and mean nothing by them.
var noiseRules = []rule{
	{weight: noise, start: `^(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|SKIP): |ok \d+ |PASS(?:ED)?:? |✓ |✔ |√ |\[ +(?:RUN|OK) +\] )|(?:\.\.\. ?ok| PASSED(?: +\[ *\d+%\])?)$`},
	{weight: noise, start: `^(?:travis_(?:time|fold):|Check the details on how to adjust your build|The command ".*" failed(?:\. Retrying| \d times))`},
}

// generalRules come last: the shapes that failures have in any tool.
var generalRules = []rule{
	// The numbered failures of RSpec, Mocha, Jasmine, ExUnit, Hspec, NUnit and Playwright; see dropStrayNumbers.
	{weight: report, category: TestFailure, start: numberedFailure, extent: indented, title: true},

	{weight: report, category: Runtime, start: `^FATAL ERROR: .*(?:heap|Allocation failed)|\bOutOfMemoryError\b|No space left on device`, extent: alone},
	{weight: trace, category: Runtime, start: `\b(?:Segmentation fault|Bus error|Illegal instruction|core dumped|SIGSEGV|SIGABRT|OOMKilled)\b|^(?:\S+: line \d+: +\d+ )?Killed\b`},
	{weight: trace, category: Runtime, start: `^(?:No output has been received in the last|The job exceeded the maximum|The log length has exceeded)|has exceeded the maximum execution time|^Timeout \(\d+ minutes\) reached`},
	{weight: trace, category: Dependency, start: `: command not found$|^\S*sh: (?:\d+: )?\S+: not found$|is not recognized as (?:an internal|the name of)|error while loading shared libraries`, extent: alone},

	{weight: echo, start: `^(?:exit status|Exit code:?|Command exited with (?:code|non-zero status)|Error: Process completed with exit code) [1-9]`},
	{weight: hint, list: true, start: `^\S+\.\w+(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)):? *(?i:(?:fatal |syntax |parse )?error)\b`, category: Compilation},
	{weight: hint, start: `^(?:[\w./-]+: |[^\w\s]{1,3} )?(?:\[ ?)?(?i:error|fatal(?: error)?|panic|abort(?:ed|ing)?)(?:\[\w+\])?(?::|!| ?\])|^(?:ERROR|FATAL|Error|Fatal|error) `},
	{weight: hint, start: `^(?:\[ ?)?(?:FAIL|FAILED|FAILURE)\b|^(?:✗|✖|✘|×|❌|⨯) |^(?:\w+(?:\.|::))*[A-Z]\w*(?:Error|Exception): |^curl: \(\d+\) |^E: `},
	{weight: hint, start: `^[\[\d][\d :.,/TZ\]-]{7,}(?:\[[^\]]*\] )?\[?(?:ERROR|FATAL|SEVERE)\b|^Warning: .* Use --force to continue|' errored after `},
	{weight: hint, start: `: (?:No such file or directory|Permission denied|Connection refused|unbound variable)|(?i:\bassertion failed)|: syntax error`},
	{weight: noise, start: `(?i)^\W*(?:warn|warning|deprecat\w+|note|debug)\b|: warning\b|\b(?:0|no) (?:errors?|failures?|failed)\b`},
	{weight: mention, list: true, start: `^[\w./\\-]+\.[A-Za-z]\w*:\d+:(?:\d+:)? ?[^\si]`},
	{weight: mention, start: `(?i)(?:^|[^\w./-])(?:errors?|fail(?:s|ed|ures?|ing)?|fatal|exception|cannot|can't|could not|couldn't|unable to|not (?:found|defined|installed|supported)|undefined|unknown|unrecognized|timed out|denied|invalid|unexpected|missing|exceeded|mismatch|broken|issues|violations?|terminated|crash(?:ed)?)(?:$|[^\w./-]|\.(?: |$))`},
}

const numberedFailure = `^\d{1,3}\) (\S.*?):?$`
