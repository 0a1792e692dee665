package tiers

import (
	"context"
	"errors"

	"fanout/helpers/internal/tiers/repo"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// hinderedAdvice tells the user of a run that has failed what a Worker may have been unable to mend.
var hinderedAdvice = say.F("A git hook refused a commit in the sandbox. If it needs the network, keys or to write outside the worktree, run the tree again in another mode than Auto.")

// gather commits a Worker's files and merges the others' work in. The hooks that this runs can run
// what the Worker wrote, so they are confined whenever its own commands are.
func (r *run) gather(ctx context.Context, worker *session, message string) (commit string, err error) {
	git := r.repo()
	if err := r.update(func(tx txn) {
		if tx.View(tx.id).Settings.Mode == tool.ModeAuto || tx.View(worker.thread).Settings.Mode == tool.ModeAuto {
			git.Confine = r.options.Confine
		}
	}); err != nil {
		return "", err
	}
	commit, err = git.Update(ctx, worker.SessionID, message)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live.hindered[worker] = refusedConfined(err)
	return commit, err
}

func refusedConfined(err error) bool {
	refusal, ok := errors.AsType[*repo.Refusal](err)
	return ok && refusal.Confined
}

// describeFailure tells a Worker why gather failed.
func describeFailure(advice say.Text, err error) say.Text {
	var confined say.Text
	if refusedConfined(err) {
		confined = say.F("The user's git hooks ran in the sandbox: no network, devices or keys, and writes only to /tmp and your folder. If that is the cause, you cannot mend it. Say so: the user must run the tree in another mode than Auto.")
	}
	return paragraphs(advice, say.Plain(fence(err.Error())), confined)
}
