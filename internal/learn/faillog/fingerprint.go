package faillog

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// volatile is what differs between two runs of the same failure, and what stands in for it. Order matters.
var volatile = []struct {
	words *pattern
	mask  string
}{
	{newPattern(`(?i)(?:(?:/private)?/var/folders|/var/tmp|\B/tmp|\b[a-z]:\\\S*\\temp)[\\/][^\s:'"\x60)]*`), "TMP"},
	{newPattern(`(^|[\s'"(])(?:\.{1,2}/)+`), "$1"},
	{newPattern(`(?:\b[A-Za-z]:|\B)(?:[\\/][\w@+.~-]+)+[\\/]`), ""}, // the folders of an absolute path
	{newPattern(`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b`), "0"},
	{newPattern(`(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|0x[0-9a-f]+|[0-9a-f]{7,}\b|\d{6,}`), "0"},
	// Digits that end a name stay: TS2322 is not TS2345, nor test_v1 test_v2.
	{newPattern(`\b\d+(?:[-:.,T]\d+)*(?:Z|[nµm]?s\b|m\d[\d.]*s\b)?`), "0"},
	{newPattern(`(\.\w+)(?:\(0\)|:0)(?::| -)`), "$1:"}, // tsc writes a place one way on a terminal, and another in CI
}

// fingerprint hashes a failure's own words, without what changes from run to run.
func fingerprint(words string) string {
	for _, v := range volatile {
		words = v.words.regexp().ReplaceAllString(words, v.mask)
	}
	words = strings.Join(strings.Fields(strings.ReplaceAll(words, `\`, "/")), " ")
	sum := sha256.Sum256([]byte(words))
	return hex.EncodeToString(sum[:8])
}
