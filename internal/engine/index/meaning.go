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
	// coverageShare is what holding every term of the query adds.
	coverageShare = 0.22
	// noiseCloseness is how close texts come by chance; only what exceeds it adds to a score.
	noiseCloseness = 0.07
	// leastCloseness is what an entry with no word of the query needs to be listed.
	leastCloseness = 0.15
	// leastListedShare is what any entry needs of the best score to be listed.
	leastListedShare = 0.2
)

// hybrid is the scores of a shortlist, by words and meaning together.
type hybrid struct {
	scores   map[Key]float64
	byWords  map[Key]wordMatch
	nearness map[Key]nearness // of the entries that have a vector
	vectors  map[Key]quantized
	baseline float64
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
	return hit.Score < leastListedShare*bestScore || h.byWords[hit.Key].score == 0 && h.nearness[hit.Key].closeness < leastCloseness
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
	if h.byWords, err = s.byWords.matchesOf(shortlist); err != nil {
		return nil, err
	}
	h.score(shortlist, quantize(query), quantize(centre), s.shelves.wordScale(terms))
	return h, nil
}

func (h *hybrid) score(shortlist []Key, query, centre quantized, scale wordScale) {
	h.scores, h.nearness = make(map[Key]float64, len(shortlist)), make(map[Key]nearness, len(shortlist))
	closeness, plain := make(map[Key]float64, len(shortlist)), make(map[Key]float64, len(shortlist))
	for _, key := range shortlist {
		strength := h.byWords[key].score / scale.typical
		closeness[key] = min(0.1+0.3*strength, 0.6) // an entry with no vector yet is taken to be as close as its words suggest
		if vector, ok := h.vectors[key]; ok {
			closeness[key] = h.compare(vector, query)
		}
		plain[key] = wordShare*strength + closeness[key]
	}
	for key, distinction := range h.distinction(centre, plain) {
		h.nearness[key] = nearness{closeness[key], distinction}
	}
	for _, key := range shortlist {
		h.scores[key] = scale.worth(h.byWords[key]) + max(closeness[key]+h.nearness[key].distinction-noiseCloseness, 0)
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

// wordScale is what a query's matches of words are measured against.
type wordScale struct {
	all float64 // the weight of all its terms
	// typical is about what a good match scores: midway, geometrically, between one rare word and all of them.
	// Scaling by the best score found would make much of a stray word.
	typical float64
}

func (c collection) wordScale(terms []*term) (scale wordScale) {
	for _, t := range terms {
		scale.all += c.weight(t)
	}
	scale.typical = math.Sqrt(max(scale.all, 1) * c.logSize())
	return scale
}

// worth is what a match of words adds to closeness. A weak one is mostly chance, so both parts count by their square.
// The second finds a rare word in a long text, of which neither BM25 nor the model makes much.
func (scale wordScale) worth(match wordMatch) float64 {
	if match.weight == 0 {
		return 0
	}
	strength, coverage := match.score/scale.typical, match.weight/scale.all
	return wordShare*strength*min(strength, fullMatch) + coverageShare*coverage*coverage
}
