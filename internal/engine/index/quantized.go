package index

import (
	"encoding/binary"
	"math"

	"github.com/afterword/afterword/internal/embed/vec"
)

// quantized is a vector as it is stored: a float32 scale, then a signed byte for each dimension.
type quantized struct {
	scale  float32
	values []int8
}

const scaleBytes = 4

func quantize(vector []float32) quantized {
	values := make([]int8, len(vector))
	return quantized{vec.Quantize(values, vector), values}
}

func (q quantized) encode() []byte {
	data := binary.LittleEndian.AppendUint32(nil, math.Float32bits(q.scale))
	for _, value := range q.values {
		data = append(data, byte(value))
	}
	return data
}

func decodeVector(data []byte) quantized {
	q := quantized{math.Float32frombits(binary.LittleEndian.Uint32(data)), make([]int8, len(data)-scaleBytes)}
	for i, value := range data[scaleBytes:] {
		q.values[i] = int8(value)
	}
	return q
}

func (q quantized) dot(other quantized) float64 {
	return float64(vec.DotInt8(q.values, other.values)) * float64(q.scale) * float64(other.scale)
}
