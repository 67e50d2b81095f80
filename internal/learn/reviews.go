package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/review"
	"github.com/afterword/afterword/internal/wire"
)

// Reviews learns from saved reviews and review comments. They may be of several pull requests.
func (l *Learner) Reviews(ctx context.Context, remarks []review.Remark) error {
	approvals, err := l.digest(ctx, remarks, nil)
	if err != nil {
		return err
	}
	for _, approval := range approvals {
		if err := l.approve(ctx, wire.ApproveRequest{URL: approval.PullURL, Commits: []string{approval.Commit}}); err != nil {
			return err
		}
	}
	return nil
}

// digest stores the pitfalls among some remarks, and returns the approvals.
func (l *Learner) digest(ctx context.Context, remarks []review.Remark, canWrite func(string) (bool, error)) ([]review.Remark, error) {
	remarks = slices.Clone(remarks)
	for i := range remarks {
		r := &remarks[i]
		r.Body, r.PullURL = brief.Strip(r.Body), cmp.Or(r.PullURL, review.PullOf(l.Ref))
	}
	result, err := review.Digest(remarks, review.Trust{Reviewers: l.Workspace.Config.TrustedReviewers, CanWrite: canWrite})
	if err != nil {
		return nil, err
	}
	l.Report.Masked += result.Masked
	if l.Report.SkippedBecause == nil {
		l.Report.SkippedBecause = map[string]int{}
	}
	for why, count := range result.Skipped {
		l.Report.Skipped += count
		l.Report.SkippedBecause[why] += count
	}
	return result.Approvals, l.store(ctx, wire.LearnReviews, result.Findings)
}

func (l *Learner) approve(ctx context.Context, request wire.ApproveRequest) error {
	request.DryRun = l.DryRun
	response, err := wire.Approve(ctx, l.Client, request)
	l.Report.Strengthened = append(l.Report.Strengthened, response.Notes...)
	return err
}
