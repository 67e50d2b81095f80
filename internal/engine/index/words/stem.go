package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

type stem struct {
	term  string
	fluff bool // a function word or a lone letter
}

func stemOf(written string) stem {
	word := strings.Map(foldRune, written)
	if !isASCII(word) {
		word = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe").Replace(word)
	}
	if len(word) == 1 && word[0] > '9' || isFunctionWord(word) {
		return stem{term: word, fluff: true}
	}
	return stem{term: dropEnding(word)}
}

// foldRune lowers a letter, removes the strokes that Unicode does not treat as accents, and drops
// the joints of an identifier. Dots stay, so that versions 1.12 and 11.2 differ.
func foldRune(r rune) rune {
	switch r = unicode.ToLower(r); r {
	case '_', '-':
		return -1
	case 'ı':
		return 'i'
	case 'ø':
		return 'o'
	case 'ł':
		return 'l'
	case 'đ':
		return 'd'
	case 'ς':
		return 'σ'
	}
	return r
}

func dropEnding(word string) string {
	if last, _ := utf8.DecodeLastRuneInString(word); unicode.Is(unicode.Cyrillic, last) {
		env := snowballstem.NewEnv(word)
		russian.Stem(env)
		return env.Current()
	}
	if len(word) < 3 || strings.ContainsAny(word, ".0123456789") {
		return word
	}
	env := snowballstem.NewEnv(americanSpelling(regularForm(word)))
	english.Stem(env)
	return env.Current()
}

// americanSpelling lets "normalised" meet "normalize" and "colours" meet "color". A word that it
// misspells, such as "promise", is misspelled alike in notes and queries.
func americanSpelling(word string) string {
	for _, rule := range [...]struct{ british, american string }{
		{"isation", "ization"}, {"ising", "izing"}, {"ise", "ize"}, {"yse", "yze"}, {"our", "or"}, {"ogue", "og"},
	} {
		if at := strings.LastIndex(word, rule.british); at >= 3 && len(word)-at-len(rule.british) <= 2 {
			return word[:at] + rule.american + word[at+len(rule.british):]
		}
	}
	return word
}

// regularForm undoes the irregular English forms that a stemmer cannot.
func regularForm(word string) string {
	if _, rest, found := strings.Cut(irregularForms, " "+word+"="); found {
		word, _, _ = strings.Cut(rest, " ")
	}
	return word
}

const irregularForms = " added=add adding=add ate=eat began=begin begun=begin bought=buy broke=break broken=break brought=bring built=build" +
	" came=come caught=catch children=child chose=choose chosen=choose drew=draw drawn=draw drove=drive driven=drive" +
	" failure=fail failures=fail fell=fall felt=feel flew=fly forgot=forget forgotten=forget found=find froze=freeze frozen=freeze" +
	" gave=give given=give goes=go gone=go went=go got=get gotten=get grew=grow grown=grow heard=hear held=hold hid=hide hidden=hide hung=hang" +
	" indices=index kept=keep knew=know known=know learnt=learn lost=lose made=make meant=mean met=meet paid=pay ran=run" +
	" rebuilt=rebuild rewrote=rewrite rewritten=rewrite said=say saw=see seen=see sent=send shown=show sold=sell spent=spend" +
	" spoke=speak spoken=speak taken=take took=take taught=teach thought=think threw=throw thrown=throw told=tell" +
	" won=win wrote=write written=write apis=api uris=uri cpus=cpu gpus=gpu skus=sku "

func isFunctionWord(word string) bool {
	return strings.Contains(functionWords, " "+word+" ")
}

const functionWords = " about above after again all also although always am an and another any anyone anything are as at" +
	" be because been before being below between both but by can cannot could did do does doing dont during each either" +
	" else etc even ever every everything few for from had has have having he her here hers herself him himself his how" +
	" however if in into is it its itself just may me might more most much must my myself neither never no nor not of" +
	" on once only onto or other others our ours over own per please pls rather really same shall she should since so" +
	" some someone something such than that the their theirs them themselves then there these they this those though" +
	" through thus to too until upon us very via was we were what when whenever where whether which while who whom whose" +
	" why will with within without would yet you your yours "
