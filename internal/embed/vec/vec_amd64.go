//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// block is how many values the assembly takes in one step.
const block = 32

// dotBlocks sums the products of the leading whole blocks, and says how many values those hold.
func dotBlocks(a, b []float32) (sum float32, done int) {
	done = len(a) / block * block
	if done == 0 || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return 0, 0
	}
	return dotAVX2(a[:done], b), done
}

// dotRowBlocks is dotBlocks for each row.
func dotRowBlocks(dst []int32, query []int8, rows []byte, stride int) (done int) {
	done = len(query) / block * block
	if done == 0 || !cpu.X86.HasAVX2 {
		clear(dst)
		return 0
	}
	dotRowsAVX2(dst, query[:done], rows, stride)
	return done
}

//go:noescape
func dotAVX2(a, b []float32) float32

//go:noescape
func dotRowsAVX2(dst []int32, query []int8, rows []byte, stride int)
