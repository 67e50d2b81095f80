// Package panel is the arithmetic of a transformer encoder.
//
// A panel holds 16 tokens side by side: one Row per feature, one lane per token. Every operation
// then treats all lanes alike, which suits vector instructions, and a token's result does not
// depend on its lane or its neighbours. Weights are read in the order in which model files store them.
//
// Linear layers multiply 16-bit integers, twice as many per instruction as floats. Both factors are
// scaled to a Euclidean length of 32767, so no sum can overflow 32 bits (Cauchy-Schwarz).
package panel

const (
	// Lanes is the number of tokens in a panel.
	Lanes = 16
	// FeatureStep divides the number of inputs of every Linear.
	FeatureStep = 32
	// MixStep divides the number of rows that Scores and Blend write.
	MixStep = 4

	tileRows  = 6     // outputs that one call of tile computes
	fullScale = 32767 // the length of a quantized vector
	tiny      = 1e-20 // keeps a zero vector's scale finite
)

// Row is one feature of the tokens of a panel.
type Row [Lanes]float32

// pair is two consecutive rows, quantized and interleaved.
type pair [Lanes][2]int16

// Matrix is the features of any number of tokens, as consecutive panels.
type Matrix struct {
	rows     []Row
	features int
}

// Resize makes room for tokens, keeping the memory if it can. The contents are unspecified.
func (m *Matrix) Resize(tokens, features int) {
	m.rows = resize(m.rows, (tokens+Lanes-1)/Lanes*features)
	m.features = features
}

// Panels returns the number of panels.
func (m *Matrix) Panels() int { return len(m.rows) / m.features }

// Panel returns the rows of the tokens from i*Lanes on.
func (m *Matrix) Panel(i int) []Row { return m.rows[i*m.features:][:m.features] }

// Clear sets every value to zero.
func (m *Matrix) Clear() { clear(m.rows) }

// GELU replaces each value x with x times the standard normal distribution function at x.
func (m *Matrix) GELU() { gelu(m.rows) }

// Input is a Matrix quantized for linear layers. It is not safe for concurrent use.
type Input struct {
	pairs    []pair
	scales   []Row
	features int
	weights  []int16 // the tile that Apply is working on
}

// Load quantizes m.
func (in *Input) Load(m *Matrix) {
	if m.features%FeatureStep != 0 {
		panic("panel: features are not a multiple of FeatureStep")
	}
	in.features = m.features
	in.pairs = resize(in.pairs, len(m.rows)/2)
	in.scales = resize(in.scales, m.Panels())
	in.weights = resize(in.weights, tileRows*m.features)
	for p := range in.scales {
		quantizePanel(in.panel(p), &in.scales[p], m.Panel(p))
	}
}

func (in *Input) panel(i int) []pair { return in.pairs[i*in.features/2:][:in.features/2] }

// Linear is a fully connected layer of at least six outputs. Weight holds one output's factors after another's.
type Linear struct {
	Weight, Bias []float32
}

// Apply sets dst to the layer's output. It quantizes the weights as it goes, so they can stay in a mapped file.
func (l Linear) Apply(dst *Matrix, in *Input) {
	inputs, outputs := in.features, len(l.Bias)
	dst.Resize(len(in.scales)*Lanes, outputs)
	var scales [tileRows]float32
	for next := 0; next < outputs; next += tileRows {
		first := min(next, outputs-tileRows) // the last tile may overlap the one before
		for r := range scales {
			scales[r] = quantizeWeights(in.weights[r*inputs:][:inputs], l.Weight[(first+r)*inputs:][:inputs])
		}
		bias := (*[tileRows]float32)(l.Bias[first:])
		for p := range in.scales {
			// Each call prefetches a third of the next tile's weights.
			ahead := &l.Weight[min((first+tileRows+p%3*2)*inputs, len(l.Weight)-1)]
			tile((*[tileRows]Row)(dst.Panel(p)[first:]), in.weights, in.panel(p), &in.scales[p], &scales, bias, ahead)
		}
	}
}

// Norm is a layer normalization.
type Norm struct {
	Weight, Bias []float32
	Epsilon      float32
}

// AddAndApply sets x to the normalized sum of x and addend.
func (n Norm) AddAndApply(x, addend *Matrix) {
	for p := range x.Panels() {
		addNorm(x.Panel(p), addend.Panel(p)[:x.features], n.Weight[:x.features], n.Bias[:x.features], n.Epsilon)
	}
}

// Softmax replaces each lane of rows, which must not be empty, with the softmax of scale times that lane.
func Softmax(rows []Row, scale float32) {
	_ = rows[0]
	softmax(rows, scale)
}

// Scores adds to dst[j] the products of every query with the key in lane first+j.
// The length of dst is a multiple of MixStep.
func Scores(dst, keys []Row, first int, queries []Row) {
	if len(dst) == 0 || len(dst)%MixStep != 0 || first < 0 || first+len(dst) > Lanes {
		panic("panel: bad range of keys")
	}
	_ = keys[len(queries)-1]
	mix(dst, keys, first, 1, Lanes, queries)
}

// Blend adds to dst the value in lane first+j times shares[j], for every j.
// The length of dst is a multiple of MixStep.
func Blend(dst, values []Row, first int, shares []Row) {
	if len(shares) == 0 || len(dst)%MixStep != 0 || first < 0 || first+len(shares) > Lanes {
		panic("panel: bad range of values")
	}
	_ = values[len(dst)-1]
	mix(dst, values, first, Lanes, 1, shares)
}

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
