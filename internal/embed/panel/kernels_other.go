//go:build !amd64 || purego

package panel

func quantizeWeights(dst []int16, src []float32) float32 { return quantizeWeightsGo(dst, src) }

func quantizePanel(dst []pair, scale *Row, src []Row) { quantizePanelGo(dst, scale, src) }

func addNorm(x, addend []Row, weight, bias []float32, epsilon float32) {
	addNormGo(x, addend, weight, bias, epsilon)
}

func gelu(rows []Row) { geluGo(rows) }

func softmax(rows []Row, scale float32) { softmaxGo(rows, scale) }

func mix(dst, factors []Row, first, dstStep, srcStep int, src []Row) {
	mixGo(dst, factors, first, dstStep, srcStep, src)
}
