package review

import (
	"regexp"
	"strings"
	"sync"
)

// cues are the turns of phrase by which a sentence is judged. They are matched in lower case, with code spans replaced by "§".
type cues struct {
	// What a sentence asks for.
	rule, terse, idiom, occasion, firm, hedged, leading, probing, opinion, imperative, verbFirst *regexp.Regexp
	// What makes it last.
	alternative, precedent, hazard, cured, practice, reason *regexp.Regexp
	// What ties it to one patch.
	wording, tidying, patch, local, doubt *regexp.Regexp
	// What is no request at all.
	chatter, praise, passing, earnest, retraction, acceptance *regexp.Regexp
	// How it leans on its surroundings.
	anaphor, deictic *regexp.Regexp
	// Whether the other cues can read it.
	english, foreign, foreignChatter, identifier *regexp.Regexp
}

const (
	// clause matches where a clause can begin, with the small words that may precede its verb.
	clause = `(?:^|[;:,] |[-–—] )(?:(?:and|but|so|also|then|just|please|pls|instead|rather|better|ideally|generally),? )*`

	// thing is what a rule without a verb names.
	thing = `(?:[^ ,]+ ){0,2}[^ ,]+`

	verbs = `use|add|call|check|validate|verify|handle|return|wrap|close|release|free|clear|reset|escape|sanitize|sanitise|quote|log|pass|` +
		`keep|make|move|put|extract|split|reuse|prefer|avoid|stop|guard|lock|hold|take|store|read|write|set|define|declare|document|test|cover|assert|` +
		`throw|raise|catch|propagate|await|cancel|retry|limit|cap|bound|batch|cache|paginate|index|sort|compare|convert|parse|encode|hash|round|` +
		`pin|bump|update|regenerate|run|import|export|inject|mock|name|prefix|mark|include|follow|stick|switch|replace|rename|remove|drop|delete|` +
		`ensure|initialize|initialise|register|require|restrict|reject|fail|send|fetch|load|route|go through|leave|let|treat|give|create|emit|translate|skip|disable|defer`
)

