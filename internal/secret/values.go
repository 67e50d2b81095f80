package secret

import "strings"

// isPlaceholder reports whether value stands for a secret, or for none, rather than being one.
func isPlaceholder(value string) bool {
	if !some(value, func(c byte) bool { return isAlnum(c) || c >= 0x80 }) || strings.Contains(value, Marker[:len(Marker)-1]) {
		return true
	}
	switch value[0] {
	case '<', '{', '[', '(':
		return true
	case '$', '#':
		rest := value[1:]
		return rest[0] == '{' || rest[0] == '(' || value[0] == '$' && (isVariable(rest) || isIdentifier(rest) || every(rest, isDigit))
	case '%':
		return len(value) == 2 || value[1] == '(' || strings.Count(value, "%s") > 1 || strings.HasSuffix(value, "%")
	}
	return strings.HasSuffix(value, "...") || strings.HasSuffix(value, "…") ||
		every(value, func(c byte) bool { return c == 'x' || c == 'X' || c == '-' }) ||
		oneOf(firstOf(value, "-_"), "your") ||
		oneOf(value, "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", "empty", "unset",
			"required", "optional", "string", "str", "text", "bytes", "redacted", "inherit", "include", "omit", "write", "read")
}

// isCode reports whether an unquoted value is an expression or a path that leads to the secret.
func isCode(value string) bool {
	for _, prefix := range [...]string{"/", "./", "../", "~/"} {
		if rest, ok := strings.CutPrefix(value, prefix); ok {
			return isIdentifier(strings.ReplaceAll(rest, "/", "."))
		}
	}
	head := strings.TrimLeft(firstOf(value, "([<"), "&*$@")
	for _, member := range [...]string{"::", "->", "?."} {
		head = strings.ReplaceAll(head, member, ".")
	}
	isCall, isMember := strings.ContainsAny(value, "([<"), strings.Contains(head, ".")
	return isIdentifier(head) && (isCall || isMember) || isCall && isMember && every(head, isDotted)
}

// isIdentifier reports whether text is made of words, as names are and generated secrets are not.
func isIdentifier(text string) bool {
	if text == "" || isDigit(text[0]) || !every(text, isDotted) {
		return false
	}
	words, digits := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c):
			digits++
		case isLetter(c) && (i == 0 || !isLetter(text[i-1]) || isUpper(c) && isLower(text[i-1])):
			words++
		}
	}
	return digits == 0 && (words <= 2 || len(text) >= 3*words) || digits <= 3 && words >= 3 && len(text) >= 5*words
}

// isPhrase reports whether text is short words joined by punctuation, like "learn-is-a-library-for-python3".
func isPhrase(text string) bool {
	words := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		words++
		letters := word[:skipBack(word, len(word), isDigit)]
		if len(letters) > 15 || len(word)-len(letters) > 4 || !every(letters, isLower) && !every(letters, isUpper) {
			return false
		}
	}
	return words > 1
}

// isRandom reports whether value looks generated.
func isRandom(value string) bool {
	if len(value) < 8 || !every(value, func(c byte) bool { return ' ' < c && c < 0x80 }) || isPhrase(value) && !some(value, isDigit) {
		return false
	}
	if some(value, isDigit) {
		return some(value, isLetter) && !isIdentifier(value) && !isTerm(value) || len(value) >= 16 && every(value, isDigit)
	}
	return len(value) >= 20 && every(value, isBase64) && !isIdentifier(strings.ReplaceAll(value, "/", "."))
}

// isUnlikeProse reports whether a word in a sentence can only be a password: "hunter2", but not "hashed" or "sha256".
func isUnlikeProse(value string) bool {
	if len(value) < 6 || isTerm(value) {
		return false
	}
	return some(value, isDigit) || strings.ContainsAny(strings.TrimRight(value, "!?"), "!@#$%^&+")
}

// isTerm knows the words with digits that describe a secret: "base64-encoded", "argon2id", "256-bit".
func isTerm(value string) bool {
	letters := skip(value, 0, isLetter)
	if letters == 0 {
		unit := strings.TrimLeft(value, "0123456789")
		return oneOf(strings.TrimSuffix(strings.TrimPrefix(unit, "-"), "s"), "bit", "byte", "char", "character", "digit", "hour", "day")
	}
	return len(value) <= 20 && oneOf(value[:letters],
		"sha", "md", "base", "utf", "argon", "pbkdf", "aes", "rsa", "hmac", "hs", "rs", "es", "ed", "oauth", "uuid", "uuidv", "varchar")
}
