package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/afterword/afterword"
)

// statement is what must be known of a user's SQL before SQLite sees it.
type statement struct {
	// text has no closing semicolon, nor anything after it.
	text string
	// words are its keywords and names in lower case, without quotes. Strings are among them, since SQLite takes one for a table's name.
	words []string
	// bare are those of the words that were not quoted.
	bare []string
}

func parse(sql string) (statement, error) {
	parsed, ended := statement{text: sql}, false
	for at := 0; at < len(sql); {
		rest, size := sql[at:], 1
		switch char := rest[0]; {
		case strings.HasPrefix(rest, "--"):
			size = lengthTo(rest, 2, "\n")
		case strings.HasPrefix(rest, "/*"):
			size = lengthTo(rest, 2, "*/")
		case char == ';':
			if !ended {
				parsed.text, ended = sql[:at], true
			}
		case char <= ' ':
		case ended:
			return parsed, afterword.Errorf(afterword.Invalid, "sql runs one statement at a time, and another starts at %.30q", rest)
		case strings.IndexByte("'\"`[", char) >= 0:
			// A doubled quote reads as two strings side by side, which hides nothing.
			closing := strings.Replace(string(char), "[", "]", 1)
			size = lengthTo(rest, 1, closing)
			parsed.words = append(parsed.words, strings.ToLower(strings.TrimSuffix(rest[1:size], closing)))
		case isWord(rune(char)):
			size = len(rest) - len(strings.TrimLeftFunc(rest, isWord))
			word := strings.ToLower(rest[:size])
			parsed.words, parsed.bare = append(parsed.words, word), append(parsed.bare, word)
		}
		at += size
	}
	if len(parsed.bare) == 0 || strings.Contains(sql, "\x00") {
		return parsed, afterword.Errorf(afterword.Invalid, "there is no SQL statement; try: SELECT * FROM lessons")
	}
	return parsed, nil
}

func isWord(char rune) bool {
	return char == '_' || char == '$' || char > unicode.MaxASCII || unicode.IsLetter(char) || unicode.IsDigit(char)
}

// lengthTo returns the length of text up to the end of the first closing after from, or all of it.
func lengthTo(text string, from int, closing string) int {
	if at := strings.Index(text[from:], closing); at >= 0 {
		return from + at + len(closing)
	}
	return len(text)
}

// insertsLessons reports whether the statement is the one write that is allowed. INTO is reserved, so it is there once at most.
func (s statement) insertsLessons() bool {
	into := slices.Index(s.bare, "into")
	if into < 1 || s.bare[into-1] != "insert" || s.bare[0] != "insert" && s.bare[0] != "with" {
		return false
	}
	for at := 2; at < len(s.words); at++ {
		if s.words[at-2] == "insert" && s.words[at-1] == "into" && s.words[at] != "lessons" {
			return false
		}
	}
	return true
}

// reads reports whether the statement starts as a query does. SQLite itself refuses a write behind WITH.
func (s statement) reads() bool {
	return slices.Contains([]string{"select", "with", "values"}, s.bare[0])
}

func refusal(what string) error {
	return afterword.Errorf(afterword.Invalid,
		"%s is refused: sql runs a SELECT, or a plain INSERT INTO lessons. `afterword sql --help` lists the tables", what)
}
