package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"fanout/app/internal/provider/mock"
)

func TestStopAndDownSpareAFlashUnlessForced(t *testing.T) {
	m := newMaintainer(newUser(t), chain(2))
	m.must(os.WriteFile(filepath.Join(m.bin, "west"), []byte("#!/bin/sh\necho $$ > "+m.bin+"/pid\nexec sleep 600\n"), 0o755))
	m.connect(mock.Start(t, tiers("r", func(context.Context, string, string) string { return "west flash" })))
	m.serves()
	m.starts("up", "tree.toml", "--mode", "bypassPermissions")
	m.until("run west flash", func() string { return fmt.Sprint(m.threads()) })
	m.runs("answer", "tier2", "allow")
	m.until("pid", func() string { return m.shell("find " + m.bin + " -name pid -size +0") })

	for _, command := range [][]string{{"stop", "tier2"}, {"stop", "tier1", "--all"}, {"down"}} {
		_, refusal := m.exits(1, command...)
		m.contains(refusal, "`west flash` is still running", "--force")
	}
	m.shell("kill -0 $(cat " + m.bin + "/pid)")
	m.runs("down", "--force")
	m.shell("! kill -0 $(cat " + m.bin + "/pid)")
}
