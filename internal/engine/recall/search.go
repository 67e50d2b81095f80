package recall

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/document"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/vector"
)

// MaxQuery is the limit on a query or a task, in bytes.
const MaxQuery = 1 << 20

const (
	// spare is how many more hits are fetched than asked for, since a note's record may lift it over better matches.
	spare = 10
	// mostHits keeps sums of limits from overflowing.
	mostHits = 1 << 28
)

// Query is a search of the notes that the caller sees.
type Query struct {
	Text  string
	Limit int
	// Kinds, if there are any, are the only ones searched.
	Kinds []afterword.Kind
	// Past includes the notes that are not active.
	Past bool
}

// Match is a note that a search found.
type Match struct {
	*note.Record
	Score float64
	// Relevant says that the match is good enough for a brief.
	Relevant bool
	Why      string
}

// Search returns the best matches first.
func Search(c *op.Call, query Query) ([]Match, error) {
	s, err := newSearcher(c, query.Text, "")
	if err != nil {
		return nil, err
	}
	return s.ranked(query)
}

// searcher answers one text, which it embeds at most once.
type searcher struct {
	call     *op.Call
	text     string
	taskType string
	meaning  *index.Meaning
	loader   *note.Loader
}

func newSearcher(c *op.Call, text, taskType string) (*searcher, error) {
	if err := op.Within("the query", text, MaxQuery); err != nil {
		return nil, err
	}
	return &searcher{call: c, text: text, taskType: taskType, meaning: vector.Meaning(c, text), loader: note.NewLoader(c)}, nil
}

func (s *searcher) query(limit int) index.Query {
	return index.Query{Text: s.text, Shelves: note.Shelves(s.call), Limit: min(limit, mostHits) + spare, Load: s.loader.Texts, Meaning: s.meaning}
}

func (s *searcher) ranked(asked Query) (matches []Match, err error) {
	query := s.query(asked.Limit)
	if asked.Past {
		for _, shelf := range note.Shelves(s.call) {
			query.Shelves = append(query.Shelves, note.PastShelf(shelf))
		}
	}
	if len(asked.Kinds) > 0 {
		if query.Only, err = ofKinds(s.call, asked.Kinds); err != nil {
			return nil, err
		}
	}
	hits, err := index.Search(s.call.Tx, query)
	return s.weigh(hits, asked.Limit), err
}

// relevant returns the notes that bear on the text and may be briefed. The others are hidden
// from the judge, so that a faded note cannot make a weaker one look far behind, or a repeat.
func (s *searcher) relevant(limit int) ([]Match, error) {
	query := s.query(limit)
	query.Load = func(keys []index.Key) (map[index.Key]string, error) {
		texts, err := s.loader.Texts(keys)
		maps.DeleteFunc(texts, func(key index.Key, _ string) bool {
			record := s.loader.Records[key]
			return !note.Briefable(s.call, record) || record.Quiet && record.Occurrences < 2
		})
		return texts, err
	}
	hits, err := index.Select(s.call.Tx, query)
	return s.weigh(hits, limit), err
}

// passages returns what find, which is index.Search or index.Select, gives of the project's documents.
func (s *searcher) passages(find func(*db.Tx, index.Query) ([]index.Hit, error), limit int) ([]afterword.Passage, error) {
	loader := document.NewLoader(s.call)
	hits, err := find(s.call.Tx, index.Query{
		Text: s.text, Shelves: []string{document.Shelf(s.call.Project.ID)}, Limit: limit, Load: loader.Texts, Meaning: s.meaning,
	})
	passages := make([]afterword.Passage, len(hits))
	for i, hit := range hits {
		passages[i] = loader.Passages[hit.Key]
	}
	return passages, err
}

// weigh orders hits by their score times their note's standing, and keeps the best.
func (s *searcher) weigh(hits []index.Hit, limit int) []Match {
	matches := make([]Match, len(hits))
	for i, hit := range hits {
		record := s.loader.Records[hit.Key]
		weight := note.Weight(s.call, record, s.taskType)
		matches[i] = Match{Record: record, Score: hit.Score * weight, Relevant: hit.Relevant, Why: hit.Why + explainWeight(weight)}
	}
	found := map[string]bool{}
	for _, match := range matches {
		found[match.ID] = true
	}
	matches = slices.DeleteFunc(matches, func(match Match) bool { return found[match.CopyOf] }) // a notebook's copy adds nothing to its original
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:min(len(matches), limit)]
}

func explainWeight(weight float64) string {
	if math.Abs(weight-1) < 0.005 {
		return ""
	}
	return fmt.Sprintf("; weighs %.2f for its confidence and outcomes", weight)
}

func ofKinds(c *op.Call, kinds []afterword.Kind) (func(index.Key) bool, error) {
	var args db.Args
	query := `SELECT shelf, num, state FROM notes WHERE shelf IN ` + db.List(&args, note.Shelves(c)) + ` AND kind IN ` + db.List(&args, kinds)
	wanted := map[index.Key]bool{}
	err := c.Each(func(row db.Row) error {
		var record note.Record
		err := row.Scan(&record.Shelf, &record.Num, &record.State)
		wanted[record.IndexKey()] = true
		return err
	}, query, args...)
	return func(key index.Key) bool { return wanted[key] }, err
}
