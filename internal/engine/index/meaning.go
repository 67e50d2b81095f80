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
	// wordShare weighs a match of words, where 1 is a typical good one, against closeness in meaning.
	wordShare = 0.25
	fullMatch = 1.5
	// noiseCloseness is how close texts come by chance; only what exceeds it adds to a score.
	noiseCloseness = 0.07
	// leastCloseness is what an entry with no word of the query needs to be listed.
	leastCloseness = 0.15
	// leastListedShare is what any entry needs of the best score to be listed.
	leastListedShare = 0.2
)

// hybrid is the scores of a shortlist, by words and meaning together.
type hybrid struct {
	scores, byWords map[Key]float64
	nearness        map[Key]nearness // of the entries that have a vector
	vectors         map[Key]quantized
	baseline        float64
}

// nearness is how an entry's meaning stands to the query's, and to the other entries'.
type nearness struct{ closeness, distinction float64 }

// compare returns the closeness of two vectors: their cosine, rescaled so that unrelated texts give 0 under any model.
func (h *hybrid) compare(a, b quantized) float64 {
	return (a.dot(b) - h.baseline) / (1 - h.baseline)
}

// between returns how close two entries are to each other, and 0 if either has no vector.
func (h *hybrid) between(a, b Key) float64 {
	if h.vectors[a].values == nil || h.vectors[b].values == nil {
		return 0
	}
	return h.compare(h.vectors[a], h.vectors[b])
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
func (h *hybrid) remote(hit Hit, bestScore float64) bool {
	return hit.Score < leastListedShare*bestScore || h.byWords[hit.Key] == 0 && h.nearness[hit.Key].closeness < leastCloseness
}

// nearness finds nothing unless both the entry and the query have a vector.
func (s *search) nearness(key Key) (near nearness, found bool) {
	if s.hybrid != nil {
		near, found = s.hybrid.nearness[key]
	}
	return near, found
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
	centre, err := readCentre(tx, s.shelves, model, len(query))
	if err != nil {
		return nil, err
	}
	shortlist, err := s.shortlist(tx, model, query, centre)
	if err != nil {
		return nil, err
	}
	h := &hybrid{baseline: baseline}
	if h.vectors, err = readVectors(tx, model, shortlist, len(query)); err != nil {
		return nil, err
	}
	if h.byWords, err = s.byWords.scoresOf(shortlist); err != nil {
		return nil, err
	}
	h.score(shortlist, quantize(query), quantize(centre), s.shelves.typicalScore(terms))
	return h, nil
}

func (h *hybrid) score(shortlist []Key, query, centre quantized, typicalByWords float64) {
	h.scores, h.nearness = make(map[Key]float64, len(shortlist)), make(map[Key]nearness, len(shortlist))
	closeness, plain := make(map[Key]float64, len(shortlist)), make(map[Key]float64, len(shortlist))
	for _, key := range shortlist {
		match := h.byWords[key] / typicalByWords
		closeness[key] = min(0.1+0.3*match, 0.6) // an entry with no vector yet is taken to be as close as its words suggest
		if vector, ok := h.vectors[key]; ok {
			closeness[key] = h.compare(vector, query)
		}
		plain[key] = wordShare*match + closeness[key]
	}
	for key, distinction := range h.distinction(centre, plain) {
		h.nearness[key] = nearness{closeness[key], distinction}
	}
	for _, key := range shortlist {
		// A weak match of words is mostly chance, so up to a full match it counts by its square.
		match := h.byWords[key] / typicalByWords
		h.scores[key] = wordShare*match*min(match, fullMatch) + max(closeness[key]+h.nearness[key].distinction-noiseCloseness, 0)
	}
}

// shortlist looks for what sets the query apart from the store's centre, which all entries are somewhat close to.
func (s *search) shortlist(tx *db.Tx, model int64, query, centre []float32) ([]Key, error) {
	byWords, err := s.byWords.best(max(shortlistByWords, s.Limit), neighbourShareByWords, s.Only)
	if err != nil {
		return nil, err
	}
	apart := make([]float32, len(query))
	for i := range apart {
		apart[i] = query[i] - centre[i]
	}
	bySketch := leaders{limit: max(shortlistBySketch, s.Limit), only: s.Only}
	err = scanSketches(tx, s.shelves, model, apart, &bySketch)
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
