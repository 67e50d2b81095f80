package workspace

import "testing"

func TestDefinitionsAreToldFromUses(t *testing.T) {
	t.Parallel()
	for want, lines := range map[bool][]string{
		true: {
			"func Round(n int) int {", "func (m *Money) Round() {", "\tRound = 2", "type Round struct {",
			"export const Round = (n) => n", "  async Round(n: number): Promise<void> {", "  Round(n) {",
			"def Round(n):", "def self.Round", "pub fn Round<T>(n: T) {", "static long *Round(long n)",
			"  public static Map<String, Long> Round(long n) {", "long Money::Round(long n) {",
			"CREATE TABLE IF NOT EXISTS Round (", "#define Round(n) (n)",
		},
		false: {
			"x := Round(1)", "Round(1)", "return Round(1)", "if Round(n) > 1 {", "money.Round(1)", "func f() { Round(1) }",
			"import { type Round } from './money'", "from money import Round", "const Round = require('./money')",
			"// func Round(n int)", "func Rounded() {", "long Round(long n);", "  total: Round(1),", "Round(items, () => {",
			"DROP TABLE Round",
		},
	} {
		for _, line := range lines {
			if defines(line, "Round") != want {
				t.Errorf("defines(%q) = %v", line, !want)
			}
		}
	}
}
