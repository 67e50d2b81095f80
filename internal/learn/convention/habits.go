package convention

import "regexp"

// habit is a question about the source of one language, which each file answers by the way that it uses most.
type habit struct {
	key, kind string
	languages []string
	tests     bool // it is put to tests, and not to the code under test
	ways      []way
}

// way is one answer. Its rule may hold %s for the language. An answer without a rule is the one that anybody
// would choose unasked, so it only counts against the others.
type way struct {
	pattern *regexp.Regexp
	rule    string
}

// habits lists choices that a formatter does not make, and that a reviewer would send a change back for.
func habits() []habit {
	w := func(pattern, rule string) way { return way{regexp.MustCompile(`(?m)` + pattern), rule} }
	otherwise := w(`\A`, "") // matches once, so it loses to any earlier way that matches
	goOnly, python, script := []string{"Go"}, []string{"Python"}, []string{"TypeScript", "JavaScript"}
	return []habit{
		{"error-wrapping", typeError, goOnly, false, []way{
			w(`Errorf\(.*%w`, "When %s code returns an error, wrap it with context: `fmt.Errorf(\"…: %w\", err)`"),
			w(`errors\.(?:Wrapf?|WithMessagef?)\(`, "When %s code returns an error, wrap it with `errors.Wrap`, not `fmt.Errorf`"),
			w(`Errorf\(.*%[vs]".*\berr\)|^\s+return (?:.*, )?err$`, ""),
		}},
		{"error-chaining", typeError, python, false, []way{
			w(`^\s+except\b.*:\n\s+raise \w.* from \w+$`, "When %s code handles an error by raising another exception, chain it: `raise … from …`"),
			w(`^\s+except\b.*:\n\s+raise \w.*\)$`, ""),
		}},
		{"error-classes", typeError, script, false, []way{
			w(`throw new (?:[A-QU-Z]|R[^a]|S[^y]|T[^y])\w+(?:Error|Exception)\(`, "In %s, throw one of the project's error classes, not a plain `Error`"),
			w(`throw new (?:Type|Range|Syntax)?Error\(`, ""),
		}},
		{"error-context", typeError, []string{"Rust"}, false, []way{
			w(`\.(?:with_)?context\(`, "When %s code returns an error, add context with `.context(…)`"),
			w(`\.map_err\(`, ""),
		}},
		{"logging", typeCode, goOnly, false, []way{
			w(`\bslog\.\w+\(`, "In %s, do logging with `log/slog`"),
			w(`\bzap\.\w+\(`, "In %s, do logging with zap"),
			w(`\blogrus\.\w+`, "In %s, do logging with logrus"),
			w(`\blog\.(?:Print|Fatal)\w*\(`, ""),
		}},
		{"logging", typeCode, python, false, []way{
			w(`\b(?:logger|log|LOGGER|_LOGGER)\.(?:debug|info|warning|error|exception)\(`, "In %s, do logging through a logger, not `print`"),
			w(`^\s*print\(`, ""),
		}},
		{"logging", typeCode, script, false, []way{
			w(`\b(?:logger|log)\.(?:debug|info|warn|error)\(`, "In %s, do logging through the logger, not `console`"),
			w(`\bconsole\.\w+\(`, ""),
		}},
		{"exports", typeCode, script, false, []way{
			w(`^export default\b`, "Give a new %s module or component a default export"),
			w(`^export (?:async )?(?:const|function|class)\b`, "Give a new %s module or component named exports, not a default export"),
		}},
		{"imports", typeCode, script, false, []way{
			w(`from ['"]\.\.?/[^'"]*\.js['"]`, "In a new %s module, end relative imports in `.js`"),
			w(`from ['"]@/`, "In a new %s module, import through the `@/` alias"),
			w(`require\(['"]\.`, "In a new %s module, import with `require`, not `import`"),
			w(`from ['"]\.\.?/(?:[^'"]*/)?[^'"./]*['"]`, ""),
		}},
		{"prelude", typeCode, python, false, []way{
			w(`^from __future__ import annotations`, "Start a new %s module with `from __future__ import annotations`"), otherwise,
		}},
		{"prelude", typeCode, []string{"PHP"}, false, []way{
			w(`declare\(strict_types ?= ?1\)`, "Start a new %s file or class with `declare(strict_types=1);`"), otherwise,
		}},
		{"prelude", typeCode, []string{"Ruby"}, false, []way{
			w(`^# frozen_string_literal: true`, "Start a new %s file or class with `# frozen_string_literal: true`"), otherwise,
		}},
		{"prelude", typeError, []string{"shell"}, false, []way{
			w(`^set -\w*e\w*u\w*o pipefail`, "Make a new %s script stop at errors with `set -euo pipefail`"), otherwise,
		}},
		{"test-parallel", typeCode, goOnly, true, []way{w(`\bt\.Parallel\(\)`, "Start %s tests with `t.Parallel()`"), otherwise}},
		{"test-package", typeCode, goOnly, true, []way{w(`^package \w+_test$`, "Write %s tests in the external `_test` package"), otherwise}},
		{"test-library", typeCode, goOnly, true, []way{
			w(`stretchr/testify/`, "Write %s tests with testify's `assert` and `require`"),
			w(`onsi/gomega`, "Write %s tests with Gomega"),
			w(`gotest\.tools/`, "Write %s tests with `gotest.tools`"),
			w(`\A`, "Write %s tests with the standard `testing` package, without an assertion library"),
		}},
		{"test-library", typeCode, python, true, []way{
			w(`^class \w+\([\w.]*TestCase\)`, "Write %s tests as `TestCase` classes"),
			w(`^(?:async )?def test_`, "Write %s tests as plain pytest functions, not classes"),
			w(`^class Test\w+:`, "Write %s tests in pytest `Test…` classes"),
		}},
		{"test-library", typeCode, script, true, []way{
			w(`['"]vitest['"]|\bvi\.\w+\(`, "Write %s tests with Vitest"),
			w(`['"]@jest/globals['"]|\bjest\.\w+\(`, "Write %s tests with Jest"),
			w(`['"]node:test['"]`, "Write %s tests with `node:test`"),
			w(`['"]bun:test['"]`, "Write %s tests with `bun:test`"),
			w(`['"]chai['"]`, "Write %s tests with Chai"),
		}},
		{"test-library", typeCode, []string{"Java", "Kotlin"}, true, []way{
			w(`^import org\.junit\.jupiter\.`, "Write %s tests with JUnit Jupiter"),
			w(`^import org\.junit\.[A-Z]`, "Write %s tests with JUnit 4"),
			w(`^import org\.testng\.`, "Write %s tests with TestNG"),
		}},
	}
}
