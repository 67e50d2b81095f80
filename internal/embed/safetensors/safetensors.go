// Package safetensors reads tensors from the bytes of a .safetensors file, in place where it can.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// File is a parsed file. It refers to the bytes given to Parse, as do the slices that it returns.
type File struct {
	data    []byte
	tensors map[string]tensor
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Parse reads the header, and checks that the file holds all the data that the header lists.
func Parse(file []byte) (*File, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("not a safetensors file, or cut short in its header")
	}
	start := 8 + int(binary.LittleEndian.Uint64(file))
	f := &File{data: file[start:]}
	if err := json.Unmarshal(file[8:start], &f.tensors); err != nil {
		return nil, fmt.Errorf("damaged header: %w", err)
	}
	delete(f.tensors, "__metadata__")
	var end int64
	for name, t := range f.tensors {
		if t.Offsets[0] < 0 || t.Offsets[0] > t.Offsets[1] {
			return nil, fmt.Errorf("damaged header: tensor %q has bad offsets", name)
		}
		end = max(end, t.Offsets[1])
	}
	if missing := end - int64(len(f.data)); missing > 0 {
		return nil, fmt.Errorf("cut short: %d bytes are missing", missing)
	}
	return f, nil
}

// Shape returns a tensor's dimensions, or nil if the file has no such tensor.
func (f *File) Shape(name string) []int { return f.tensors[name].Shape }

// Floats returns the values of a tensor that must have the given shape.
// Aligned 32-bit floats are not copied; other types are converted.
func (f *File) Floats(name string, shape ...int) ([]float32, error) {
	t, ok := f.tensors[name]
	if !ok {
		return nil, fmt.Errorf("tensor %q is missing", name)
	}
	if !slices.Equal(t.Shape, shape) {
		return nil, fmt.Errorf("tensor %q has shape %v, want %v", name, t.Shape, shape)
	}
	size, decode := decoder(t.Type)
	if decode == nil {
		return nil, fmt.Errorf("tensor %q has the unsupported type %q", name, t.Type)
	}
	raw := f.data[t.Offsets[0]:t.Offsets[1]]
	if !fills(shape, size, len(raw)) {
		return nil, fmt.Errorf("tensor %q has %d bytes, which does not fit its shape %v", name, len(raw), shape)
	}
	first := unsafe.Pointer(&raw[0])
	littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	if t.Type == "F32" && littleEndian && uintptr(first)%4 == 0 {
		return unsafe.Slice((*float32)(first), len(raw)/size), nil
	}
	values := make([]float32, len(raw)/size)
	for i := range values {
		values[i] = decode(raw[i*size:])
	}
	return values, nil
}

// fills divides rather than multiplies, which a damaged shape could overflow.
func fills(shape []int, size, bytes int) bool {
	for _, n := range shape {
		if n <= 0 || bytes%n != 0 {
			return false
		}
		bytes /= n
	}
	return bytes == size
}

func decoder(dtype string) (size int, decode func([]byte) float32) {
	le := binary.LittleEndian
	switch dtype {
	case "F64":
		return 8, func(b []byte) float32 { return float32(math.Float64frombits(le.Uint64(b))) }
	case "F32":
		return 4, func(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }
	case "F16":
		return 2, func(b []byte) float32 { return fromHalf(le.Uint16(b)) }
	case "BF16":
		return 2, func(b []byte) float32 { return math.Float32frombits(uint32(le.Uint16(b)) << 16) }
	case "I64":
		return 8, func(b []byte) float32 { return float32(int64(le.Uint64(b))) }
	case "I32":
		return 4, func(b []byte) float32 { return float32(int32(le.Uint32(b))) }
	case "I8":
		return 1, func(b []byte) float32 { return float32(int8(b[0])) }
	}
	return 0, nil
}

func fromHalf(h uint16) float32 {
	bits := uint32(h&0x8000)<<16 | uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 { // infinite or not a number
		return math.Float32frombits(bits | 0x7f800000)
	}
	return math.Float32frombits(bits) * 0x1p112 // the difference of the exponents' biases
}
