package secret

import "strings"

// findURLPasswords finds the password in scheme://user:password@host, and a token given in place of the user.
func findURLPasswords(spans []span, text string) []span {
	for start := range ends(text, "://") {
		address, _, _ := strings.Cut(ahead(text, start)[start:], "://")
		userinfo := userinfoOf(address[:skip(address, 0, isBare)])
		user, password, ok := strings.Cut(userinfo, ":")
		if len(user) >= 20 && every(user, isAlnum) && isRandom(user) {
			spans = append(spans, span{start, start + len(user)})
		}
		if ok && !isPlaceholder(password) {
			spans = append(spans, span{start + len(user) + 1, start + len(userinfo)})
		}
	}
	return spans
}

// userinfoOf returns what precedes the host. People leave @, / and # in passwords unescaped, so a colon that
// starts no port is taken to start a password.
func userinfoOf(address string) string {
	authority := firstOf(address, "/?#")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return authority[:at]
	}
	user, port, ok := strings.Cut(authority, ":")
	if !ok || every(port, isDigit) || isPlaceholder(port) || !every(user, isDotted) {
		return ""
	}
	return address[:max(0, strings.IndexByte(address, '@'))]
}

// firstOf returns text up to the first of the separators.
func firstOf(text, separators string) string {
	if at := strings.IndexAny(text, separators); at >= 0 {
		return text[:at]
	}
	return text
}

// findWebhookURLs finds chat webhooks, whose path is the credential.
func findWebhookURLs(spans []span, text string) []span {
	for _, address := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		for start := range ends(text, address) {
			end := skip(ahead(text, start), start, func(c byte) bool { return isWord(c) || c == '/' })
			if end-start >= 24 {
				spans = append(spans, span{start, end})
			}
		}
	}
	return spans
}
