package statement

import "strings"

// lastingPhrases say that what is asked holds beyond this task.
const lastingPhrases = "from now on|from here on out|from here on|from this point on|from this point forward|from today on|" +
	"going forward|moving forward|henceforth|in the future|in future|for future reference|for the future|for next time|" +
	"next time|as a general rule|as a rule of thumb|as a rule|in all future sessions|in future sessions|in all future work|for all future changes|for all future work|in all future|for all future|in every session|starting now|starting today"

// oneOffPhrases tie a request to the task at hand.
const oneOffPhrases = "this once|this time|this task|this session|this conversation|this chat|this pr|this ticket|this run|today only|just for today"

const projectPhrases = "in this repo|in this repository|in this project|in this codebase|for this project|on this project|" +
	"for this repo|on this team|in our codebase|in our repo|in our team|around here|in this monorepo"

func isQuestion(s sentence) bool {
	if rest, ok := s.words.cut("can you|could you|would you|will you"); ok {
		rest = rest.skip("please")
		return !rest.startsWith("remember that|always|never|keep in mind") && !rest.hasAny("from now on|going forward")
	}
	if strings.ContainsAny(s.plain, "?？") {
		return true
	}
	return s.words.startsWith("why|how|what|which|who|where|is|are|does|did|should|shall|do you|do we|do i|can we|can i|would it|when do|when should")
}

// remembered returns what follows "remember that" and its like.
func remembered(s sentence) (sentence, bool) {
	w := s.words.skip("can you|could you|would you|will you|please|i want you to|i'd like you to|i need you to|you should|you must|always")
	rest, ok := w.cut("remember|keep in mind|bear in mind|don't forget|do not forget|never forget|for future reference|" +
		"note for the future|note for next time|note for later|for next time|for the record|save to memory|add to memory|" +
		"note that for the future|save this to memory|add this to your memory|commit to memory|memorize|memorise|make a note|take note")
	if !ok || len(rest) == 0 {
		return sentence{}, false
	}
	gap := s.gapBefore(len(s.words) - len(rest))
	if after, pointed := rest.cut("this|that|these|those"); pointed {
		switch {
		case len(after) > 0 && strings.Contains(s.gapBefore(len(s.words)-len(after)), ":"):
			rest, gap = after, ":"
		case len(after) < 2 || after.startsWith("one|for|please|in future|going forward"):
			return s, true // the thing itself is in the conversation, so the statement leans
		case rest.startsWith("that"):
			rest, gap = after, ":"
		}
	}
	rest = rest.skip(lastingPhrases + "|that")
	if after, ok := rest.cut("to"); ok {
		return s.from(after), s.words.hasAny(lastingPhrases + "|always|never|whenever|every time|each time|every|any")
	}
	marked := strings.ContainsAny(gap, ":,—-")
	recalls := rest.startsWith("when|how|what|where|why|me|time|earlier|yesterday") || !marked && rest.startsWith("the|our|my") && !rest.hasAny(finiteVerbs)
	passing := rest.hasAny("yet|yesterday|just now|earlier|last week|right now|today|tonight|i asked|i said|i told|is the name|you were|we were|is just|is only a")
	return s.from(rest), len(rest) >= 2 && !recalls && !passing
}

const finiteVerbs = "is|are|has|have|needs|need|uses|use|runs|run|lives|live|must|should|can|can't|cannot|only|requires|require|" +
	"doesn't|don't|isn't|aren't|always|never|takes|expects|goes|go|returns|listens"

// commands recognises "always" or "never" before a verb that the agent is to carry out.
func commands(w words) bool {
	if w.startsWith("only ever|make it a habit|get into the habit|get in the habit|you're never to|you are never to") {
		return true
	}
	w, _ = w.skip("for now|for the moment|for the time being").cut("can you|could you|would you|will you|make sure that you|make sure you|make sure to|make sure we|be sure to|" +
		"ensure that you|ensure you|try to|let's|lets|it's important that you|it is important that you|it's important to|it is important to|" +
		"i want you to|i'd like you to|i would like you to|i need you to|i expect you to|i'd rather you|" +
		"you should|you must|you need to|you have to|you are to|we should|we must|we need to|we have to")
	w = w.skip("please")
	if rest, ok := w.cut("we always|we never"); ok {
		return isVerbPhrase(rest) && !rest.startsWith("get|see|hit|end|receive|have|seem|lose|run into|reach|know|find|forget|hear")
	}
	if rest, ok := w.cut("i always|i never|i don't ever|i do not ever"); ok {
		return rest.startsWith("want|prefer|use|like")
	}
	if rest, ok := w.cut("always|never|don't ever|do not ever"); ok {
		if rest.startsWith("again") && len(rest) < 3 {
			return false
		}
		rest = rest.skip("always|never|ever|again|please")
		return isVerbPhrase(rest) && !rest.startsWith("get a|get an|get the same|get this|see the same|have this|fail|crash|end up|seem")
	}
	return w.startsWith("under no circumstances|at no point should|on no account")
}

