package note

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// The limits on a note, in bytes.
const (
	MaxText  = 16 << 10
	MaxQuote = 4 << 10
	maxName  = 1 << 10 // a key, tag, path or glob
	maxNames = 200     // tags, and files
)

// kinds returns every kind of note.
func kinds() []afterword.Kind {
	return []afterword.Kind{
		afterword.KindDecision, afterword.KindFinding, afterword.KindPreference, afterword.KindConstraint, afterword.KindContext,
		afterword.KindPattern, afterword.KindPitfall, afterword.KindLearning, afterword.KindLesson,
	}
}

// CheckKind refuses an unknown kind. No kind is fine.
func CheckKind(kind afterword.Kind) error {
	return suggest.OneOf("kind", cmp.Or(kind, afterword.KindFinding), kinds()...)
}

// tidy checks a draft and returns it with its defaults, and with its lists clean.
func tidy(draft afterword.Draft) (afterword.Draft, error) {
	draft.Text, draft.Key = strings.TrimSpace(draft.Text), strings.TrimSpace(draft.Key)
	draft.Kind = cmp.Or(draft.Kind, afterword.KindFinding)
	draft.Scope = cmp.Or(draft.Scope, afterword.ScopeProject)
	if !strings.ContainsFunc(draft.Text, func(char rune) bool { return unicode.IsGraphic(char) && !unicode.IsSpace(char) }) {
		return draft, afterword.Errorf(afterword.Invalid, "the note is empty: give its text")
	}
	if len(draft.Tags) > maxNames || len(draft.Files) > maxNames {
		return draft, afterword.Errorf(afterword.Invalid, "a note has at most %d tags and %d files", maxNames, maxNames)
	}
	draft.Tags = distinct(draft.Tags, func(tag string) string { return tag })
	draft.Files = distinct(draft.Files, cleanAnchor)
	for _, name := range slices.Concat(draft.Tags, draft.Files) {
		if err := op.Within("a tag or path", name, maxName); err != nil {
			return draft, err
		}
	}
	return draft, cmp.Or(
		op.Within("the note", draft.Text, MaxText), op.Within("the quote", draft.Quote, MaxQuote),
		op.Within("the reference", draft.Ref, MaxQuote), op.Within("the key", draft.Key, maxName),
		CheckKind(draft.Kind), suggest.OneOf("scope", draft.Scope, afterword.ScopeProject, afterword.ScopeOrg, afterword.ScopeGlobal),
		checkTrigger(draft),
	)
}

// CheckDraft refuses, without the store, what the caller could not write.
func CheckDraft(c *op.Call, draft afterword.Draft) error {
	_, err := build(c, Entry{Finding: wire.Finding{Draft: draft}})
	return err
}

// checkLimits bounds what a record has beyond its draft. PostgreSQL cannot index more than about 2.7 KB.
func (r *Record) checkLimits() error {
	return cmp.Or(
		op.Within("the reason", r.Reason, MaxQuote), op.Within("the fix", r.Fix, MaxQuote), op.Within("the fingerprint", r.Fingerprint, maxName),
		op.Within("the memory file's path", r.Source.File, maxName), op.Within("the run's id", r.Source.Run, maxName),
		op.Within("the author", r.Source.Actor, maxName),
	)
}

func checkTrigger(draft afterword.Draft) error {
	if draft.Block && draft.WhenCommand == "" && draft.WhenFile == "" && len(draft.Files) == 0 {
		return afterword.Errorf(afterword.Invalid, "a blocking note must say what it blocks: add --when-command, --when-file or --file")
	}
	if !doublestar.ValidatePattern(draft.WhenFile) {
		return afterword.Errorf(afterword.Invalid, "the file glob %.100q is not valid: check its brackets and braces", draft.WhenFile)
	}
	return cmp.Or(op.Within("the command glob", draft.WhenCommand, maxName), op.Within("the file glob", draft.WhenFile, maxName))
}

func distinct(values []string, clean func(string) string) []string {
	result := []string{}
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" && !slices.Contains(result, clean(value)) {
			result = append(result, clean(value))
		}
	}
	return result
}

func cleanAnchor(anchor string) string {
	file, symbol, _ := strings.Cut(anchor, "#")
	if file = path.Clean(strings.ReplaceAll(file, `\`, "/")); symbol == "" {
		return file
	}
	return file + "#" + symbol
}

// Fold returns text without the differences that leave a note the same: case, spacing, Unicode form and closing punctuation.
func Fold(text string) string {
	folded := strings.Join(strings.Fields(strings.ToLower(strings.ToUpper(norm.NFKC.String(text)))), " ")
	return cmp.Or(strings.TrimRight(folded, " .!?,;:。、।۔؟"), folded)
}

// Digest is equal for two notes exactly when they are the same note.
func Digest(kind afterword.Kind, text string) string { return digest(kind, Fold(text)) }

// Digests returns a text's [Digest] under every kind.
func Digests(text string) (all []string) {
	folded := Fold(text)
	for _, kind := range kinds() {
		all = append(all, digest(kind, folded))
	}
	return all
}

func digest(kind afterword.Kind, folded string) string {
	sum := sha256.Sum256([]byte(string(kind) + "\x00" + folded))
	return hex.EncodeToString(sum[:12])
}
