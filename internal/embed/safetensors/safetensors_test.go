package safetensors_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/embed/safetensors"
)

func file(padding int, dtype, shape, offsets, data string) []byte {
	header := fmt.Sprintf(`{"__metadata__":{"format":"pt"},"x":{"dtype":%q,"shape":%s,"data_offsets":%s}}`, dtype, shape, offsets)
	header += strings.Repeat(" ", padding)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func read(data []byte) ([]float32, error) {
	f, err := safetensors.Parse(data)
	if err != nil {
		return nil, err
	}
	return f.Floats("x", f.Shape("x")...)
}

func TestTypesAtAnyAlignment(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		dtype, data string
		want        []float32
	}{
		{"F32", "\x00\x00\x80\x3f\x00\x00\x20\xc0", []float32{1, -2.5}},
		{"F64", "\x00\x00\x00\x00\x00\x00\x04\xc0", []float32{-2.5}},
		{"F16", "\x00\x3c\x00\xc1\x01\x00\x00\x7c", []float32{1, -2.5, 0x1p-24, float32(math.Inf(1))}},
		{"BF16", "\x80\x3f\x20\xc0", []float32{1, -2.5}},
		{"I64", "\xfe\xff\xff\xff\xff\xff\xff\xff", []float32{-2}},
		{"I32", "\xfe\xff\xff\xff", []float32{-2}},
		{"I8", "\x01\xfe", []float32{1, -2}},
	} {
		for padding := range 4 {
			got, err := read(file(padding, c.dtype, fmt.Sprintf("[%d]", len(c.want)), fmt.Sprintf("[0,%d]", len(c.data)), c.data))
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%s: got %v, %v; want %v", c.dtype, got, err, c.want)
			}
		}
	}
}

func TestBadFiles(t *testing.T) {
	t.Parallel()
	for want, data := range map[string][]byte{
		"not a safetensors file": []byte("version https://git-lfs.github.com/spec/v1"),
		"damaged header":         file(0, "F32", "[1", "[0,4]", "1234"),
		"bad offsets":            file(0, "F32", "[1]", "[-4,0]", "1234"),
		"4 bytes are missing":    file(0, "F32", "[2]", "[0,8]", "1234"),
		"unsupported type":       file(0, "F8", "[4]", "[0,4]", "1234"),
		"does not fit its shape": file(0, "F32", "[2147483647,2147483647,0]", "[0,0]", ""),
	} {
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(file(1, "F32", "[1,2]", "[0,8]", "12345678"))
	f.Add(file(0, "F16", "[]", "[1,3]", "123"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if values, err := read(data); err == nil && (len(values) == 0 || len(values) > len(data)) {
			t.Errorf("%d values from %d bytes", len(values), len(data))
		}
	})
}