// forbidsForGood recognises a command that ends in "always", "ever" or "again".
func forbidsForGood(w words) bool {
	if rest, ok := w.cut("we don't|we do not"); ok {
		return len(rest) > 1 && rest[len(rest)-1].text == "ever"
	}
	if len(w) > 3 && w.startsWith("use|prefer") && w[2:].hasAny("never") {
		return true // "use pathlib, never os.path"
	}
	if len(w) < 3 || !isImperative(w) {
		return false
	}
	if w.startsWith("don't|do not|no") {
		return w[len(w)-1:].startsWith("ever|anymore|again") || w.hasAny(projectPhrases+"|under any circumstances")
	}
	last, before := w[len(w)-1], w[len(w)-2]
	return last.text == "always" && last.at-before.end > 1 || w.hasAny("at all times|no exceptions|without exception") && !w.startsWith("make|show|keep the")
}

// prescribes recognises "migrations must always…": a rule for a class of things, not for one thing.
func prescribes(w words) bool {
	subject, rest, ok := w.around("should always|should never|must always|must never|are never to|shall never|should not ever")
	if !ok || len(subject) == 0 || len(subject) > 5 || len(rest) == 0 {
		return false
	}
	return !subject.hasAny("the|it|this|that|they|these|those|he|she|which|there|says|said|think|thinks|if|i") && !rest.hasAny("but|happen")
}

// prefers recognises a taste in general, not a choice among what was just offered.
func prefers(w words) bool {
	rest, ok := w.cut("i prefer|we prefer|i generally prefer|i usually prefer|i strongly prefer|i much prefer|i really prefer|my preference is|our preference is")
	return ok && len(rest) > 0 && !rest.startsWith("the|this|that|it|your|yours|option|those|these|a|b") && !rest.hasAny("here|now|today|tomorrow")
}

// namesCustom recognises "our convention is…", "rule: …" and "in this repo we…".
func namesCustom(w words) bool {
	if rest, ok := w.cut("our convention is|our policy is|our rule is|the convention here is|the rule here is|team convention|" +
		"it's our policy to|it is our policy to|house rule|new rule|general rule|golden rule|standing rule|hard rule|ground rule|rule of thumb|team policy|project convention"); ok {
		return len(rest) >= 2
	}
	w = w.skip("one|a|another")
	if len(w) > 3 && oneOf(w[0].text, "rule|policy|convention") && w[1].at-w[0].end > 1 {
		return true
	}
	before, after, ok := w.around(projectPhrases)
	if !ok {
		return false
	}
	if len(before) == 0 {
		if commands(after) || after.startsWith("use|prefer|don't|do not") {
			return true
		}
		before = after
	}
	rest, ok := before.cut("we")
	rest = rest.skip("don't|do not|only|always|never")
	return ok && isVerbPhrase(rest) && !rest.startsWith("have|need|get|see|want")
}

// corrects recognises a custom that is set against something else: "don't use mocks, we use fixtures", "we use pnpm, not npm".
func corrects(s sentence) bool {
	before, after, ok := s.words.around("we use|we only use|we prefer")
	switch {
	case !ok || len(after) == 0:
		return false
	case len(before) > 0:
		return before.skip("no").startsWith("don't|do not|stop") && strings.ContainsAny(s.gapBefore(len(before)), ",;:—-")
	}
	chosen, _, contrasted := after.around("not|never|instead of|rather than|and never")
	return contrasted && len(chosen) > 0 && !chosen.hasAny("and|but|so|it|which|that|is|are|does|do")
}

// setsHabit recognises "whenever you…, do…" and a condition followed by "always" or "never".
func setsHabit(s sentence) bool {
	before, after, ok := s.words.around("whenever you|every time you|each time you|any time you|anytime you|whenever we|" +
		"whenever i ask|whenever i say|every time i ask|when i say|before every|after every|before each commit|before any")
	if ok {
		return len(after) >= 1 && !after.startsWith("can|want|like|are ready|get a chance|have time|have a") &&
			(isImperative(before) && !before.startsWith("make|add|write|create|implement|call|reset|clear") || len(before) == 0 && s.hasLaterCommand())
	}
	if !s.words.startsWith("when|if|before|after|for|in|on|while") {
		return false
	}
	before, _, ok = s.words.around("always|never")
	return ok && before.hasAny("you|writing|editing|adding|committing|creating|making|using|working|changing|pushing") &&
		!before[len(before)-1:].startsWith("you|i|we|they|it|tests|is|are|will|would|can") && commands(s.words[len(before):])
}

