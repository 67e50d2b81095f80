package faillog

var rustRules = []rule{
	{weight: success, start: `^test result: ok\. |^Summary \[.*\] \d+ tests? run: \d+ passed(?: \(.*\))?, \d+ skipped`},
	{weight: echo, category: TestFailure, start: `^test result: FAILED\. |^error: test (?:run )?failed`},
	{weight: echo, category: Compilation, start: `^error: (?:aborting due to|[Cc]ould not compile|build failed)`},
	{weight: report, category: TestFailure, start: `^---- (.+) stdout ----$`, until: `^(?:failures:|stack backtrace:|note: [Rr]un with)`, title: true},
	{weight: report, category: TestFailure, start: `^test (.+) \.\.\. FAILED$|^FAIL \[ *[\d.]+s\] (?:\(.*\) )?\S+ (\S+)`, extent: alone},
	{weight: trace, category: Runtime, start: `^thread '.*' (?:\(\d+\) )?(?:panicked at|has overflowed its stack)`, until: `^(?:$|stack backtrace:|note: [Rr]un with)`},
	{weight: report, category: Dependency, extent: paragraph, start: `^error: (?:failed to (?:select a version|download|get \x60|load source|parse (?:manifest|lock file))|no matching package|the lock file .* needs to be updated|package \x60.*\x60 cannot be built|rustc \S+ is not supported)`},
	{weight: report, category: Compilation, list: true, start: `^error\[E\d{4}\]: `, extent: paragraph},
	{weight: report, category: Compilation, start: `^error: linking with `, extent: paragraph, title: true},
	{weight: report, category: Lint, list: true, start: `^Diff in \S+\.rs(?: at line |:)\d+`, until: `^(?:error|Warning)`},
}
