package faillog

// nativeRules cover C, C++, Objective-C, Swift and .NET, and their build tools.
var nativeRules = []rule{
	{weight: noise, start: `^g?make(?:\[\d+\])?: (?:Entering|Leaving) directory|Waiting for unfinished jobs|Error \d+ \(ignored\)$`},
	{weight: hint, start: `^g?make(?:\[\d+\])?: \*\*\* (?:No rule to make|No targets specified|missing separator)`},
	{weight: echo, start: `^g?make(?:\[\d+\])?: (?:\*\*\* |Target .* not remade)|: recipe for target .* failed$|^ninja: build stopped|^\*\* (?:BUILD|TEST|ARCHIVE)[A-Z ]* FAILED \*\*|^Build FAILED\.|^-- Configuring incomplete`},
	{weight: echo, category: Compilation, start: `^(?:collect2|clang|clang\+\+)(?:\.exe)?: error: (?:ld returned|linker command failed)|^\d+ (?:warnings? and \d+ )?errors? generated\.|^cc1\w*: (?:all|some) warnings being treated|^compilation terminated\.`},
	{weight: success, start: `^100% tests passed|^\[ +PASSED +\] \d+ test|^\*\* (?:BUILD|TEST) SUCCEEDED \*\*|^Passed! +- Failed: +0|^Build succeeded\.`},
	// XCTest, GoogleTest, Catch2, CTest, Boost.Test, dotnet test
	{weight: report, category: TestFailure, start: `: error: (?:-\[(.+?)\]|(\w+\.test\w+)) : `},
	{weight: report, category: TestFailure, start: `^(?:✗ )?(test\w+), .*(?:failed|Failed)`, extent: paragraph},
	{weight: echo, category: TestFailure, start: `^\[ +FAILED +\] \d+ tests?, listed|^\d+% tests passed, [1-9]|^Errors while running CTest|^Failed! +- Failed:|^Test Run Failed\.`},
	{weight: report, category: TestFailure, start: `^\S+[:(]\d+\)?: (?:Failure|error: (?:Value of|Expected).*)$`, through: `^\[ +FAILED +\] ([^\s,]+)`, title: true},
	{weight: report, category: TestFailure, start: `^\[ +FAILED +\] ([\w/]+\.[\w/]+)`, extent: alone},
	{weight: report, category: TestFailure, start: `^\S+[:(]\d+\)?: FAILED:$`, extent: paragraph, title: true},
	{weight: report, category: TestFailure, start: `: (?:fatal )?error:? in "([^"]+)": `},
	{weight: report, category: TestFailure, title: true, start: `^\d+/\d+ Test +#\d+: (\S+) \.*[\w ]*\*\*\*(?:Failed|Exception|Timeout)`,
		until: `^(?:$|Start +\d+: |\d+/\d+ Test|\[[=-]+\]|Running main\(\)|Note: Google Test|[~=-]{20})`}, // a framework's report is read by its own rule
	{weight: trace, category: TestFailure, start: `^The following tests FAILED:`, extent: indented, title: true},
	{weight: report, category: TestFailure, start: `^(?:Failed|X) +([\w.]+\.\w+)(?:\(.*\))?(?: \[[^\]]*s\])?$`, extent: paragraph, title: true},
	{weight: report, category: TestFailure, start: `^(?:\[xUnit\.net [\d:.]+\] +)?(\S.*) \[FAIL\]$`, extent: indented, title: true},
	// compilers, linkers and analysers
	{weight: report, category: Dependency, list: true, start: `: error (?:NU|NETSDK)\d{4}: `},
	{weight: report, category: Compilation, list: true, start: `: (?:fatal )?error (?:CS|C|LNK|FS|BC)\d{4}: `},
	{weight: report, category: Lint, list: true, start: `^\S+:\d+:\d+: (?:error: .*\[(?:-Wclang-format-violations|[\w.,-]+,-warnings-as-errors)\]|(?:warning|error): .* Violation: )`},
	{weight: report, category: Compilation, list: true, start: `^\S+\.(?:[chm]|cc|cpp|cxx|hpp|hh|mm|cu|inl|S|swift|zig|f90):\d+(?::\d+)?: (?:fatal )?error: |❌ +\S+:\d+:\d+: `, heading: `: In (?:member |static member )?function `},
	{weight: report, category: Compilation, list: true, start: `: (?:undefined reference to|multiple definition of) |^Undefined symbols for architecture|\bld(?:\.lld)?: (?:cannot find|error: |library not found|framework not found)`, heading: `: [Ii]n function `},
	{weight: report, start: `^CMake Error\b`, extent: indented, title: true},
	{weight: hint, start: "^configure: error: in [`']"},
	{weight: report, start: `^configure: error: |^xcodebuild: error: |meson\.build:\d+:\d+: ERROR: `, list: true},
	// crashes
	{weight: report, category: Runtime, start: `(?:ERROR|WARNING): (?:Address|Leak|Thread|Memory|UndefinedBehavior)Sanitizer`, through: `SUMMARY: \w+Sanitizer`},
	{weight: trace, category: Runtime, start: `^\S+:\d+:\d+: runtime error: |: Assertion .* failed\.$|^terminate called |^Unhandled [Ee]xception[.:]|^==\d+== (?:Invalid (?:read|write|free)|Conditional jump)`},
}
