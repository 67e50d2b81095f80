//go:build !(amd64 || arm64) || purego

package vec

func dotBlocks(_, _ []float32) (sum float32, done int) { return 0, 0 }

func dotRowBlocks(dst []int32, _ []int8, _ []byte, _ int) (done int) {
	clear(dst)
	return 0
}
