package hook

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/afterword/afterword/internal/brief"
)

// reply is what a hook prints. Codex drops one that has a key which it does not know.
type reply map[string]any

func (r reply) with(key string, value any) reply {
	extended := reply{key: value}
	maps.Copy(extended, r)
	return extended
}

func specificOutput(fields map[string]string) reply { return reply{"hookSpecificOutput": fields} }

// answer sets the reply, which is printed whatever happens next.
func (h *handler) answer(reply reply) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.reply = reply
}

func (h *handler) inject(text string) {
	if text == "" {
		h.answer(nil)
	} else {
		h.answer(specificOutput(map[string]string{"hookEventName": h.event.name, "additionalContext": text}))
	}
}

// tell says to the user, at a session's start, what keeps the hooks from working. Nobody reads a log unprompted.
func (h *handler) tell(what string, cause error) {
	if h.event.moment != started {
		return
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.notice = fmt.Sprintf("Afterword %s: %s. `afterword doctor` says more.", what, strings.TrimSuffix(brief.Printable(oneLine(cause)), "."))
}

func (h *handler) flush() error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.notice != "" {
		h.reply = h.reply.with("systemMessage", h.notice)
	}
	if h.reply == nil {
		return nil
	}
	encoder := json.NewEncoder(h.options.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(h.reply)
}
