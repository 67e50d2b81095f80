package faillog

var rubyRules = []rule{
	{weight: success, start: `^\d+ (?:examples?|specs?|tests?), 0 failures|^\d+ (?:runs|tests), \d+ assertions, 0 failures, 0 errors|no offenses detected$`},
	{weight: echo, category: TestFailure, start: `^\d+ (?:examples?|specs?|runs|tests?|doctests?), .*\b[1-9]\d* (?:failures?|errors?)|^rspec \./\S+ # |^Failed examples:`},
	{weight: echo, start: `^Command failed with status \(|^\(See full trace by running task|^Tasks: TOP => |\d+ offenses? detected`},
	// RSpec's numbered failures are found with those of other runners, in generalRules.
	{weight: report, category: TestFailure, start: `^An error occurred (?:while loading|in a) `, until: `^(?:Finished in|No examples found|Randomized with)`, title: true},
	{weight: report, category: TestFailure, start: `^(?:\d+\) )?(?:Failure|Error):$`, until: `^(?:(?:bin/)?rails test |Finished in |\d+ (?:runs|tests), |\d+\) \w+:$|[.SEF]+$)`, title: true},
	{weight: report, category: TestFailure, start: `^(?:FAIL|ERROR) ?\["([^"]+)"|^(?:Failure|Error): (test\S+)\(\S+\)`, extent: paragraph, title: true},
	{weight: report, category: TestFailure, start: `^Failing Scenarios:`, extent: paragraph, title: true},
	{weight: report, category: Lint, list: true, start: `^\S+:\d+:\d+: [CWEFR]: `, extent: paragraph},
	{weight: report, category: Dependency, extent: indented, start: `^(?:Bundler could not find compatible versions|Could not find (?:gem '|compatible versions|\S+ in (?:any of the sources|locally installed))|Your (?:Ruby version is|bundle is locked to|bundle only supports)|An error occurred while installing|Gem::(?:Ext::BuildError|InstallError)|ERROR: +Error installing|\[!\] (?:CocoaPods could not find|Unable to find a spec))`},
	{weight: trace, category: Runtime, start: `^(?:rake|rails) aborted!`, extent: paragraph, title: true},
	{weight: trace, category: Runtime, start: `^\S+:\d+:in [\x60'].*': .* \([A-Z][\w:]+\)$`},
}
