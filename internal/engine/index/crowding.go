package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
)

// Where a store holds thousands of texts of one sort, some of them come close to any query by chance. So a match
// counts for more if few entries resemble it: this does for meaning what a term's rarity does for words.
const (
	// centreSample bounds the vectors from which the store's mean is estimated.
	centreSample = 128
	// An entry's crowding weighs its closeness to the store's mean, and to the nearest few of the shortlist.
	centreShare  = 0.5
	nearestShare = 0.45
	nearestCount = 3
)

// readCentre estimates the mean vector of the shelves. Its sample is the multiples of a power of two, which a new entry seldom changes.
func readCentre(tx *db.Tx, shelves collection, model int64, dimensions int) ([]float32, error) {
	var numbers int64
	for _, last := range shelves.lastNums {
		numbers += last
	}
	stride := int64(1)
	for numbers > stride*centreSample {
		stride *= 2
	}
	var keys []Key
	for _, id := range shelves.ids() {
		for num := stride; num <= shelves.lastNums[id]; num += stride {
			keys = append(keys, Key{shelves.names[id], num})
		}
	}
	vectors, err := readVectors(tx, model, keys, dimensions)
	centre := make([]float32, dimensions)
	for _, key := range keys { // in a fixed order, for equal sums on every database
		share := vectors[key].scale / float32(len(vectors))
		for i, value := range vectors[key].values {
			centre[i] += float32(value) * share
		}
	}
	return centre, err
}

// distinction says by how much each entry is less crowded than the leaders are on average. Being relative, it leaves
// a store alone whose entries are all of one sort. It fades out in a small store, where chance matches are rare.
func (h *hybrid) distinction(centre quantized, plainScores map[Key]float64) map[Key]float64 {
	keys := slices.SortedFunc(maps.Keys(h.vectors), func(a, b Key) int {
		return cmp.Or(cmp.Compare(plainScores[b], plainScores[a]), compareKeys(a, b))
	})
	var crowd []quantized
	for _, key := range keys[:min(len(keys), shortlistByWords+shortlistBySketch)] {
		crowd = append(crowd, h.vectors[key])
	}
	crowding, leading := make([]float64, len(keys)), min(len(keys), minCandidates)
	var usual float64
	for i, key := range keys {
		crowding[i] = centreShare*h.compare(h.vectors[key], centre) + nearestShare*h.nearest(h.vectors[key], crowd)
		if i < leading {
			usual += crowding[i] / float64(leading)
		}
	}
	distinction, fade := make(map[Key]float64, len(keys)), min(float64(len(keys))/shortlistBySketch, 1)
	for i, key := range keys {
		distinction[key] = fade * (usual - crowding[i])
	}
	return distinction
}

// nearest is the mean closeness of a vector to the few that are nearest in the crowd. Its repeats are left
// out, and itself with them: what was learned many times is not thereby commonplace.
func (h *hybrid) nearest(vector quantized, crowd []quantized) (mean float64) {
	var best [nearestCount]float64 // ascending
	for _, other := range crowd {
		if closeness := h.compare(vector, other); closeness > best[0] && closeness <= repeatCloseness {
			best[0] = closeness
			slices.Sort(best[:])
		}
	}
	for _, closeness := range best {
		mean += closeness / nearestCount
	}
	return mean
}
