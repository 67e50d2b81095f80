package dashboard_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

// shop is an invented project with some weeks of work behind it, which end now.
type shop struct {
	*enginetest.World
	t      *testing.T
	random *rand.Rand
	// The ids of things that have a page of their own.
	rounding, run string
}

type chore struct{ task, taskType, files string }

func chores() []chore {
	return []chore{
		{"Fix the cart total being off by a cent with mixed tax rates", "bugfix", "cart/total.go money/round.go"},
		{"Add partial refunds to the payments API", "feature", "payments/refund.go money/round.go api/routes.go"},
		{"Retry failed payment webhooks with backoff", "feature", "payments/webhook.go api/routes.go"},
		{"Split the checkout handler into steps", "refactor", "checkout/handler.go cart/total.go"},
		{"Fix the flaky inventory reservation test", "test", "inventory/reserve.go inventory/reserve_test.go"},
		{"Add an index for the order history query", "bugfix", "orders/history.go db/migrations/0042.sql"},
		{"Show tax per line on invoices", "feature", "invoice/render.go money/round.go"},
	}
}

func openShop(t *testing.T, days int) *shop {
	t.Helper()
	s := &shop{World: enginetest.Open(t), t: t, random: rand.New(rand.NewPCG(7, 11))}
	s.Advance(time.Since(s.Now()) - time.Duration(days)*24*time.Hour)
	s.writeFirstNotes()
	for day := range days {
		end, runs := s.Now().Add(24*time.Hour), 3+s.random.IntN(4)+day/9
		if weekend := day%7 >= 5; weekend {
			runs = 1 + s.random.IntN(2)
		}
		s.Advance(13 * time.Hour)
		for range runs {
			s.work(0.55 + 0.35*float64(day)/float64(days))
		}
		if day == days-2 {
			s.campaign()
		}
		s.Advance(end.Sub(s.Now()))
	}
	s.Advance(-20 * time.Minute)
	s.fillReviewQueue()
	enginetest.Must(s.In("git.example.com/acme/storefront").Remember(t.Context(), afterword.Draft{Text: "Product images are served as AVIF"}))(t)
	return s
}

func learn(t *testing.T, w *enginetest.World, finding wire.Finding) {
	t.Helper()
	enginetest.Must(wire.Learn(t.Context(), w.Client, wire.LearnRequest{Findings: []wire.Finding{finding}}))(t)
}

func (s *shop) writeFirstNotes() {
	for _, draft := range []afterword.Draft{
		{Kind: "constraint", Text: "Never log card numbers or full addresses", Tags: []string{"privacy"}},
		{Kind: "constraint", Text: "Always squash commits before merging"},
		{Kind: "constraint", Text: "Migrations only append: never edit one that has shipped", Trigger: afterword.Trigger{WhenFile: "db/migrations/*"}},
		{Kind: "decision", Text: "Payment webhooks are retried for 72 hours, then go to the dead-letter table", Files: []string{"payments/webhook.go"}, Tags: []string{"payments"}},
		{Kind: "decision", Text: "Refunds go back to the original payment method, never to store credit", Files: []string{"payments/refund.go"}, Tags: []string{"payments", "money"}},
		{Kind: "pitfall", Text: "The inventory reservation test is flaky unless `clock.Freeze` is called before the first reservation", Files: []string{"inventory/reserve_test.go"}},
		{Kind: "context", Text: "The staging database is reset every Sunday night"},
	} {
		s.Note(draft)
	}
	first := s.Note(afterword.Draft{Kind: "pitfall", Text: "Round the cart total once, at the end", Files: []string{"money/round.go#RoundCents", "cart/total.go"}, Tags: []string{"money", "tax"}})
	s.rounding = enginetest.Must(s.Supersede(s.t.Context(), afterword.SupersedeRequest{
		ID: first.ID, Text: "Round tax on each line with `RoundCents` before adding up the cart total, or invoices differ from the charge by a cent",
		Reason: "the payment provider rounds each line", Quote: "amounts are rounded per line item, half to even",
	}))(s.t).Note.ID
}

// work records one run, with its brief.
func (s *shop) work(chanceOfSuccess float64) {
	ctx, all := s.t.Context(), chores()
	job := all[s.random.IntN(len(all))]
	agent := [][2]string{{"claude", "large"}, {"claude", "large"}, {"codex", "medium"}, {"gemini", "small"}}[s.random.IntN(4)]
	started := afterword.StartRunRequest{Task: job.task, TaskType: job.taskType, Agent: agent[0], Model: agent[1], Branch: "agent/" + job.taskType}
	s.run = enginetest.Must(s.StartRun(ctx, started))(s.t).Run.ID
	inRun := s.With(func(caller *afterword.Caller) { caller.Run = s.run })
	briefed := enginetest.Must(inRun.Brief(ctx, afterword.BriefRequest{Task: job.task, TaskType: job.taskType}))(s.t)

	size := 3 + s.random.Int64N(22)
	s.Advance(time.Duration(size) * 71 * time.Second)
	cost, files := float64(size)*0.083, strings.Fields(job.files)
	finished := afterword.FinishRunRequest{ID: s.run, Status: afterword.RunFailed, RunReport: afterword.RunReport{
		Changes: &afterword.Changes{Files: files, FilesChanged: int64(len(files)), LinesAdded: 9 * size, LinesRemoved: s.random.Int64N(5 * size)},
		Usage: []afterword.Usage{{
			Model: agent[1], CostUSD: &cost, CostEstimated: agent[0] != "claude",
			Tokens: afterword.Tokens{Input: 7310 * size, Output: 1930 * size, CacheRead: 21400 * size},
		}},
	}}
	if luck := s.random.Float64(); luck < 0.1 {
		finished.Status = afterword.RunEnded
	} else if luck < chanceOfSuccess+0.05 {
		finished.Status, finished.PRURL = afterword.RunCompleted, fmt.Sprintf("https://git.example.com/acme/shop/pull/%d", 100+s.random.IntN(900))
	}
	if count := len(briefed.Notes); count > 0 && s.random.IntN(4) == 0 {
		finished.Used = []string{briefed.Notes[count-1].ID}
	}
	if finished.Status == afterword.RunFailed && job.taskType != "feature" {
		failure := wire.Finding{Channel: wire.ChannelCI, Fingerprint: files[0], Category: "test", Draft: afterword.Draft{
			Kind: "pitfall", Files: files[:1], Text: "The tests of " + files[0] + " fail with `context deadline exceeded` when the tax fixture is not loaded",
		}}
		enginetest.Must(wire.LearnFailures(ctx, inRun, wire.LearnRequest{Findings: []wire.Finding{failure}}))(s.t)
	}
	enginetest.Must(s.FinishRun(ctx, finished))(s.t)
}

