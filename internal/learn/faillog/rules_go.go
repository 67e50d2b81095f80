package faillog

var goRules = []rule{
	{weight: success, start: `^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)|^PASS$`},
	{weight: echo, category: Compilation, start: `^FAIL\s+\S+ \[(?:build|setup) failed\]`},
	{weight: echo, category: TestFailure, start: `^FAIL(?:\s+\S+\s+[\d.]+s)?$`},
	{weight: report, category: TestFailure, start: `^--- FAIL: (\S+)`, extent: indented, title: true},
	{weight: report, category: TestFailure, start: `^=== FAIL: \S+ (\S+)`, extent: paragraph, title: true}, // gotestsum
	{weight: report, category: TestFailure, start: `^(?:• Failure|• \[FAILED\])`, until: `^-{20,}`, title: true},
	{weight: report, category: Runtime, start: `^WARNING: DATA RACE`, until: `^={10,}`},
	{weight: report, category: Runtime, start: `^panic: |^fatal error: (?:all goroutines|concurrent map|runtime|stack overflow|out of memory|sync:|unexpected signal)`, until: `^(?:FAIL\b|exit status|ok\s)`},
	{weight: report, category: Dependency, list: true, start: `\b(?:no required module provides package|missing go\.sum entry|cannot find package "|cannot find module providing|updates to go\.mod needed|is not in (?:GOROOT|std) |go\.mod requires go |inconsistent vendoring)`},
	{weight: report, category: Dependency, start: `^go: .*(?:unknown revision|invalid version|no matching versions|404 Not Found|410 Gone|errors parsing go\.mod)|^verifying .*checksum mismatch|^package \S+: unrecognized import path`},
	{weight: report, category: Lint, list: true, start: `^\S+\.go:\d+(?::\d+)?: .* \((?:[a-z][a-z0-9_]{2,}|[A-Z]{1,2}\d{4})\)$`},
	{weight: report, category: Lint, list: true, start: `^\S+\.go:\d+:\d+: .*(?:should (?:have comment|be of the form|not use|omit)|format %\w+ has arg|unreachable code|passes lock by value|struct field tag|unkeyed fields)`},
	{weight: report, category: Compilation, list: true, start: `^(?:vet: )?\S+\.go:\d+:\d+: |^import cycle not allowed`},
}
