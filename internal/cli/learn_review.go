package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/learn/github"
	"github.com/afterword/afterword/internal/learn/review"
)

// githubOptions reads the workspace's repository as the user.
func (a *app) githubOptions() learn.GitHubOptions {
	return learn.GitHubOptions{Environment: github.Environment{Getenv: a.getenv, Login: github.GHLogin}}
}

func repoFlag(command *cobra.Command, options *learn.GitHubOptions) {
	command.Flags().StringVar(&options.Repo, "repo", "", "read `[HOST/]OWNER/NAME`, not the repository of the remote")
}

func (a *app) learnReviewCommand() *cobra.Command {
	var number int
	options := a.githubOptions()
	command := a.learning(&cobra.Command{
		Use: "review {--pr N | FILE...}", Short: "Learn from the reviews of a pull request",
		Long: `Learn what reviewers asked for as pitfalls, in their own words, and leave out chatter and one-off remarks.
An approval with text strengthens the notes that the pull request's run used.
A FILE holds GitHub's JSON of reviews or of review comments. "-" reads standard input.`,
		Example: "  afterword learn review --pr 128\n  afterword learn review reviews.json comments.json",
		Args: func(command *cobra.Command, files []string) error {
			switch byNumber := command.Flags().Changed("pr"); {
			case byNumber == (len(files) > 0):
				return errors.New("give either --pr N or files")
			case byNumber && number < 1:
				return errors.New("--pr needs the number of a pull request")
			}
			return nil
		},
	}, func(ctx context.Context, learner *learn.Learner, files []string) error {
		if len(files) == 0 {
			return learner.PullRequest(ctx, options, number)
		}
		remarks, err := a.remarks(files)
		if err != nil {
			return err
		}
		return learner.Reviews(ctx, remarks)
	})
	command.Flags().IntVar(&number, "pr", 0, "fetch the pull request with number `N` from GitHub")
	repoFlag(command, &options)
	return command
}

func (a *app) remarks(files []string) ([]review.Remark, error) {
	var all []review.Remark
	for _, name := range files {
		text, err := a.file(name, maxReview)
		if err != nil {
			return nil, err
		}
		remarks, err := review.Parse(text)
		if err != nil {
			return nil, afterword.Errorf(afterword.Invalid,
				"%s: %v. Save the output of `gh api --paginate repos/{owner}/{repo}/pulls/N/reviews` and of …/comments, or use --pr N", inputName(name), err)
		}
		all = append(all, remarks...)
	}
	return all, nil
}

func (a *app) learnGitHubCommand() *cobra.Command {
	var since string
	options := a.githubOptions()
	command := a.learning(&cobra.Command{
		Use: "github", Short: "Catch up on merged pull requests and failed workflow runs", Args: noArguments,
		Long: `Learn from the pull requests that were merged, and the workflow runs that failed, since the last time.
The first time it takes the latest 30 and 10. The token comes from GH_TOKEN, GITHUB_TOKEN or gh.`,
		Example: "  afterword learn github\n  afterword learn github --since 2026-01-01",
	}, func(ctx context.Context, learner *learn.Learner, _ []string) (err error) {
		if since != "" {
			if options.Since, err = time.Parse(time.DateOnly, since); err != nil {
				return afterword.Errorf(afterword.Invalid, "--since is %.40q, but must be a date such as 2026-01-31", since)
			}
		}
		return learner.GitHub(ctx, options)
	})
	command.Flags().StringVar(&since, "since", "", "start at this UTC `DATE`, not where the last time ended")
	repoFlag(command, &options)
	return command
}