func (s *shop) campaign() {
	ctx := s.t.Context()
	enginetest.Must(s.StartCampaign(ctx, afterword.StartCampaignRequest{Name: "faster-checkout", Metric: "p95_ms", Goal: "min"}))(s.t)
	for _, try := range []struct {
		family, title, verdict string
		value                  float64
	}{
		{"", "", "keep", 840},
		{"batching", "Load all prices in one query", "keep", 712},
		{"pooling", "Double the connection pool", "discard", 731},
		{"caching", "Cache tax rates for a minute", "keep", 655},
		{"pooling", "Keep idle connections warm", "discard", 668},
		{"concurrency", "Reserve stock and price in parallel", "crash", 0},
		{"batching", "Reserve all lines in one statement", "keep", 571},
		{"caching", "Cache the whole cart", "discard", 602},
		{"encoding", "Stream the receipt's JSON", "keep", 548},
	} {
		candidate := afterword.AddCandidateRequest{Verdict: try.verdict}
		if try.value > 0 {
			candidate.Value = &try.value
		}
		if try.family != "" {
			candidate.Idea = enginetest.Must(s.AddIdea(ctx, afterword.AddIdeaRequest{Title: try.title, Family: try.family}))(s.t).Idea.ID
			enginetest.Must(s.AppendJournal(ctx, afterword.AppendJournalRequest{Text: try.title + ": " + try.verdict}))(s.t)
		}
		enginetest.Must(s.AddCandidate(ctx, candidate))(s.t)
		s.Advance(25 * time.Minute)
	}
	for _, lesson := range []afterword.AddLessonRequest{
		{Lesson: afterword.Lesson{Family: "pooling", Status: "dead", Metric: "p95_ms", Effect: new(13.0)}, Body: "The pool is never exhausted, so its size does not matter"},
		{Lesson: afterword.Lesson{Family: "batching", Status: "promising", Metric: "p95_ms", Effect: new(-128.0)}, Body: "Round trips dominate; shipping quotes still make one for each line"},
	} {
		enginetest.Must(s.AddLesson(ctx, lesson))(s.t)
	}
	enginetest.Must(s.SendMessage(ctx, afterword.SendMessageRequest{Text: "The benchmark host is shared tonight: rerun anything within 2%", Priority: new(0)}))(s.t)
}

func (s *shop) fillReviewQueue() {
	ctx := s.t.Context()
	s.Note(afterword.Draft{Kind: "constraint", Text: "Never squash commits before merging"})
	older := s.Note(afterword.Draft{Kind: "decision", Text: "List endpoints return 100 items a page", Tags: []string{"api"}})
	learn(s.t, s.World, wire.Finding{Proposed: true, Channel: wire.ChannelReview, Author: "api-team", Replaces: older.ID, Draft: afterword.Draft{
		Kind: "decision", Text: "List endpoints return 25 items a page, with a cursor",
		Quote: "Offsets time out on big accounts. Let's use cursors and 25 a page.", Ref: "https://git.example.com/acme/shop/pull/418",
	}})
	learn(s.t, s.World, wire.Finding{Channel: wire.ChannelSelfReview, Confidence: 0.22, Draft: afterword.Draft{Text: "The coupon validator may be called twice for guest carts"}})
	gone := s.Note(afterword.Draft{Kind: "pattern", Text: "Format prices with `FormatPrice`, never with `Sprintf`", Files: []string{"money/format.go#FormatPrice"}, Tags: []string{"money"}})
	checker := s.With(func(caller *afterword.Caller) { caller.Checkout.Branch = "main" })
	if err := wire.ReportAnchors(ctx, checker, wire.AnchorReport{Checked: 8, Stale: map[string]string{gone.ID: "FormatPrice is no longer in money/format.go"}}); err != nil {
		s.t.Fatal(err)
	}
}

// pages returns the address of every page, by name.
func (s *shop) pages() [][2]string {
	return [][2]string{
		{"overview", ""}, {"notes", "notes"}, {"search", "notes?q=round+the+tax&state=all"}, {"note", "notes/" + s.rounding}, {"review", "review"},
		{"brief", "brief?task=fix+the+cart+total+rounding+of+tax"}, {"campaigns", "campaigns"}, {"campaign", "campaigns/1"},
		{"runs", "runs"}, {"run", "runs/" + s.run}, {"graph", "graph?q=" + s.rounding},
	}
}
