package webhook

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
)

type receiver struct {
	sync.Mutex
	down  bool
	tries int
	types []string
	all   string
}

func setUp(t *testing.T) (*afterword.Client, *Sender, *receiver, *time.Time) {
	t.Parallel()
	now, got := enginetest.Start(), &receiver{}
	peer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got.Lock()
		defer got.Unlock()
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("Webhook-Signature") != sign("secret", r.Header.Get("Webhook-Id")+"."+r.Header.Get("Webhook-Timestamp")+"."+string(body)) {
			t.Error("the signature is wrong")
		}
		if got.tries++; got.down {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		var event struct{ Type string }
		_ = json.Unmarshal(body, &event)
		got.types, got.all = append(got.types, event.Type), got.all+string(body)
	}))
	t.Cleanup(peer.Close)
	store := enginetest.Must(engine.Open(engine.Options{Store: dbtest.Location(t), Events: op.EventTypes(), Now: func() time.Time { return now }}))(t)
	t.Cleanup(func() { _ = store.Close() })
	sender := &Sender{Engine: store, URL: peer.URL, Secret: "secret", Warn: func(message string) { t.Log(message) }}
	return afterword.NewClient(store.Transport(op.Owner()), afterword.Caller{Project: "shop"}), sender, got, &now
}

func TestEachEventArrivesOnceAndMasked(t *testing.T) {
	client, sender, got, _ := setUp(t)
	ctx, token := t.Context(), "ghp_"+strings.Repeat("a1B2c3D4e5F6", 3)
	for range 2 {
		enginetest.Must(client.Remember(ctx, afterword.Draft{Text: "Push with " + token}))(t)
	}
	enginetest.Must(client.AddLesson(ctx, afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: "f", Status: "dead"}, Body: "why"}))(t)
	enginetest.Must(client.SendMessage(ctx, afterword.SendMessageRequest{Text: "ordinary"}))(t)
	enginetest.Must(client.SendMessage(ctx, afterword.SendMessageRequest{Text: "urgent", Priority: new(0)}))(t)
	run := enginetest.Must(client.StartRun(ctx, afterword.StartRunRequest{Task: "task"}))(t).Run
	enginetest.Must(client.FinishRun(ctx, afterword.FinishRunRequest{ID: run.ID, Status: "completed"}))(t)
	purged := enginetest.Must(client.Remember(ctx, afterword.Draft{Text: "The codename is quokka"}))(t).Note
	enginetest.Must(client.Purge(ctx, afterword.PurgeRequest{ID: purged.ID}))(t)

	var senders sync.WaitGroup
	for range 3 {
		senders.Go(func() { sender.SendDue(ctx) })
	}
	senders.Wait()
	slices.Sort(got.types)
	if !slices.Equal(got.types, slices.Sorted(slices.Values(op.EventTypes()))) || strings.Contains(got.all, token) || strings.Contains(got.all, "quokka") {
		t.Errorf("the receiver got %s", got.all)
	}
}

func TestAPurgeDropsOnlyItsOwnEvent(t *testing.T) {
	shop, sender, got, _ := setUp(t)
	ctx, site := t.Context(), shop.As(afterword.Caller{Project: "site"})
	enginetest.Must(shop.SendMessage(ctx, afterword.SendMessageRequest{Text: "the codename is quokka", Priority: new(0)}))(t)
	enginetest.Must(site.SendMessage(ctx, afterword.SendMessageRequest{Text: "the disk is full", Priority: new(0)}))(t)
	enginetest.Must(site.AppendJournal(ctx, afterword.AppendJournalRequest{Text: "a line with the same number"}))(t)
	enginetest.Must(shop.Purge(ctx, afterword.PurgeRequest{ID: "message#1"}))(t)
	enginetest.Must(site.Purge(ctx, afterword.PurgeRequest{ID: "journal#1"}))(t)
	if sender.SendDue(ctx); len(got.types) != 1 || !strings.Contains(got.all, "disk is full") {
		t.Errorf("the receiver got %s", got.all)
	}
}

func TestAFailedDeliveryIsRetriedLaterButNotForEver(t *testing.T) {
	client, sender, got, now := setUp(t)
	got.down = true
	enginetest.Must(client.Remember(t.Context(), afterword.Draft{Text: "lost"}))(t)
	sender.SendDue(t.Context())
	if sender.SendDue(t.Context()); got.tries != 1 {
		t.Fatalf("%d tries with no pause", got.tries)
	}
	for range mostAttempts + 3 {
		*now = now.Add(longestPause)
		sender.SendDue(t.Context())
	}
	if got.tries != mostAttempts {
		t.Errorf("%d tries in all", got.tries)
	}

	enginetest.Must(client.Remember(t.Context(), afterword.Draft{Text: "late"}))(t)
	sender.SendDue(t.Context())
	got.down, *now = false, now.Add(time.Second)
	if sender.SendDue(t.Context()); len(got.types) != 1 || !strings.Contains(got.all, "late") {
		t.Errorf("the receiver got %s", got.all)
	}
}

// The expected value is from: printf 'id.1.{}' | openssl dgst -sha256 -hmac key -binary | base64
func TestTheSignatureIsAnHMAC(t *testing.T) {
	for _, secret := range []string{"key", "whsec_a2V5"} {
		if got := sign(secret, "id.1.{}"); got != "v1,5PVmP2AfJGwnp9flV+flrzfukNWA9zyUdqvI+IQalVs=" {
			t.Errorf("%s gives %s", secret, got)
		}
	}
}
