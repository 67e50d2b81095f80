package index

import (
	"math"

	"github.com/afterword/afterword/internal/engine/db"
)

// Meaning lets a search also match by what a query means.
type Meaning struct {
	// Model identifies the embedding model. Only vectors stored under it are compared.
	Model string
	// Embed returns the query's unit vector. It is not called if no entry has a vector.
	// If it returns nil, the search goes by words.
	Embed func() []float32
}

const (
	// The entries whose vectors are read: the best by words, and the best by their sketches.
	shortlistByWords  = 60
	shortlistBySketch = 140
	// wordShare weighs a scaled BM25 score against closeness in meaning.
	wordShare = 0.25
	// noiseCloseness is how close texts come by chance; only what exceeds it adds to a score.
	noiseCloseness = 0.07
	// leastCloseness is what an entry with no word of the query needs to be listed.
	leastCloseness = 0.15
)

// hybrid is the scores of a shortlist, by words and meaning together.
type hybrid struct {
	scores, byWords map[Key]float64
	closeness       map[Key]float64 // to the query
	vectors         map[Key]packedVector
	baseline        float64
}

// rescale turns a cosine into closeness, which is 0 for unrelated texts under any model.
func (h *hybrid) rescale(cosine float64) float64 { return (cosine - h.baseline) / (1 - h.baseline) }

// between returns how close two entries are to each other, and 0 if either has no vector.
func (h *hybrid) between(a, b Key) float64 {
	if h.vectors[a] == nil || h.vectors[b] == nil {
		return 0
	}
	return h.rescale(h.vectors[a].dot(h.vectors[b].unpack()))
}

func (h *hybrid) best(limit int) []Hit {
	top := leaders{limit: limit}
	for key, score := range h.scores {
		var beside float64
		for num := key.Num - neighbourReach; num <= key.Num+neighbourReach; num++ {
			if num != key.Num {
				beside = max(beside, h.scores[Key{key.Shelf, num}])
			}
		}
		top.offer(key, float32(score), float32(neighbourShareHybrid*beside))
	}
	return top.best()
}

// remote reports an entry that is not worth listing: every vector has a nearest, however far.
func (h *hybrid) remote(key Key) bool {
	return h.byWords[key] == 0 && h.closeness[key] < leastCloseness
}

// closeness reports how near an entry's meaning is to the query's, if both have a vector.
func (s *search) closeness(key Key) (float64, bool) {
	if s.hybrid == nil {
		return 0, false
	}
	closeness, ok := s.hybrid.closeness[key]
	return closeness, ok
}

// addMeaning returns nil if there are no vectors to compare.
func (s *search) addMeaning(tx *db.Tx, terms []*term) (*hybrid, error) {
	model := nameID(s.Meaning.Model)
	baseline, found, err := readBaseline(tx, s.shelves, model)
	if err != nil || !found {
		return nil, err
	}
	query := s.Meaning.Embed()
	if query == nil {
		return nil, nil
	}
	shortlist, err := s.shortlist(tx, model, query)
	if err != nil {
		return nil, err
	}
	h := &hybrid{scores: make(map[Key]float64, len(shortlist)), closeness: make(map[Key]float64, len(shortlist)), baseline: baseline}
	if h.vectors, err = readVectors(tx, model, shortlist, len(query)); err != nil {
		return nil, err
	}
	if h.byWords, err = s.byWords.scoresOf(shortlist); err != nil {
		return nil, err
	}
	scale := wordShare / s.shelves.typicalScore(terms)
	for _, key := range shortlist {
		byWords := scale * h.byWords[key]
		closeness := min(0.1+1.2*byWords, 0.6) // an entry with no vector yet is taken to be as close as its words suggest
		if vector := h.vectors[key]; vector != nil {
			closeness = h.rescale(vector.dot(query))
			h.closeness[key] = closeness
		}
		h.scores[key] = byWords + max(closeness-noiseCloseness, 0)
	}
	return h, nil
}

func (s *search) shortlist(tx *db.Tx, model int64, query []float32) ([]Key, error) {
	byWords, err := s.byWords.best(max(shortlistByWords, s.Limit), neighbourShareByWords, s.Only)
	if err != nil {
		return nil, err
	}
	bySketch := leaders{limit: max(shortlistBySketch, s.Limit), only: s.Only}
	err = scanSketches(tx, s.shelves, model, query, &bySketch)
	return keysOf(append(byWords, bySketch.best()...)), err
}

// typicalScore is about what a good match of these terms scores: midway, geometrically,
// between one rare word and all of them. Scaling by the best score found would make much of a stray word.
func (c collection) typicalScore(terms []*term) float64 {
	var all float64
	for _, t := range terms {
		all += c.weight(t)
	}
	return math.Sqrt(max(all, 1) * c.logSize())
}
