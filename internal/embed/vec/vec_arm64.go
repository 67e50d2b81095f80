//go:build !purego

package vec

// block is how many values the assembly takes in one step.
const block = 16

func dotBlocks(_, _ []float32) (sum float32, done int) { return 0, 0 }

func dotRowBlocks(dst []int32, query []int8, rows []byte, stride int) (done int) {
	done = len(query) / block * block
	if done == 0 {
		clear(dst)
		return 0
	}
	dotRowsNEON(dst, query[:done], rows, stride)
	return done
}

//go:noescape
func dotRowsNEON(dst []int32, query []int8, rows []byte, stride int)
