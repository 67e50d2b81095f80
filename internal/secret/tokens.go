package secret

import "strings"

// provider is the shape of one issuer's tokens: a prefix, then at least length bytes of a class.
type provider struct {
	prefix string
	length int
	body   func(byte) bool
}

// shortestToken is the least that any provider's prefix and body add up to.
const shortestToken = 15

var providers = [...]provider{
	{"awt_", 32, isAlnum}, // Afterword
	{"ghp_", 20, isAlnum}, // GitHub
	{"gho_", 20, isAlnum},
	{"ghu_", 20, isAlnum},
	{"ghs_", 20, isAlnum},
	{"ghr_", 20, isAlnum},
	{"github_pat_", 22, isWord},
	{"glpat-", 20, isDotted}, // GitLab
	{"glptt-", 20, isDotted},
	{"glrt-", 20, isDotted},
	{"gldt-", 20, isDotted},
	{"sk-", 20, isWord},       // OpenAI, Anthropic and others
	{"sk_live_", 10, isAlnum}, // Stripe
	{"sk_test_", 10, isAlnum},
	{"rk_live_", 10, isAlnum},
	{"rk_test_", 10, isAlnum},
	{"whsec_", 20, isAlnum},
	{"AKIA", 16, isUpperOrDigit}, // AWS
	{"ASIA", 16, isUpperOrDigit},
	{"AIza", 30, isWord}, // Google
	{"GOCSPX-", 20, isWord},
	{"ya29.", 20, isDotted},
	{"xoxb-", 10, isWord}, // Slack
	{"xoxp-", 10, isWord},
	{"xoxa-", 10, isWord},
	{"xoxr-", 10, isWord},
	{"xoxs-", 10, isWord},
	{"xapp-", 20, isWord},
	{"npm_", 30, isAlnum},
	{"pypi-", 40, isWord},
	{"rubygems_", 40, isAlnum},
	{"dckr_pat_", 20, isWord},
	{"hf_", 30, isAlnum},    // Hugging Face
	{"gsk_", 40, isAlnum},   // Groq
	{"xai-", 40, isAlnum},   // xAI
	{"pplx-", 40, isAlnum},  // Perplexity
	{"r8_", 30, isAlnum},    // Replicate
	{"SG.", 40, isDotted},   // SendGrid
	{"hvs.", 24, isWord},    // Vault
	{"shpat_", 32, isAlnum}, // Shopify
	{"shpss_", 32, isAlnum},
	{"dop_v1_", 40, isAlnum}, // DigitalOcean
	{"lin_api_", 30, isAlnum},
	{"ntn_", 40, isAlnum},  // Notion
	{"sbp_", 40, isAlnum},  // Supabase
	{"glsa_", 32, isWord},  // Grafana
	{"ATATT3", 40, isWord}, // Atlassian
	{"tskey-", 20, isWord}, // Tailscale
	{"AGE-SECRET-KEY-1", 40, isAlnum},
}

func isUpperOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }

// findTokens finds credentials that are known by their shape. Only an unusually long word can hold one.
func findTokens(spans []span, text string) []span {
	for start := 0; start < len(text); start++ {
		end := skip(text, start, isDotted)
		if end-start >= shortestToken {
			spans = findTokensInWord(spans, text[:skipBack(text, end, func(c byte) bool { return c == '.' })], start)
		}
		start = end
	}
	return spans
}

// findTokensInWord searches the word that runs from start to the end of text.
func findTokensInWord(spans []span, text string, start int) []span {
	for i := start; i+shortestToken <= len(text); i++ {
		if !startsWord(text, i) {
			continue
		}
		if length := tokenLength(ahead(text, i)[i:]); length > 0 {
			end := i + length
			if length == maxValue {
				end = len(text)
			}
			spans = append(spans, span{i, end})
			i = end - 1
		}
	}
	return spans
}

// startsWord also sees past the escapes that logs put before a word: \n, %20 and a terminal colour.
func startsWord(text string, i int) bool {
	switch {
	case i == 0 || !isAlnum(text[i-1]):
		return true
	case i >= 2 && text[i-2] == '\\', i >= 3 && text[i-3] == '%':
		return true
	case text[i-1] == 'm':
		code := skipBack(text, i-1, func(c byte) bool { return isDigit(c) || c == ';' })
		return code > 0 && text[code-1] == '['
	}
	return false
}

// tokenLength is the length of the token that word starts with, or 0.
func tokenLength(word string) int {
	if strings.HasPrefix(word, "eyJ") {
		return jwtLength(word)
	}
	for i := range providers {
		p := &providers[i]
		if word[0] != p.prefix[0] || !strings.HasPrefix(word, p.prefix) {
			continue
		}
		const sample = 64 // enough to judge by
		end := skip(word[:min(len(word), sample)], len(p.prefix), p.body)
		if body := word[len(p.prefix):end]; len(body) >= p.length && !isPhrase(body) {
			return skip(word, end, p.body)
		}
	}
	return 0
}

// jwtLength expects a header, claims and a signature. Claims can be longer than the look ahead.
func jwtLength(word string) int {
	header, rest, ok := strings.Cut(word, ".")
	claims, _, signed := strings.Cut(rest, ".")
	if ok && len(header) >= 10 && (signed && len(claims) >= 3 || len(word) == maxValue) {
		return len(word)
	}
	return 0
}

// findPrivateKeys finds PEM and PGP private keys, also with escaped line ends or with their end cut off.
func findPrivateKeys(spans []span, text string) []span {
	const begin, dashes = "-----BEGIN ", "-----"
	done := 0
	for at := range ends(text, begin) {
		label, _, ok := strings.Cut(text[at:min(len(text), at+50)], dashes)
		if at < done || !ok || !strings.Contains(label, "PRIVATE KEY") {
			continue
		}
		body := at + len(label) + len(dashes)
		end := keyMaterialEnd(text, body)
		if length, ok := closedKeyLength(text[body:], "-----END "+label+dashes); ok {
			end = body + length
		}
		if end > body {
			spans = append(spans, span{at - len(begin), end})
			done = end
		}
	}
	return spans
}

// closedKeyLength finds the footer, unless only prose lies before it.
func closedKeyLength(rest, footer string) (length int, ok bool) {
	next := strings.Index(rest, "-----")
	if next < 0 || !strings.HasPrefix(rest[next:], footer) {
		return 0, false
	}
	body := rest[:next]
	return next + len(footer), strings.Contains(body, "\n") || strings.Contains(body, `\n`) || keyMaterialEnd(body, 0) > 0
}

// keyMaterialEnd returns the end of the lines of Base64 that start at from, or from if there are none.
func keyMaterialEnd(text string, from int) int {
	const shortestLine = 16
	end := from
	for i := from; i < len(text); {
		switch {
		case text[i] <= ' ':
			i++
		case strings.HasPrefix(text[i:], `\n`), strings.HasPrefix(text[i:], `\r`):
			i += 2
		default:
			next := skip(text, i, isBase64)
			if next-i < shortestLine {
				return end
			}
			i, end = next, next
		}
	}
	return end
}