var cuePatterns = sync.OnceValue(func() *cues {
	re := regexp.MustCompile
	words := func(alternatives ...string) *regexp.Regexp {
		return re(`(?:^|[^\w'])(?:` + strings.Join(alternatives, "|") + `)(?:$|[^\w'])`)
	}
	return &cues{
		rule: re(clause + `(?:never|always|avoid|prefer|don't|do not) \S|^no (?:more )?(?:§|[\w-]+ (?:[\w-]+ )?(?:in|inside|outside|allowed|please)\b)|` + words(
			`(?:should|must|we|to) (?:always|never)`, `^(?:[a-z-]+ ){1,2}(?:is|are) (?:always|append-only|immutable|off limits)`, `(?:moving|migrating|moved) (?:away|off)|phasing out|(?:for|in) new code`, `must(?: not|n't)?`, `i(?:'d| would)? (?:avoid|prefer)`,
			`we (?:generally |usually |typically |normally |only |try to |tend to )?(?:use|prefer|avoid|keep|put|require|store|name|treat)`,
			`we (?:don't|do not|no longer) (?:do|allow|want|support|commit|expose|accept|edit|panic|`+verbs+`)`,
			`convention|policy|our (?:existing |code |coding )?style|generally,|as a rule|in general|rule of thumb|style guide|(?:our|per the|coding|contributing) guidelines?|best practice|going forward|from now on|in (?:the )?future|next time`,
			`in this (?:repo|repository|project|codebase|code base|package|module)`, `(?:every|each|all|any) (?:\S+ ){1,3}(?:needs?|should|ha(?:s|ve) to|requires?|go(?:es)?)`,
			`(?:is|are) (?:deprecated|forbidden|banned|not allowed|(?:auto-?)?generated)`, `belongs? (?:in|to|under)`, `^(?:\S+ )?\w+s (?:go|live) (?:in|under|next to)`).String()),
		terse: re(`^(?:` + thing + `,? (?:not|over) ` + thing + `|` + thing + ` only|no (?:\S+ ){0,2}\S+s|use \S+|(?:should|must) be \S+|` +
			`(?:\S+ )?\w+s (?:at the (?:top|bottom|end)|first|last)|§ for \w+s)(?:,? please)?[.!]*$`),
		idiom:    re(`\b(?:never|always|avoid|prefer|don't|do not) (?:mind|worry|worries|forget|know|knew|think|thought|th(?:e|is|at|ese|ose|em)|seen|heard|been|\w\w+[^e]ed|happy|glad|good|nice)\b`),
		occasion: words(`whenever|every time|each time|only (?:after|when|once)|when (?:you|we|an?|\w+ing|\w+ (?:changes?|is|are))`),
		firm: words(`should(?:n't)?|ought to|needs?|ha(?:s|ve) to|please|pls|let's|make sure|be sure|remember to|don't forget|requires?|required|missing|forgot`,
			`(?:can|could|would) you|can't (?:use|call|be)|cannot`),
		hedged: words(`(?:can|could|might|may) (?:we|use|be|also|just|probably|want)|(?:we|you) (?:can|could|might)|could|consider|suggest|recommend(?:ed)?`,
			`better|nicer|cleaner|safer|simpler|good idea|(?:be|is) (?:nice|good|great) (?:to|if)|worth|ideally|how about|what about|why not|want to|can't we|i'd|i would|maybe|perhaps`),
		leading: re(clause + `(?:(?:should|would|is|are|wo|does|do|ca)n't (?:this|that|it|these|they|we|the|§)|any reason (?:\w+ ){0,2}(?:\w+n't|not)|why (?:not|(?:are|do)n't we)|` +
			`(?:can|could|should) we (?:\w+ )?(?:use|reuse|call|go through|stick|follow|avoid))[ ,]`),
		probing:    re(`^(?:should (?:this|these|it|we)|do(?:es)? (?:we|this|it) (?:\w+ )?need|(?:can|could) (?:this|it) be|is there (?:a|any) reason) `),
		opinion:    words(`i think|i feel|i believe|imo|imho|probably|maybe|perhaps`),
		imperative: re(clause + `(?:` + verbs + `) (?:[^im]|i[^s]|m[^e])|\b(?:` + verbs + `) (?:all|every) \w`),
		verbFirst:  re(`^[a-z]+ (?:the|this|these|an?|all|every|each) `),

		alternative: words(`instead|rather than|in favou?r of|in place of`, `(?:use|prefer|call|return|throw|raise|pass|store) (?:\S+ ){0,3}\S+,? (?:not|over)`,
			`(?:use|reuse|call) (?:the |our |an? )?§`),
		precedent: words(`as (?:is |also )*done|as we do|like we do|elsewhere|consistent|consistency|(?:the|an|our) existing|already (?:have|has|exists?|provides?)`,
			`(?:the )?(?:other|rest of the) (?:\w+s|code|codebase)`, `helper|utility|the shared`),
		hazard: words(`leak(?:s|ed|ing)?|races?|racy|deadlocks?|(?:over|under)flows?|crash(?:es)?|panics?|segfaults?|hangs?|corrupts?|injection|xss|csrf|ssrf|traversal|vulnerable|insecure|unsafe`,
			`breaks?|breaking|(?:will|would|can|could|may|might) (?:\w+ )?(?:fail|throw|raise|block|lose|time out|overwrite|loop|return (?:nil|null|none|undefined))|fails (?:on|when|if|for|with)`,
			`blocking (?:call|i/?o)|blocks the (?:event loop|\w+ thread)|missing (?:an? )?(?:await|lock|index|rollback|timeout)|n\+1|quadratic|unbounded|off[- ]by[- ]one|out of bounds|data loss|loses?|swallow(?:s|ed)?|silently|flaky|undefined behaviou?r|use[- ]after[- ]free|dereferenc\w+`,
			`(?:not|isn't|aren't|won't be) (?:thread|goroutine|concurrency)[- ]safe|(?:not|isn't|aren't|never) (?:atomic|idempotent|portable|closed|released|freed|awaited|checked|validated|escaped|handled)`,
			`(?:is|are|gets?) ignored|ignores|(?:can|may|could|might) be (?:nil|null|none|undefined|empty|negative)|hard-?cod(?:ed|ing|e)|(?:won't|doesn't|does not|will not) (?:work|scale|compile|handle)`),
		cured: words(`(?:this|that|it|which) (?:\w+ )?(?:fixes|fixed|solves|avoids|prevents|removes|gets rid of)`),
		practice: words(`tests?|coverage|changelog|release notes?|migrations?|transactions?|locks?|mutex|timeouts?|retr(?:y|ies)|errors?|exceptions?|logg(?:er|ing)`,
			`secrets?|passwords?|credentials?|tokens?|permissions?|authori[sz]\w+|validat\w+|sanit\w+|escap\w+|memclear|clear out|wipe|zeroi[sz]e|compatib\w+|public api|feature flag`,
			`auth|authenticat\w+|middleware|sql|quer(?:y|ies)|prepared statements?|await|utc|time ?zones?|locale|i18n|translat\w+|accessib\w+|a11y|dependenc(?:y|ies)|cache|memory|allocations?|nil|null`),
		reason: words(`because|since|otherwise|so that|or else|in order to|to (?:avoid|prevent|ensure|keep)|which means|this (?:way|means|makes)|so (?:it|we|the|that|a|they)`),

		wording: re(`(?:^|\s)s/\S+/|^\S+ (?:->|=>|→) \S+$|` + words(`typos?|grammar|spelling|misspel\w+|wording|reword|rephrase|phrasing|sentence|punctuation|commas?|capitali[sz]\w+|parenthes[ei]s`,
			`indent\w*|white ?space|(?:blank|empty|new|extra) ?lines?|line ?breaks?|trailing|formatting|alignment|renam\w+|better names?|naming is|names are|is this called`,
			`(?:the|this|these|that|a) comments?|the docstring|explain|elaborate|clarify|mention|say|sounds|made clear|(?:remove|drop|add) "[^"]*"`).String()),
		tidying: words(`remov(?:e|ed)|drop(?:ped)?|deleted?|revert|unnecessary|unneeded|redundant|unused|leftover|left over|outdated|accidental\w*|stray|unrelated`,
			`(?:not|n't|no longer|actually|still|really) (?:seem )?(?:needed|necessary|need|used)|no need|do we need (?:this|that|it|these|the|§)|commented[- ]out`),
		patch: words(`(?:this|the|that|another|separate|next|previous|follow-?up) (?:pr|pull request|commit|diff|patch)|old code|follow-?up|rebase|squash|merge conflicts?|cherry-pick`,
			`same (?:here|as above|below|thing)|ditto|(?:see|as) (?:above|below)|if you touch|line \d+|my (?:suggestion|comment|machine|laptop|pr)|something like`,
			`in the same way|i'll (?:fix|do|change)|(?:this|it) should (?:be|read) §|before (?:we start|releasing|merging)|(?:move|put) (?:this|it) (?:up|down|above|below)`),
		local: words(`i|me|you|this|that|these|it|here|one|now|yet|later|really|all|left|lines?|comments?|changes?|worries|problems|objections|concerns|issues|thanks|ideas?|opinions?|fine|ok(?:ay)?|good|fixed|done`),
		doubt: words(`not sure|of the mind|annoying|a bit sad|i was about to|wonder(?:ing)?|as far as i|i guess|i assume|iiuc|curious|no strong|up to you|if you want(?:ed)?|vague|feel free|not a big deal|i'm not saying|just noting|do i have this|not blocking`),

		chatter: re(`^/\w+|^\W*(?:(?:re|ut|cr|t|concept |approach |code review |tested )?-?n?ack\b|lgtm|sgtm|\+1|done\b|fixed\b|ok(?:ay)?\b|ah\b|thanks?\b|thx\b|sorry|my apologies|ship it|ping\b|cc\b|agreed?\b|yeah\b|see https?:)|(?:^|, )i (?:never|always|had no idea|(?:didn't|don't) (?:know|understand))\b|` +
			words(`(?:see|left|leaving|added|have|address|fix|resolve|with|just|only) (?:\w+ ){0,3}(?:comments?|notes|nits?|suggestions|questions|remarks|feedback|inline|below|above)`,
				`(?:a few|some|couple of|several|minor|small) (?:\w+ )?(?:things|nits|changes|issues|comments|tweaks|points)`, `needs? (?:some |more |a bit more )?(?:work|changes)`,
				`(?:can|could|would) you (?:\w+ )?(?:review|look at|explain|walk me)|let me know|let's (?:discuss|talk|chat|sync|merge|ship|wait)|take (?:a|another) look|will review|more to follow|(?:discussed|talk|chat|sync) offline|requesting changes|changes requested|not ready|almost there`,
				`(?:please|you|needs? (?:to|a)) (?:rebase|squash|sign the cla)|(?:fix|resolve) (?:the )?(?:merge )?(?:conflicts?|ci|build|(?:failing )?tests|lint)|(?:ci|tests?|build) (?:is|are) (?:red|failing|green)`).String()),
		praise: re(`^\W*(?:(?:very|really|super|so) )?(?:great|nice|good|excellent|awesome|perfect|neat|cool|clever|beautiful|love|well done|much (?:better|cleaner)|exactly|til)\b|` + words(`looks? (?:\w+ )?(?:good|great|fine|right|correct)|i (?:really )?(?:like|love)|thanks?|thank you|(?:this|that|it)(?: is|'s) (?:\w+ )?(?:great|nice|good|fine|neat|cleaner|clearer|improvement)|glad`).String()),
		passing: re(`^(?:\w+ed|\w+ing (?:this|that|it|to|for)|same|also|note|see|oh|oops|hm+|ha|wow|interesting|yes|no,|that \w+s|yep|nope|right|true)\b|[!:]$|` +
			words(`i|i'm|i've|i'll|i'd|me|my|was|were|now|fine|ok(?:ay)?|good|better|easier|simpler|fyi|btw|seems?|looks?|(?:is|are) (?:needed|intentional|expected)|on purpose|as before|unchanged|not related|either way|left in|above|below`).String()),
		earnest:    words(`but|though|however|must|should(?:n't| not)? (?:be [a-z]+ed|[^b ]\w+)|§`), // a request behind the politeness
		retraction: words(`never ?mind|nvm|my (?:bad|mistake)|i was wrong|i (?:misread|misunderstood|missed that)|ignore (?:me|this|that|my)|disregard|you(?:'re| are) right|fair enough|scratch that`),
		acceptance: words(`done|fixed|addressed|applied|good (?:catch|point|idea|call)|nice catch|will do|agreed`),

		anaphor: re(`^(?:so|thus|therefore|hence|instead|otherwise|then|but|(?:\S+ ){0,4}(?:it|this|that|they|them|these|those))\b`),
		deictic: re(`instead\W*$|` + words(`here|this|these|it|too`).String()),

		english:        words(`the|this|that|to|of|is|it|be|we|you|and|for|not|use|should|here|with|please|can|are|instead|never|always|don't`),
		foreign:        words(`der|die|das|und|nicht|bitte|ist|el|los|las|una|que|por|para|les|des|est|une|pas|não|uma|il|che|non|het|een|niet`),
		foreignChatter: re(`lgtm|ありがとう|良さそう|よさそう|いいですね|修正しました|対応しました|確認しました|谢谢|感谢|已修改|已修复|不错|감사|좋습니다|спасибо|отлично|danke|sieht gut aus|gracias|merci|obrigad|grazie`),
		identifier:     re(`\b(?:[A-Za-z][a-z0-9]+[A-Z]\w*|\w+_\w+|[A-Za-z]\w+\.[A-Za-z]\w+)(?:\(\))?|\b\w+\(\)`),
	}
})
