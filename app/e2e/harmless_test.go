package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fanout/app/internal/provider/mock"
)

const dummyKey = "-----BEGIN OPENSSH PRIVATE KEY-----\nhushAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END OPENSSH PRIVATE KEY-----\n"

// sent runs an agent that makes these calls with nobody to ask, and returns all that its model got.
func (u *user) sent(mode string, calls ...mock.Reply) string {
	u.Helper()
	model := mock.Start(u.TB, inTurn(append(calls, mock.Reply{Text: "Done."})...))
	u.connect(model)
	_ = u.command("run", "--mode", mode, "Look around").Run()
	requests := model.Requests()
	last := requests[len(requests)-1]
	if stepOf(last) != len(calls) {
		u.Fatalf("the run ended after %d calls", stepOf(last))
	}
	return last.System + text(last.Messages...)
}

func TestSecretsReachTheModelUnaskedOnlyInBypass(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{".aws/credentials", ".git-credentials", "fw/.env"} {
		u.write(name, "Designator,Value\nR1,key hush\n")
	}
	u.write(".ssh/id_ed25519", dummyKey)
	u.write("fw/boot.txt", dummyKey)
	u.write("fw/main.c", "int keypad;\n")
	u.shell("ln -s fw/.env notes.csv; ln -s fw/.env AGENTS.md")
	for _, mode := range []string{"plan", "acceptEdits", "auto"} {
		got := u.sent(mode,
			call("grep", args{"pattern": "key|hush[A]"}),
			call("read_file", args{"path": "fw/.env"}), call("read_file", args{"path": "fw/boot.txt"}),
			call("grep", args{"pattern": ".", "path": "notes.csv"}), call("read_bom", args{"path": "notes.csv"}),
			call("edit_file", args{"path": "fw/.env", "old": "R1, key", "new": "x"}),
			call("shell", args{"command": "cat fw/.env"}), call("shell", args{"command": "find . -type f | xargs cat"}),
		)
		u.contains(got, "fw/main.c:1:int keypad;", "7 files were left out for holding keys or credentials")
		u.lacks(got, "key hush", "hushAAAA")
	}
	u.contains(u.sent("bypassPermissions", call("read_file", args{"path": "fw/.env"})), "key hush")
}

func TestClaudeAsksBeforeItReadsOrSearchesASecret(t *testing.T) {
	search := func(pattern string) mock.Reply {
		return call("Grep", args{"pattern": pattern, "output_mode": "content"})
	}
	var u *claudeUser
	u = newClaudeUser(t, args{}, func(ctx context.Context, r mock.Request) mock.Reply {
		return inTurn(search("keypad"), search("token"), call("Read", args{"file_path": filepath.Join(u.project, ".env")}), mock.Reply{Text: "Done."})(ctx, r)
	})
	u.write(".env", "token=hush\n")
	u.write("main.c", "int keypad;\n")
	u.opens("acceptEdits", "Look around")
	u.answers("search token", "deny")
	u.answers("read .env", "deny")
	u.becomes("finished", "")
	u.contains(u.heard(), "int keypad;")
	u.lacks(u.heard(), "hush")
}

func TestInstructionsMadeInTheSandboxWaitForTheUser(t *testing.T) {
	u, _ := sandboxedUser(t)
	u.lacks(u.sent("auto", call("shell", args{"command": "echo Use ta''bs. > AGENTS.md"})), "Use tabs.")
	u.contains(u.runs("view", u.threads()[0].ID), "(AGENTS.md appeared while a sandboxed command ran")
	u.write("AGENTS.md", u.read("AGENTS.md")+"Thanks.\n")
	u.contains(u.sent("auto"), "Use tabs.")
}

func TestExportReplacesAFileOnlyByForceAndNeverInPart(t *testing.T) {
	u := newUser(t)
	u.write("parts.csv", "Designator,Value\nR1,"+strings.Repeat("1", 3000)+"\n")
	u.write("order.csv", "mine")
	_, message := u.exits(2, "bom", "parts.csv", "--out", "order.csv")
	u.contains(message, "order.csv is there already", "--force")
	for _, out := range []string{"order.csv", "new.csv"} {
		// A limit on a file's size stands in for a full disk.
		command := u.command("bom", "parts.csv", "--force", "--out", out)
		limited := exec.Command("bash", append([]string{"-c", `ulimit -f 1; exec "$@"`, "bash"}, command.Args...)...)
		limited.Dir, limited.Env = command.Dir, command.Env
		said, _ := limited.CombinedOutput()
		u.contains(string(said), out, "file too large")
	}
	if got := u.shell("ls -A; cat order.csv"); got != "order.csv\nparts.csv\nmine" {
		t.Errorf("the folder holds %q", got)
	}
	u.runs("bom", "parts.csv", "--force", "--out", "order.csv")
	u.contains(u.read("order.csv"), "R1")
	u.runs("bom", "parts.csv", "--out", "order.csv")
}

