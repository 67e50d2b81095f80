package faillog

var otherLanguageRules = []rule{
	// Erlang and Elixir
	{weight: report, category: TestFailure, start: `^(\w+:\w+) failed on line \d+`, extent: paragraph, title: true},
	{weight: report, category: TestFailure, start: `^(.+)\.\.\.\*failed\*$`, extent: paragraph, title: true},
	{weight: report, category: Compilation, list: true, start: `^\*\* \((?:CompileError|SyntaxError|TokenMissingError)\) `},
	{weight: trace, category: Runtime, start: `^\*\* \([\w.]+\) `, extent: indented},
	{weight: noise, start: `^\S+\.[eh]rl:\d+:(?:\d+:)? Warning: `},
	{weight: report, category: Compilation, list: true, start: `^\S+\.[eh]rl:\d+:(?:\d+:)? `},
	// Haskell, OCaml and Dart
	{weight: report, category: Compilation, list: true, start: `^\S+\.l?hsc?:[\d(][\d:,()-]*: error\b`, extent: paragraph, title: true},
	{weight: report, category: Dependency, start: `^(?:cabal: |Error: .*)(?:Could not resolve dependencies|While constructing the build plan|Encountered missing)`, until: `^(?:Some different approaches|Plan construction failed)`},
	{weight: report, category: TestFailure, start: `^### (?:Failure|Error) in: +(.*)|^\*\*\* Failed! `, extent: paragraph, title: true},
	{weight: trace, category: Compilation, start: `^File "\S+\.mli?", lines? \d+`, through: `^Error`, title: true},
	{weight: report, category: Lint, list: true, start: `^error [•-] .* [•-] \w+$`},
	{weight: report, category: TestFailure, start: `^(?:\d\d:\d\d )?\+\d+(?: ~\d+)? -\d+: (.+) \[E\]$`, extent: indented, title: true},
	// Perl and TAP
	{weight: noise, start: `^not ok .*# (?:TODO|SKIP|skip)`},
	{weight: success, start: `^All tests successful\.`},
	{weight: echo, category: TestFailure, start: `^Result: FAIL|^Failed \d+/\d+ test programs|^# Looks like you (?:failed|planned)`},
	{weight: report, category: TestFailure, start: `^# +Failed test(?: '(.*)')?`, until: `^(?:[^#]|$)`, title: true},
	{weight: report, category: TestFailure, start: `^not ok \d+ (?:- )?(.*)`, title: true},
	{weight: report, category: TestFailure, start: `^(?:(\S+) \.+ )?Dubious, test returned`, through: `subtests|^$`},
	{weight: report, category: Dependency, start: `^Can't locate \S+ in @INC|^! (?:Installing \S+ failed|Couldn't find module)`, list: true},
	// Lua, R, Julia, Vim, PowerShell and TeX
	{weight: report, category: TestFailure, start: `^(?:Failure|Error) (?:→|->) \S+ @ \d+|^\[ +(?:ERROR|FAILED) +\] .*\.lua`, extent: paragraph, title: true},
	{weight: trace, category: Runtime, start: `^(?:\S*lua[\w.]*: )\S+:\d+: `},
	{weight: report, category: TestFailure, start: `^(?:──|--) (?:\d+\. )?(?:Failure|Error)\b.*(?:──|--)$`, extent: paragraph, title: true},
	{weight: report, start: `^\* checking .* \.\.\. ERROR$`, until: `^\* `, title: true},
	{weight: report, category: TestFailure, start: `(?:Test Failed|Error During Test) at \S+\.jl`, extent: indented, title: true},
	{weight: report, category: TestFailure, start: `^Found errors in (\w+)\(\):`, extent: paragraph, title: true},
	{weight: report, category: TestFailure, start: `^\[-\] (.+?) [\d.]+m?s\b`, extent: indented, title: true},
	{weight: report, category: Compilation, start: `^! (?:LaTeX Error|Undefined control sequence|Package \S+ Error|Missing |I can't find|Font )`, extent: paragraph},
}

// toolRules cover what any project may run: containers, system packages, git and script linters.
var toolRules = []rule{
	{weight: success, start: `^#\d+ (?:exporting to image|naming to )|^Successfully tagged `},
	{weight: echo, start: `^The command '.*' returned a non-zero code|^ERROR: (?:failed to build: )?failed to solve: process |^#\d+ ERROR: process |^ERROR: Service .* failed to build`},
	{weight: report, category: Dependency, start: `^E: (?:Unable to locate package|Failed to fetch|Package .* has no installation|Unable to correct problems|Version .* was not found)|^The following packages have unmet dependencies|^ERROR: (?:unable to select packages|unsatisfiable constraints)`, list: true},
	{weight: trace, category: Dependency, start: `pull access denied|manifest (?:for \S+ not found|unknown)|toomanyrequests: `},
	{weight: report, category: Lint, list: true, start: `^In \S+ line \d+:$`, extent: paragraph, title: true}, // ShellCheck
	{weight: report, category: Lint, list: true, start: `^\S+\.md:\d+(?::\d+)?:? (?:error )?MD\d{3}|^\S+:\d+:\d+: \[error\] |^\S+:\d+:? .*\b(?:SC|DL)\d{4}\b|^\S+:\d+: \S+ ==> \S`},
	{weight: report, start: `^│ Error: `, until: `^╵`}, // Terraform
	{weight: trace, start: `^CONFLICT \(|^fatal: \[\S+\]: (?:FAILED|UNREACHABLE)!`},
	{weight: hint, category: Lint, start: `^diff (?:--git|-u) `, until: `^(?:g?make|error|Error)\b`},
}
