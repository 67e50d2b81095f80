//go:build !purego

package panel

import "golang.org/x/sys/cpu"

func hasAVX2() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func quantizeWeights(dst []int16, src []float32) float32 {
	if hasAVX2() {
		return quantizeWeightsAVX2(dst, src)
	}
	return quantizeWeightsGo(dst, src)
}

func quantizePanel(dst []pair, scale *Row, src []Row) {
	if hasAVX2() {
		quantizePanelAVX2(dst, scale, src)
		return
	}
	quantizePanelGo(dst, scale, src)
}

func tile(dst *[tileRows]Row, weights []int16, x []pair, xScale *Row, scales, bias *[tileRows]float32, ahead *float32) {
	if hasAVX2() {
		tileAVX2(dst, weights, x, xScale, scales, bias, ahead)
		return
	}
	tileGo(dst, weights, x, xScale, scales, bias)
}

func addNorm(x, addend []Row, weight, bias []float32, epsilon float32) {
	if hasAVX2() {
		addNormAVX2(x, addend, weight, bias, epsilon)
		return
	}
	addNormGo(x, addend, weight, bias, epsilon)
}

func gelu(rows []Row) {
	if hasAVX2() && len(rows) > 0 {
		geluAVX2(rows)
		return
	}
	geluGo(rows)
}

func softmax(rows []Row, scale float32) {
	if hasAVX2() {
		softmaxAVX2(rows, scale)
		return
	}
	softmaxGo(rows, scale)
}

func mix(dst, factors []Row, first, dstStep, srcStep int, src []Row) {
	if hasAVX2() {
		mixAVX2(dst, &factors[0][first], dstStep, srcStep, src)
		return
	}
	mixGo(dst, factors, first, dstStep, srcStep, src)
}

//go:noescape
func quantizeWeightsAVX2(dst []int16, src []float32) float32

//go:noescape
func quantizePanelAVX2(dst []pair, scale *Row, src []Row)

//go:noescape
func tileAVX2(dst *[tileRows]Row, weights []int16, x []pair, xScale *Row, scales, bias *[tileRows]float32, ahead *float32)

//go:noescape
func addNormAVX2(x, addend []Row, weight, bias []float32, epsilon float32)

//go:noescape
func geluAVX2(rows []Row)

//go:noescape
func softmaxAVX2(rows []Row, scale float32)

//go:noescape
func mixAVX2(dst []Row, factors *float32, dstStep, srcStep int, src []Row)