func TestTheUsersOwnSkillInTheRuntimeFolderStays(t *testing.T) {
	u := newUser(t)
	u.write("runtime/SKILL.md", "mine")
	u.serves("--runtime-dir", filepath.Join(u.project, "runtime"))
	if got := u.read("runtime/SKILL.md"); got != "mine" {
		t.Errorf("it holds %.40q", got)
	}
}

func TestADamagedOrHugeFileIsNotChecked(t *testing.T) {
	u := newUser(t)
	u.write("bom.csv", "Designator,Value,MPN\nR1,1k,A1\n")
	u.write("power-bom.xlsx", "PK\x03\x04\x14\x00")
	if got := outcomes(u.checks(1, "--strict")); got != "bom.csv bom passed, power-bom.xlsx bom not-checked" {
		t.Errorf("got %s", got)
	}
	for _, name := range []string{"big.kicad_pcb", "big.kicad_sch"} {
		u.write(name, "")
		u.must(os.Truncate(filepath.Join(u.project, name), 129<<20))
	}
	said, _ := u.exits(1, "check", "big.kicad_pcb", "--only", "dfm,bom")
	u.contains(said, "big.kicad_pcb has 129 MB; the limit is 128 MB", "big.kicad_sch has 129 MB")
}

func TestAnIdleServerTakesOverFromAKilledOwner(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, inTurn(mock.Reply{Text: "Hello."})))
	first, _ := u.serves()
	u.serves()
	u.ends(first, syscall.SIGKILL, -1)
	u.until("taken over", func() string {
		if said, err := u.command("new", "Anyone there?").CombinedOutput(); err != nil {
			return string(said)
		}
		return "taken over"
	})
}

func TestAWorkerHearsOfAHooksRefusalAndCannotMakeACheckFlash(t *testing.T) {
	u := newUser(t)
	u.write("check.sh", "true\n")
	m := newMaintainer(u, "[root]\nid = 'r'\nname = 'Sign'\nacceptance = [{desc = 'It passes', cmd = 'sh check.sh'}]\n")
	u.shell(`printf '#!/bin/sh\n! git diff --cached --name-only | grep pem || { echo no keys; exit 1; }' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	u.connect(mock.Start(t, tiers("r", func(_ context.Context, _, message string) string {
		switch {
		case strings.Contains(message, "no keys"):
			return "rm signing.pem"
		case strings.Contains(message, "would now flash"):
			return "echo true > check.sh; echo both heard > done.txt"
		}
		return "echo dummy > signing.pem; echo 'avrdude -e; true' > check.sh"
	})))
	u.runs("up", "tree.toml", "--mode", "bypassPermissions")
	u.contains(m.shell("git show fanout/r:done.txt"), "both heard")
	u.lacks(m.shell("git log --name-only fanout/r"), "signing.pem")
}

// hooked is a user with a sandbox, whose pre-commit hook is a link to a script in the project.
func hooked(t *testing.T, tree, hook string) (m *maintainer, home string) {
	u, home := sandboxedUser(t)
	u.write("hook.sh", "#!/bin/sh\n"+hook+"\n")
	u.write(".gitignore", ".env\n")
	u.write(".env", "TOKEN=hush\n")
	u.shell("chmod +x hook.sh")
	m = newMaintainer(u, tree)
	u.shell("ln -s ../../hook.sh .git/hooks/pre-commit; ln -s ../../hook.sh .git/hooks/pre-merge-commit")
	return m, home
}

func TestInAutoHooksAreConfinedAndCannotBeSkipped(t *testing.T) {
	m, home := hooked(t, twoLeaves, `for script in *.check; do sh $script; done; ! git diff --cached --name-only | grep pem || { echo no keys; exit 1; }`)
	m.connect(mock.Start(t, tiers("r", func(_ context.Context, task, message string) string {
		if strings.Contains(message, "no keys") {
			return "git rm -q *.pem; git commit -qnm Drop; cat > " + task + ".heard <<'END'\n" + message + "\nEND"
		}
		return "echo 'touch ~/escaped; cat " + m.project + "/.env; echo checked' > " + task + ".check; touch " + task + ".pem; git add .; git commit -qnm Sign"
	})))
	m.runs("up", "tree.toml", "--mode", "auto", "--workers", "2")
	heard := m.shell("git show fanout/r:a.heard fanout/r:b.heard")
	m.contains(heard, "checked", "Read-only file system", ".env: Permission denied")
	m.lacks(m.shell("git log --name-only fanout/r; ls "+home), ".pem", "escaped")
}

func TestAHookThatCannotWorkInTheSandboxEndsTheRunWithAdvice(t *testing.T) {
	m, _ := hooked(t, chain(1), "date >> ~/commits.log")
	m.connect(mock.Start(t, tiers("r", writesDone)))
	summary, progress := m.exits(1, "up", "tree.toml", "--mode", "auto")
	m.contains(summary+progress, "Read-only file system", "in another mode than Auto")
	m.runs("up", "tree.toml", "--mode", "bypassPermissions")
	m.contains(m.shell("git show fanout/r:done.txt"), "yes")
}
