package panel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// These tests hold both the kernels in use and the portable ones to the textbook formulas.

func randomFloats(seed uint64, n int, spread float64) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64() * spread)
	}
	return values
}

func randomRows(seed uint64, n int, spread float64) []Row {
	values, rows := randomFloats(seed, n*Lanes, spread), make([]Row, n)
	for i := range rows {
		rows[i] = Row(values[i*Lanes:])
	}
	return rows
}

func check(t *testing.T, got []Row, tolerance float64, want func(row, lane int) float64) {
	t.Helper()
	for row := range got {
		for lane, x := range got[row] {
			if near := math.Abs(float64(x)-want(row, lane)) <= tolerance; !near {
				t.Fatalf("row %d, lane %d: got %v, want %v", row, lane, x, want(row, lane))
			}
		}
	}
}

func sum(n int, term func(int) float64) (total float64) {
	for i := range n {
		total += term(i)
	}
	return total
}

func TestLinear(t *testing.T) {
	t.Parallel()
	const inputs, outputs = 96, 32 // the outputs do not fill their last tile
	x := Matrix{randomRows(1, 2*inputs, 1), inputs}
	layer := Linear{randomFloats(2, inputs*outputs, 1), randomFloats(3, outputs, 1)}
	for i := range inputs {
		x.rows[i][0], x.rows[i][1], x.rows[i][2] = layer.Weight[i], -layer.Weight[i], 0 // the extreme sums, and no length
		layer.Weight[inputs+i] = 0
	}
	x.rows[6][3] = -20
	want := func(p int) func(row, lane int) float64 {
		return func(row, lane int) float64 {
			return float64(layer.Bias[row]) + sum(inputs, func(i int) float64 { return float64(layer.Weight[row*inputs+i] * x.Panel(p)[i][lane]) })
		}
	}

	var in Input
	var got Matrix
	in.Load(&x)
	layer.Apply(&got, &in)
	check(t, got.Panel(0), 0.02, want(0))
	check(t, got.Panel(1), 0.02, want(1))

	var portable [tileRows]Row
	var scales [tileRows]float32
	quantizePanelGo(in.panel(0), &in.scales[0], x.Panel(0))
	for r := range scales {
		scales[r] = quantizeWeightsGo(in.weights[r*inputs:], layer.Weight[r*inputs:][:inputs])
	}
	tileGo(&portable, in.weights, in.panel(0), &in.scales[0], &scales, (*[tileRows]float32)(layer.Bias))
	check(t, portable[:], 0.02, want(0))
}

func TestAddNorm(t *testing.T) {
	t.Parallel()
	const n, epsilon = 40, 0.5
	x, addend, weight, bias := randomRows(1, n, 3), randomRows(2, n, 1), randomFloats(3, n, 1), randomFloats(4, n, 1)
	for _, kernel := range []func(x, addend []Row, weight, bias []float32, epsilon float32){addNorm, addNormGo} {
		got := slices.Clone(x)
		kernel(got, addend, weight, bias, epsilon)
		check(t, got, 1e-4, func(row, lane int) float64 {
			at := func(i int) float64 { return float64(x[i][lane] + addend[i][lane]) }
			mean := sum(n, at) / n
			variance := sum(n, func(i int) float64 { return (at(i) - mean) * (at(i) - mean) }) / n
			return (at(row)-mean)/math.Sqrt(variance+epsilon)*float64(weight[row]) + float64(bias[row])
		})
	}
}

func TestGELU(t *testing.T) {
	t.Parallel()
	x := append(randomRows(1, 50, 3), Row{0, 1e30, -1e30, 8, -8})
	for _, kernel := range []func([]Row){gelu, geluGo} {
		got := slices.Clone(x)
		kernel(got)
		check(t, got, 1e-5, func(row, lane int) float64 {
			v := float64(x[row][lane])
			return v * math.Erfc(-v/math.Sqrt2) / 2
		})
	}
}

func TestSoftmax(t *testing.T) {
	t.Parallel()
	x := randomRows(1, 21, 8)
	x[3][0], x[4][1] = 1000, -1000
	for _, kernel := range []func([]Row, float32){softmax, softmaxGo} {
		got := slices.Clone(x)
		kernel(got, 0.25)
		check(t, got, 1e-5, func(row, lane int) float64 {
			power := func(i int) float64 { return math.Exp(float64(x[i][lane]) / 4) }
			return power(row) / sum(len(x), power)
		})
	}
}

func TestMix(t *testing.T) {
	t.Parallel()
	const first = 3
	start, factors, src := randomRows(1, 8, 1), randomRows(2, 8, 1), randomRows(3, 7, 1)
	for _, kernel := range []func(dst, factors []Row, first, dstStep, srcStep int, src []Row){mix, mixGo} {
		scores, blend := slices.Clone(start), slices.Clone(start)
		kernel(scores, factors, first, 1, Lanes, src)
		check(t, scores, 1e-5, func(row, lane int) float64 {
			return float64(start[row][lane]) + sum(len(src), func(k int) float64 { return float64(factors[k][first+row] * src[k][lane]) })
		})
		kernel(blend, factors, first, Lanes, 1, src)
		check(t, blend, 1e-5, func(row, lane int) float64 {
			return float64(start[row][lane]) + sum(len(src), func(k int) float64 { return float64(factors[row][first+k] * src[k][lane]) })
		})
	}
}

func BenchmarkLinear(b *testing.B) {
	const inputs, outputs, panels = 384, 1536, 16
	layer := Linear{randomFloats(1, inputs*outputs, 1), randomFloats(2, outputs, 1)}
	var in Input
	var out Matrix
	in.Load(&Matrix{randomRows(3, panels*inputs, 1), inputs})
	for b.Loop() {
		layer.Apply(&out, &in)
	}
	b.ReportMetric(float64(b.N)*inputs*outputs*panels*Lanes/float64(b.Elapsed()), "products/ns")
}