// hasLaterCommand reports whether a command follows the sentence's opening clause.
func (s sentence) hasLaterCommand() bool {
	for i := 3; i < len(s.words); i++ {
		if strings.Contains(s.gapBefore(i), ",") {
			return !s.words[i:].startsWith("so") && isImperative(s.words[i:].withoutLeadIn())
		}
	}
	return len(s.words) > 4 && s.words[3:].hasAny("run|update|add|use|make sure|always|please|also|ask|check") && !s.words.hasAny("it|fails|breaks")
}

// looksAhead recognises a command or a rule beside "from now on" and its like.
func looksAhead(s sentence) bool {
	before, after, ok := s.words.around(lastingPhrases + "|by default|in general")
	if !ok {
		return false
	}
	phrase := s.words[len(before) : len(s.words)-len(after)]
	sure := phrase.startsWith("from|henceforth|as a|starting")
	opens := len(before) == 0 || oneOf(before[len(before)-1].text, "and|but|so|please") || strings.ContainsAny(s.gapBefore(len(before)), ",;:—")
	if after = after.withoutLeadIn(); opens && len(after) > 1 {
		// Unless a comma ends it, a weak cue may be the start of something else: "in the future tense".
		if !sure && !strings.ContainsAny(s.gapBefore(len(before)+len(phrase)), ",:") && !after.startsWith(commandOpenings) {
			return false
		}
		return directs(after, sure || phrase.startsWith("going|moving"))
	}
	if len(before) == 0 || len(after) > 0 && !strings.ContainsAny(s.gapBefore(len(s.words)-len(after)), ",;") {
		return false
	}
	if sure || phrase.startsWith("going|moving|in future|next time") {
		return directs(before, sure)
	}
	return before.startsWith("use|don't|do not|avoid|ask|prefer|always|never") && !phrase.startsWith("by default")
}

const commandOpenings = "i|we|we're|we'll|you|let's|lets|all|every|always|never|don't|do|use|ask|run|keep|put|add|write|avoid|prefer|make|check|fix|only|stop|tell|try|include"

// directs reports whether words tell the agent what to do. After a sure cue, a plain declaration does too.
func directs(w words, sure bool) bool {
	w = w.skip("can you|could you|would you|please")
	switch {
	case w.startsWith("i want|i'd like|i would like|i expect|i prefer|you should|you must|you need|you will|you're|you are|let's|lets"):
		return true
	case w.startsWith("with|it|it's|i|i'll|i'm|there|that|that's|things") || w.hasAny("might|maybe|may|probably|could"):
		return false
	case w.startsWith("when|if|before|after|you"):
		return sure || w.hasAny("you")
	}
	return isImperative(w) || sure || w.startsWith("all|every|no") && w.hasAny("should|must|need|needs")
}

// leans reports whether a statement points at something outside itself, or is temporary.
func leans(w words) bool {
	if w.hasAny("for now|for the moment|for the time being|until|this week|temporarily|the above|as above|like so|the same way|" +
		"the first option|the second option|the first one|the second one|the other one|the latter|the former") {
		return true
	}
	content := 0 // words so far that a pronoun could stand for, and the verb
	for i, current := range w {
		rest := w[i+1:]
		switch current.text {
		case "this", "these", "those":
			if !rest.startsWith("repo|repository|project|codebase|team|monorepo|app|service|package|point|machine|company|org") {
				return true
			}
		case "that":
			if len(rest) == 0 || rest.startsWith("one") || content <= 1 && !w[:i].hasAny("assume|sure|ensure|check|verify|important|remember|note|say|claim") ||
				i > 0 && oneOf(w[i-1].text, "like|in|to|from|with|on|of|for") {
				return true
			}
		case "it", "them":
			if content <= 1 && !rest.startsWith("is|short|simple|a habit") {
				return true
			}
		default:
			if !oneOf(current.text, "always|never|ever|don't|not|from|now|on|going|forward|in|the|future|next|time|you|should|must|please|we|i|want|to") {
				content++
			}
		}
	}
	return false
}
