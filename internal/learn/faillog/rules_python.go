package faillog

var pythonRules = []rule{
	// pytest
	{weight: echo, category: TestFailure, start: `^=* ?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b.* in [\d.]+ ?s|^=+ (?:FAILURES|ERRORS) =+$|^!+ Interrupted: `},
	{weight: success, start: `^=* ?\d+ passed\b.* in [\d.]+ ?s|^OK(?: \((?:skipped|SKIP|expected failures)=.*\))?$|^Successfully installed |^All checks passed!|^Success: no issues found`},
	{weight: report, category: TestFailure, title: true, until: `^(?:={3,} |-{3,}.* -{3,}$)`,
		start: `^_{2,} (?:ERROR (?:collecting|at \w+ of) |\[doctest\] )?([\w./-]*(?:[tT]est|\.py|\w\.\w)\S*(?:\[.*\])?) _{2,}$`},
	{weight: report, category: TestFailure, start: `^(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) (\S+\.py(?:::\S+)?)(?: |$)`, extent: alone},
	{weight: report, category: TestFailure, start: `^(\S+\.py::\S+) (?:FAILED|ERROR)\b`, extent: alone},
	// unittest, nose, doctest, tox
	{weight: echo, category: TestFailure, start: `^FAILED \((?:failures|errors|SKIP)=`},
	{weight: echo, start: `^ERROR: +(?:InvocationError|\S+: commands failed)|^\S+: (?:FAIL code|exit) [1-9]|^evaluation failed :\(`},
	{weight: report, category: TestFailure, title: true, until: `^(?:={20,}$|Ran \d+ tests? in)`,
		start: `^(?:FAIL|ERROR): (?:(\w+) \(\w+\.[\w.]+\)|([\w.]*\btest\w+(?:\.\w+)*)(?:\(.*\))?$|Failure: \w+)`},
	{weight: report, category: TestFailure, start: `^Failed example:$`, until: `^\*{20,}`, heading: `^File "`},
	// the interpreter
	{weight: report, category: Runtime, start: `Fatal Python error: `, until: `^Extension modules:`},
	{weight: trace, category: Runtime, start: `^(?:\+ Exception Group )?Traceback \(most recent call last\):`, extent: traceback, title: true},
	{weight: trace, category: Compilation, start: `^File "[^"]+", line \d+$`, extent: traceback, title: true},
	// linters and type checkers
	{weight: report, category: Compilation, list: true, start: `^\S+\.pyi?:\d+(?::\d+)?(?::| -) error: `},
	{weight: report, category: Lint, list: true, start: `^\S+\.(?:pyi?|pyx|ipynb):\d+:(?:\d+:)? \[?[A-Z]{1,4}\d{3,4}\b|^[CRWEF]: *\d+, ?\d+: `},
	{weight: report, category: Lint, list: true, start: `^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?(?:[A-Z][a-z]+ |\x60)`}, // ruff
	{weight: report, category: Lint, list: true, start: `^[Ww]ould reformat:? \S|^ERROR: \S+ Imports are incorrectly sorted`},
	{weight: report, category: Lint, list: true, start: `^unformatted: File would be reformatted`, extent: paragraph},
	{weight: report, category: Lint, start: `\.\.\.\.Failed$`, until: `\.\.\.(?:Passed|Failed|.*Skipped)$`, title: true}, // pre-commit
	{weight: report, start: `^(?:Warning, treated as error|Sphinx error|Extension error.*):$`, extent: paragraph, title: true},
	// installers
	{weight: report, category: Dependency, list: true, start: `^(?:ERROR: )?(?:Could not find a version that satisfies|No matching distribution found|ResolutionImpossible|Could not install packages due to|Could not open requirements file|Cannot install .* conflicting dependencies|Package \S+ requires a different Python)`},
	{weight: report, category: Dependency, extent: paragraph, start: `^× (?:No solution found|Failed to (?:build|download))|version solving failed|^(?:pyproject\.toml changed significantly|error: The lockfile at .* needs to be updated)`},
	{weight: report, category: Dependency, extent: indented, start: `^(?:PackagesNotFoundError|UnsatisfiableError|ResolvePackageNotFound|CondaHTTPError|LibMambaUnsatisfiableError)\b`},
	{weight: trace, category: Dependency, extent: indented, start: `^error: (?:subprocess-exited-with-error|externally-managed-environment)|^(?:ERROR: )?Failed building wheel for|^Command ".*" failed with error code`},
}
