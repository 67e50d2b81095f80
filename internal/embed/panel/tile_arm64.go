//go:build !purego

package panel

func tile(dst *[tileRows]Row, weights []int16, x []pair, xScale *Row, scales, bias *[tileRows]float32, _ *float32) {
	var s sums
	multiplyNEON(&s, weights, x)
	s.rescale(dst, xScale, scales, bias)
}

//go:noescape
func multiplyNEON(dst *sums, weights []int16, x []pair)
