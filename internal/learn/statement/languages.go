package statement

import "strings"

// Outside English only unmistakable openings count: there is no grammar here to judge the rest.
const (
	foreignRules = "ab jetzt|ab sofort|von nun an|in zukunft bitte|verwende immer|benutze immer|nutze immer|verwende niemals|benutze niemals|bitte immer|bitte nie|" +
		"désormais|dorénavant|à partir de maintenant|utilise toujours|n'utilise jamais|ne jamais|" +
		"a partir de ahora|de ahora en adelante|nunca hagas|nunca uses|usa siempre|siempre usa|" +
		"a partir de agora|de agora em diante|nunca use|sempre use|d'ora in poi|usa sempre|" +
		"отныне|всегда используй|никогда не используй"
	foreignFacts = "merk dir|merke dir|denk daran dass|souviens-toi que|rappelle-toi que|retiens que|recuerda que|" +
		"lembre-se de que|lembre-se que|ricorda che|запомни"
)

func otherLanguage(s sentence) (Kind, bool) {
	switch {
	case s.words.startsWith(foreignRules), startsWithAny(s.plain, "从现在开始|从现在起|从今以后|今后|永远不要|绝对不要|请始终|始终使用|앞으로는|앞으로 항상"):
		return Preference, true
	case startsWithAny(s.plain, "以后") && containsAny(s.plain, "都|不要|别|请|必须"):
		return Preference, true
	case startsWithAny(s.plain, "今後|これからは|常に|絶対に") && containsAny(s.plain, "ください|こと|ないで"):
		return Preference, true
	case s.words.startsWith(foreignFacts), startsWithAny(s.plain, "记住|请记住|記住|覚えておいて"):
		return Context, true
	}
	return "", false
}

func startsWithAny(text, choices string) bool { return anyChoice(text, choices, strings.HasPrefix) }

func containsAny(text, choices string) bool { return anyChoice(text, choices, strings.Contains) }

func anyChoice(text, choices string, has func(text, choice string) bool) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if has(text, choice) {
			return true
		}
	}
	return false
}
