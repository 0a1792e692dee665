package tiers

import (
	"context"
	"fmt"
	"strings"

	"fanout/helpers/say"
)

// Publish pushes a completed run's branch and opens its pull request. Calling it is the user's approval.
func (t *Runs) Publish(ctx context.Context, id string) error {
	r, err := t.find(id)
	if err != nil {
		return err
	}
	r.mu.Lock()
	able := r.publishable() || r.opened != ""
	r.mu.Unlock()
	if !able {
		return say.Refuse("a pull request needs a completed run with commits, a remote and gh")
	}
	return r.publish(ctx)
}

func (s *state) publishable() bool {
	route := s.ending.Route
	return s.opened == "" && route != nil && route.Remote != "" && route.GH && !route.Empty
}

// publish opens at most one pull request, however often it is called or cut short.
func (r *run) publish(ctx context.Context) error {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	err := r.openPullRequest(ctx)
	r.show(func() {
		if r.unpublished = (say.Text{}); err != nil {
			r.unpublished = say.F("The pull request was not opened: %v", err).Map(r.options.Engine.Hide)
		}
	})
	return err
}

func (r *run) openPullRequest(ctx context.Context) error {
	r.mu.Lock()
	git, end, tried, opened, title := r.repo(), r.ending, r.opening, r.opened, r.Tree.Tasks[0].Name
	r.mu.Unlock()
	if end.Route == nil || opened != "" {
		return nil
	}
	// A remote or gh may have come since the run ended.
	route, err := git.Route(ctx, title)
	if err != nil {
		return err
	}
	var able bool
	var body string
	if err := r.update(func(tx txn) {
		end.Route = &route
		tx.record(record{Ended: &end})
		able, body = tx.publishable(), pullRequestBody(tx.view())
	}); err != nil || !able {
		return err
	}
	if err := git.Push(ctx, route.Remote); err != nil {
		return err
	}
	var url string
	if tried {
		if url, err = git.FindPullRequest(ctx); err != nil {
			return err
		}
	}
	if url == "" {
		if err := r.update(func(tx txn) { tx.record(record{Opening: true}) }); err != nil {
			return err
		}
		if url, err = git.CreatePullRequest(ctx, title, body); err != nil {
			return err
		}
	}
	return r.update(func(tx txn) {
		tx.record(record{Opened: url})
		tx.announce(tx.top(), say.F("Pull request opened: %s", url))
	})
}

// pullRequestBody keeps the tree's and the models' words in code blocks, where they mention and close nothing.
func pullRequestBody(run Run) string {
	var tasks, checks, evidence []string
	for _, task := range run.Tasks {
		line := strings.Repeat("  ", task.Depth-1) + "[x] " + task.ID + " " + task.Name
		if task.State == Skipped {
			line += " (done before this run)"
		}
		tasks = append(tasks, line)
		for _, each := range task.Checks {
			if each.Command != "" && task.State != Skipped {
				checks = append(checks, fmt.Sprintf("%s  %s  %s", each.State, task.ID, each.Command))
			}
		}
	}
	for _, each := range run.Sessions {
		if !each.Evidence.IsZero() {
			evidence = append(evidence, each.SessionID+": "+each.Evidence.String())
		}
	}
	if checks == nil {
		checks = []string{"The tree has none, so no claim was checked."}
	}
	return fmt.Sprintf("## Tasks\n%s\n\n## Acceptance commands, as run by Fanout\n%s\n\n## Evidence, as given by the tiers\n%s\n",
		fence(strings.Join(tasks, "\n")), fence(strings.Join(checks, "\n")), fence(strings.Join(evidence, "\n")))
}
