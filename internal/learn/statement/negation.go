package statement

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Claim is what a rule is about and which side it takes. Two rules plainly negate each other when
// one's claim is the other's [Claim.Opposite], so a map finds every such pair in one pass.
type Claim struct {
	subject string
	against bool
}

// Opposite is the claim that negates c.
func (c Claim) Opposite() Claim { return Claim{c.subject, !c.against} }

// ClaimOf reduces a rule to its claim: "Use tabs" and "Never use tabs" are opposites, and so are
// "Prefer tabs over spaces" and "Use spaces instead of tabs".
func ClaimOf(rule string) Claim {
	w := split(rule)
	if chosen, rejected, ok := w.around("instead of|rather than|over|not"); ok && chosen.hasAny("use|prefer") && !chosen.hasAny(negators) {
		sides := []string{gist(chosen), gist(rejected)}
		swapped := sides[0] > sides[1]
		slices.Sort(sides)
		return Claim{strings.Join(sides, " / "), swapped}
	}
	return Claim{gist(w), w.hasAny(negators) || w.withoutLeadIn().startsWith("stop|no")}
}

const negators = "never|don't|not|no longer|avoid|mustn't|shouldn't|cannot|can't"

// gist is the stems of the words that carry a rule's subject, in order.
func gist(w words) string {
	w = w.withoutLeadIn().skip("stop|no")
	var stems []string
	for len(w) > 0 {
		rest, skipped := w.cut(negators + "|" + lastingPhrases + "|always|ever|do|please|you|we|i|should|must|can|the|a|an|use|using|prefer|anymore|again")
		if !skipped {
			env := snowballstem.NewEnv(w[0].text)
			english.Stem(env)
			stems, rest = append(stems, env.Current()), w[1:]
		}
		w = rest
	}
	return strings.Join(stems, " ")
}
