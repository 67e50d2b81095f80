//go:build !(amd64 || arm64) || purego

package panel

func tile(dst *[tileRows]Row, weights []int16, x []pair, xScale *Row, scales, bias *[tileRows]float32, _ *float32) {
	tileGo(dst, weights, x, xScale, scales, bias)
}
