package faillog

var phpRules = []rule{
	{weight: success, start: `^OK \(\d+ tests?, |^OK, but |^\[OK\] No errors`},
	{weight: echo, category: TestFailure, start: `^(?:FAILURES|ERRORS)!$|^Tests: \d+, Assertions: \d+, (?:Errors|Failures)|^There (?:was|were) \d+ (?:failure|error)s?:`},
	{weight: echo, start: `^Script .* returned with error code|^\[ERROR\] Found \d+ errors?`},
	{weight: report, category: TestFailure, start: `^\d+\) ([\w\\]+::\w+)`, until: `^(?:FAILURES!|ERRORS!|WARNINGS!|OK, but|--$|There (?:was|were) \d)`, title: true},
	{weight: report, category: TestFailure, start: `^FAILED +(Tests\\.+?)(?: {2,}.*)?$`, until: `^(?:─{10}|Tests: )`, title: true}, // Pest
	{weight: report, category: Compilation, list: true, start: `^(?:PHP )?Parse error: `},
	{weight: report, category: Runtime, start: `^(?:PHP )?Fatal error: .* in \S+\.php`, extent: paragraph},
	{weight: report, category: Lint, list: true, start: `^\d+ \| ERROR +\| `, heading: `^FILE: `},                                 // PHP_CodeSniffer
	{weight: report, category: Lint, list: true, start: `^Line {2,}\S+\.php`, until: `^$`, title: true},                           // PHPStan
	{weight: report, category: Lint, list: true, start: `^ERROR: \w+ - \S+\.php:\d+|^\d+\) \S+\.php(?: \(|$)`, extent: paragraph}, // Psalm, PHP CS Fixer
	{weight: report, category: Dependency, start: `^Your (?:requirements could not be resolved|lock file does not contain a compatible)`, extent: indented, title: true},
	{weight: trace, category: Runtime, start: `^\[[\w\\]*Exception\]$|^In \w+\.php line \d+:$`, title: true, until: `^$`},
}
