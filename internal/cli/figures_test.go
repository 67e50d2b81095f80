package cli

import "testing"

func TestFigures(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{compact(999), "999"}, {compact(1000), "1k"}, {compact(12_449), "12.4k"}, {compact(999_600), "1M"}, {compact(2_500_000_000), "2.5B"},
		{money(0), "$0.00"}, {money(0.0042), "$0.0042"}, {money(1234.567), "$1,234.57"},
		{span(0), ""}, {span(250), "250ms"}, {span(59_700), "1m 00s"}, {span(7_500_000), "2h 05m"},
		{sparkline([]float64{0, 0.001, 5, 10}), "·▁▄█"},
		{csvCell("=1+1"), "'=1+1"}, {csvCell(" \t@SUM(A1)"), "' \t@SUM(A1)"}, {csvCell("-x"), "'-x"}, {csvCell("a=b"), "a=b"}, {csvCell((*float64)(nil)), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
