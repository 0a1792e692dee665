package shell

import "testing"

func TestGitCommandsThatDiscardEditsAreSweeping(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {
			"git stash", "git stash pop", "git reset --hard", "git checkout .", "git restore a", "git switch main", "git clean -fd",
			"git -C x -c a=b --no-pager stash", "make && /usr/bin/git 'reset'", `sh -c "cd x; bash -c 'git stash'"`, "echo $(git stash)",
			"echo `git stash`", "env A=1 timeout 5 git clean -f", "ls | xargs git checkout --", `eval "git reset"`, `\git stash`,
			"echo 'git stash' | sh", "bash <<E\ngit stash\nE", "git $verb", "git submodule foreach 'git reset'", "git stash list; git stash drop",
			"if ($x) { git.exe stash }", `sh -c "git -C \"a b\" stash"`,
		},
		false: {
			"git status", "git stash list", "git stash show -p", "git -C reset log", `git commit -m "undo git reset"`, "make clean",
			"echo git stash", "grep 'git reset' notes", "git log -- clean", "git", "git -C", "cat >a <<E\ngit stash\nE",
		},
	} {
		for _, command := range commands {
			if sweeping(command) != want {
				t.Errorf("%q: want %v", command, want)
			}
		}
	}
}
