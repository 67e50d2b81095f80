package panel

import "math"

// The kernels in plain Go. They define what the assembly must compute.

func quantizeWeightsGo(dst []int16, src []float32) (scale float32) {
	squares := float32(tiny)
	for i := 0; i < len(src); i += 4 {
		s := src[i : i+4 : i+4]
		squares += (s[0]*s[0] + s[1]*s[1]) + (s[2]*s[2] + s[3]*s[3])
	}
	scale = sqrt(squares) / fullScale
	inverse := 1 / scale
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] = round(x * inverse)
	}
	return scale
}

func quantizePanelGo(dst []pair, scale *Row, src []Row) {
	var squares, inverse Row
	for i := range src {
		for lane, x := range &src[i] {
			squares[lane] += x * x
		}
	}
	for lane, sum := range squares {
		scale[lane] = sqrt(sum+tiny) / fullScale
		inverse[lane] = 1 / scale[lane]
	}
	for i := range src {
		for lane, x := range &src[i] {
			dst[i/2][lane][i%2] = round(x * inverse[lane])
		}
	}
}

// round is for values within the range of int16. Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
func round(x float32) int16 { return int16(math.Float32bits(x + 3<<22)) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// sums is the integer part of a tile's result.
type sums [tileRows][Lanes]int32

// multiplyGo computes two lanes in each 64-bit product: their sums fit 32 bits, so they can be told apart after.
func multiplyGo(dst *sums, weights []int16, x []pair) {
	n := 2 * len(x)
	for r := 0; r < tileRows; r += 3 {
		w0, w1, w2 := weights[r*n:][:n], weights[(r+1)*n:][:n], weights[(r+2)*n:][:n]
		for lane := 0; lane < Lanes; lane += 2 {
			var s0, s1, s2 int64
			for k := 0; k < n-1; k += 2 {
				a, b := &x[k/2][lane], &x[k/2][lane+1]
				even, odd := int64(a[0])+int64(b[0])<<32, int64(a[1])+int64(b[1])<<32
				s0 += int64(w0[k])*even + int64(w0[k+1])*odd
				s1 += int64(w1[k])*even + int64(w1[k+1])*odd
				s2 += int64(w2[k])*even + int64(w2[k+1])*odd
			}
			for i, s := range [...]int64{s0, s1, s2} {
				dst[r+i][lane], dst[r+i][lane+1] = int32(s), int32((s+1<<31)>>32)
			}
		}
	}
}

func tileGo(dst *[tileRows]Row, weights []int16, x []pair, xScale *Row, scales, bias *[tileRows]float32) {
	var s sums
	multiplyGo(&s, weights, x)
	s.rescale(dst, xScale, scales, bias)
}

func (s *sums) rescale(dst *[tileRows]Row, xScale *Row, scales, bias *[tileRows]float32) {
	for r := range s {
		for lane, sum := range &s[r] {
			dst[r][lane] = float32(sum)*xScale[lane]*scales[r] + bias[r]
		}
	}
}

func addNormGo(x, addend []Row, weight, bias []float32, epsilon float32) {
	var mean, spread Row
	n := float32(len(x))
	for i := range x {
		for lane := range Lanes {
			x[i][lane] += addend[i][lane]
			mean[lane] += x[i][lane]
		}
	}
	for lane := range Lanes {
		mean[lane] /= n
	}
	for i := range x {
		for lane := range Lanes {
			x[i][lane] -= mean[lane]
			spread[lane] += x[i][lane] * x[i][lane]
		}
	}
	for lane := range Lanes {
		spread[lane] = 1 / sqrt(spread[lane]/n+epsilon)
	}
	for i := range x {
		for lane := range Lanes {
			x[i][lane] = x[i][lane]*spread[lane]*weight[i] + bias[i]
		}
	}
}

// geluGo takes erfc from Abramowitz and Stegun 7.1.28 (error under 3e-7), with 1/√2 folded into the coefficients.
func geluGo(rows []Row) {
	for i := range rows {
		for lane, x := range &rows[i] {
			size := math.Float32frombits(math.Float32bits(x) &^ (1 << 31))
			a := min(size, 8)
			p := 1 + a*(0.049867347+a*(0.0211410061+a*(0.0032776263+a*(0.0000380036+a*(0.0000488906+a*0.000005383)))))
			p *= p
			p *= p
			p *= p
			rows[i][lane] = 0.5 * (x + size - a/(p*p))
		}
	}
}

func softmaxGo(rows []Row, scale float32) {
	for lane := range Lanes {
		largest := rows[0][lane]
		for i := range rows {
			largest = max(largest, rows[i][lane])
		}
		var sum float32
		for i := range rows {
			rows[i][lane] = float32(math.Exp(float64(max((rows[i][lane]-largest)*scale, -40))))
			sum += rows[i][lane]
		}
		for i := range rows {
			rows[i][lane] /= sum
		}
	}
}

// mixGo adds to dst[i], for every k, src[k] times the number at first+i*dstStep+k*srcStep in factors.
func mixGo(dst, factors []Row, first, dstStep, srcStep int, src []Row) {
	for i := range dst {
		out := &dst[i]
		for k := range src {
			at := first + i*dstStep + k*srcStep
			factor := factors[at/Lanes][at%Lanes]
			for lane, x := range &src[k] {
				out[lane] += factor * x
			}
		}
	}
}
