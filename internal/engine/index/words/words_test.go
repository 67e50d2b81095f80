package words

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func terms(text string) []string {
	var splitter Splitter
	var all []string
	for _, token := range splitter.Split(text) {
		all = append(all, token.Term)
	}
	return all
}

func TestSplit(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"The invoices are rounding":          "invoic round",
		"parseHTTPHeader":                    "pars http header parsehttphead",
		"src/cart/total.go:41":               "src cart total go total.go 41",
		"v2.9.10":                            "v2 9 10 v2.9.10",
		"URLs s3a 40P01 sha256":              "url s3a 40p01 sha 256 sha256",
		`can't parse key="a" (NOT -x*)`:      "pars key",
		"Marta's __init__":                   "marta init",
		"清缓存":                                "清 清缓 缓 缓存 存",
		"to be or not":                       "to be or not",
		"!!! \xff":                           "",
		"blob " + strings.Repeat("ab", 5000): "blob",
	} {
		if got := strings.Join(terms(text), " "); got != want {
			t.Errorf("Split(%.40q) = %q, want %q", text, got, want)
		}
	}
}

func TestSpellingsMeet(t *testing.T) {
	t.Parallel()
	for query, text := range map[string]string{
		"retries":            "retried",
		"allocate_discount":  "allocateDiscount",
		"round cents":        "RoundCents",
		"db-pool-max":        "DB_POOL_MAX",
		"cafe":               "Café",
		"re\u0301sume\u0301": "résumé",
		"STRASSE":            "Straße",
		"lodz":               "Łódź",
		"istanbul":           "İstanbul",
		"ＡＰＩ":                "APIs",
		"normalize colors":   "normalised colour",
		"build":              "built",
		"кэш":                "очистка кэша",
		"οδος":               "ΟΔΌΣ",
		"缓存":                 "改税率后要清缓存",
		"税":                  "改税率后要清缓存",
		"キャッシュ":              "税率を変えたらｷｬｯｼｭを消す",
		"redis":              "用Redis做缓存",
		"캐시":                 "캐시를 비운다",
		"แคช":                "ล้างแคชก่อน",
		"कैश":                "कैश साफ़ करें",
	} {
		have := terms(text)
		for _, term := range terms(query) {
			if !slices.Contains(have, term) {
				t.Errorf("%q has the term %q, which is not among %q of %q", query, term, have, text)
			}
		}
	}
}

func TestFamiliarity(t *testing.T) {
	t.Parallel()
	var splitter Splitter
	for word, want := range map[string]Familiarity{
		"Thanks": Chatter, "fixing": Chatter, "the": Chatter, "7": Chatter, "する": Chatter,
		"tests": Everyday, "42": Everyday, "webhook": Distinctive, "8100": Distinctive,
	} {
		if got := splitter.Split(word)[0].Familiarity(); got != want {
			t.Errorf("%q has familiarity %d, want %d", word, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"RoundCents in cart/total.go", "改税率 l'été", "a''b..c__d-\xff", "ﷺ e\u0301\u0e31"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range terms(text) {
			if term == "" || !utf8.ValidString(term) || strings.Contains(term, " ") {
				t.Errorf("%q yields the term %q", text, term)
			}
		}
	})
}
