package index

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// blend returns the unit vector that lies between others, by their weights.
func blend(weights []float32, vectors ...[]float32) []float32 {
	sum, norm := make([]float32, len(vectors[0])), 0.0
	for i := range sum {
		for j, vector := range vectors {
			sum[i] += weights[j] * vector[i]
		}
		norm += float64(sum[i] * sum[i])
	}
	for i := range sum {
		sum[i] /= float32(math.Sqrt(norm))
	}
	return sum
}

func TestAnEntryUnlikeTheCrowdIsFoundAheadOfItsCloserMembers(t *testing.T) {
	t.Parallel()
	const crowd, apart, answer = 600, 601, 1000
	common, subject := topic(0, 0, 0), topic(answer, answer, 0)
	l := newLibrary(t, filler(apart)...)
	l.embedAs(0, func(num int64) []float32 {
		if num <= crowd {
			return blend([]float32{1, 0.8}, common, topic(num, num, 0))
		}
		return subject
	})
	// Each of the crowd is about 0.5 from the query, and the entry apart 0.4.
	hits := l.run(Search, l.meaning("shopper billed twice", blend([]float32{0.65, 0.4, 0.65}, common, subject, topic(-1, 2000, 0))))
	if len(hits) == 0 || hits[0].Num != apart || !strings.Contains(hits[0].Why, "distinct +") {
		t.Errorf("found %v", hits)
	}
}

func TestRepeatsOfAnEntryDoNotMakeItCommonplace(t *testing.T) {
	t.Parallel()
	const others, answer = 300, 1000
	subject := topic(answer, answer, 0)
	l := newLibrary(t, filler(others+5)...)
	l.embedAs(0, func(num int64) []float32 {
		if num <= others {
			return topic(num, num, 0)
		}
		return blend([]float32{1, 0.2}, subject, topic(num, num, 0))
	})
	got := numbers(l.run(Select, l.meaning("shopper billed twice", blend([]float32{0.45, 0.9}, subject, topic(-1, 2000, 0)))))
	if len(got) != mostAlike || slices.Min(got) <= others {
		t.Errorf("selected %v", got)
	}
}

func TestAStoresOnlyEntryIsFoundByItsMeaning(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Dedupe webhooks by event id")
	l.embed(0)
	if got := numbers(l.run(Select, l.meaning("shopper billed twice", topic(1, 0, 0)))); !slices.Equal(got, []int64{1}) {
		t.Errorf("selected %v", got)
	}
}
