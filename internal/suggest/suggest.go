// Package suggest turns a mistyped word into an error that names the right one.
package suggest

import (
	"slices"
	"strings"

	"github.com/afterword/afterword"
)

// OneOf returns nil if value is among the choices, and else an error that lists them. What names the value: "kind".
func OneOf[T ~string](what string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	list := strings.Join(words, ", ")
	if near := Nearest(string(value), words); near != "" {
		return afterword.Errorf(afterword.Invalid, "unknown %s %.60q: did you mean %q? The choices are %s", what, value, near, list)
	}
	return afterword.Errorf(afterword.Invalid, "unknown %s %.60q: the choices are %s", what, value, list)
}

// Nearest returns the choice that word is a likely slip for, or "".
func Nearest(word string, choices []string) string {
	nearest, least := "", min(3, len(word)/2+1)
	for _, choice := range choices {
		if len(word) > len(choice)+least {
			continue
		}
		if edits := distance([]rune(strings.ToLower(word)), []rune(strings.ToLower(choice))); edits < least {
			nearest, least = choice, edits
		}
	}
	return nearest
}

func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			substitution := diagonal
			if a[i] != b[j] {
				substitution++
			}
			diagonal = row[j+1]
			row[j+1] = min(substitution, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
