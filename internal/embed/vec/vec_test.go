package vec_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/embed/vec"
	"github.com/afterword/afterword/internal/proptest"
)

func TestDotAndQuantize(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 130).Draw(t, "n")
		vector := rapid.SliceOfN(rapid.Map(rapid.IntRange(-1000, 1000), func(i int) float32 { return float32(i) / 1000 }), n, n)
		a, b := vector.Draw(t, "a"), vector.Draw(t, "b")
		qa, qb := make([]int8, n), make([]int8, n)
		scale := vec.Quantize(qa, a)
		vec.Quantize(qb, b)
		var want float64
		var wantInt int32
		for i := range a {
			want += float64(a[i]) * float64(b[i])
			wantInt += int32(qa[i]) * int32(qb[i])
			if math.Abs(float64(a[i]-scale*float32(qa[i]))) > 0.501*float64(scale) || qa[i] == math.MinInt8 {
				t.Fatalf("%v became %d times %v", a[i], qa[i], scale)
			}
		}
		if got := vec.Dot(a, b); math.Abs(float64(got)-want) > 1e-3 {
			t.Fatalf("Dot = %v, want %v", got, want)
		}
		if got := vec.DotInt8(qa, qb); got != wantInt {
			t.Fatalf("DotInt8 = %v, want %v", got, wantInt)
		}
	})
}

func TestDotRows(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(t *rapid.T) {
		values := rapid.OneOf(rapid.Int8Range(-127, 127), rapid.SampledFrom([]int8{-127, 127}))
		n, count := rapid.IntRange(0, 100).Draw(t, "n"), rapid.IntRange(0, 4).Draw(t, "count")
		stride := n + rapid.IntRange(0, 9).Draw(t, "gap")
		query := rapid.SliceOfN(values, n, n).Draw(t, "query")
		rows := rapid.SliceOfN(rapid.Map(values, func(x int8) byte { return byte(x) }), count*stride, count*stride).Draw(t, "rows")
		got := rapid.SliceOfN(rapid.Int32(), count, count).Draw(t, "stale")
		vec.DotRows(got, query, rows, stride)
		for i := range got {
			var want int32
			for j, q := range query {
				want += int32(q) * int32(int8(rows[i*stride+j]))
			}
			if got[i] != want {
				t.Fatalf("row %d: got %d, want %d", i, got[i], want)
			}
		}
	})
}

func BenchmarkDotRows(b *testing.B) {
	const dim, count = 384, 100_000
	dst, query, rows := make([]int32, count), make([]int8, dim), make([]byte, count*dim)
	for i := range rows {
		rows[i] = byte(i % 127)
	}
	for b.Loop() {
		vec.DotRows(dst, query, rows, dim)
	}
}
