// Package vec compares embedding vectors, as floats or as signed bytes.
package vec

import (
	"math"
	"unsafe"
)

// Dot returns the dot product of a and b, which is the cosine of two unit vectors.
// b must be at least as long as a.
func Dot(a, b []float32) float32 {
	b = b[:len(a)]
	sum, done := dotBlocks(a, b)
	for i := done; i < len(a); i++ {
		sum += a[i] * b[i]
	}
	return sum
}

// Quantize fills dst with values from -127 to 127 such that v is close to scale times dst.
func Quantize(dst []int8, v []float32) (scale float32) {
	dst = dst[:len(v)]
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	if largest == 0 {
		clear(dst)
		return 0
	}
	for i, x := range v {
		dst[i] = int8(math.RoundToEven(float64(x) / largest * 127))
	}
	return float32(largest / 127)
}

// DotInt8 returns the dot product of two vectors from Quantize. b must be at least as long as a.
func DotInt8(a, b []int8) int32 {
	var sum [1]int32
	DotRows(sum[:], a, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(b))), len(b)), 0)
	return sum[0]
}

// DotRows sets dst[i] to the dot product of query and the vector that starts at rows[i*stride].
// All the vectors come from Quantize: the result for a value of -128 is unspecified.
func DotRows(dst []int32, query []int8, rows []byte, stride int) {
	if len(dst) == 0 {
		return
	}
	if stride < 0 || (len(dst)-1)*stride+len(query) > len(rows) {
		panic("vec: rows holds fewer vectors than dst")
	}
	done := dotRowBlocks(dst, query, rows, stride)
	if done == len(query) {
		return
	}
	rest := query[done:]
	for i := range dst {
		row := rows[i*stride+done:][:len(rest)]
		var sum int32
		for j, q := range rest {
			sum += int32(q) * int32(int8(row[j]))
		}
		dst[i] += sum
	}
}
