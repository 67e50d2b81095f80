//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

// call is a tool call in one client's own terms.
type call struct {
	name, namespace string
	arguments       object
}

// Every response reports this usage.
const (
	inputTokens  = 1000
	outputTokens = 50
)

// model speaks the Anthropic, OpenAI and Gemini streaming APIs. It asks for its calls, one a
// request, then says that it is done, and keeps the requests.
type model struct {
	mu       sync.Mutex
	calls    []call
	requests []string
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var respond func(id string, next *call) []object
	switch {
	case r.Method != http.MethodPost:
	case r.URL.Path == "/v1/messages":
		respond = anthropicEvents
	case r.URL.Path == "/v1/responses":
		respond = openAIEvents
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		respond = geminiEvents
	}
	body, err := io.ReadAll(r.Body)
	if respond == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range respond(fmt.Sprint(time.Now().UnixNano()), m.record(string(body))) {
		if name, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// record keeps a request and returns the call to answer it with, if any is left.
func (m *model) record(request string) *call {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	if n := len(m.requests) - 1; n < len(m.calls) {
		return &m.calls[n]
	}
	return nil
}

func (m *model) received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func anthropicEvents(id string, next *call) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if next != nil {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": next.name, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(next.arguments)}, "tool_use"
	}
	return []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": []any{},
			"usage": object{"input_tokens": inputTokens, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": outputTokens}},
		{"type": "message_stop"},
	}
}

func openAIEvents(id string, next *call) []object {
	item := object{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []object{{"type": "output_text", "text": "Done."}}}
	if next != nil {
		item = object{"type": "function_call", "call_id": "call_" + id, "name": next.name, "arguments": encode(next.arguments)}
		if next.namespace != "" {
			item["namespace"] = next.namespace
		}
	}
	usage := object{"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}},
	}
}

func geminiEvents(_ string, next *call) []object {
	part := object{"text": "Done."}
	if next != nil {
		part = object{"functionCall": object{"name": next.name, "args": next.arguments}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": inputTokens + outputTokens},
	}}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
