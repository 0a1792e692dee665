package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"fanout/app/internal/desktop"
	"fanout/app/internal/diagnostic"
	"fanout/app/internal/hardware"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// diagnosis is one thing that Fanout can use. Detail says what was found, or how to get it.
type diagnosis struct {
	Name   string `json:"name"`
	Ready  bool   `json:"ready"`
	Detail string `json:"detail"`
}

type diagnoses []diagnosis

func (d *diagnoses) add(name, found string, missing error) {
	if missing != nil {
		found = missing.Error()
	}
	*d = append(*d, diagnosis{name, missing == nil, text.OneLine(found)})
}

func unless(ready bool, fix string) error {
	if ready {
		return nil
	}
	return say.Refuse("%s", fix)
}

func (in *invocation) doctorCommand() *cobra.Command {
	command := &cobra.Command{Use: "doctor", Short: "Say what is set up, and how to get what is missing; contacts nothing", Args: cobra.NoArgs}
	return in.onBench(command, func(bench *hardware.Workbench, _ []string) error {
		var found diagnoses
		in.examineApp(&found, bench.Dir)
		examineBench(command.Context(), &found, bench)
		lines := make([]string, len(found))
		for i, d := range found {
			lines[i] = map[bool]string{true: "ok", false: "missing"}[d.Ready] + "\t" + d.Name + "\t" + d.Detail
		}
		return in.print(map[string]any{"items": found}, table(lines))
	})
}

func (in *invocation) examineApp(found *diagnoses, dir string) {
	registry, dirs := in.app.Models, in.app.Config.Dirs()
	_, err := in.app.Config.Settings()
	found.add("Settings", "in "+dirs.Config+"; threads in "+dirs.Data, err)
	found.add("Log", diagnostic.Path(dirs.Data), diagnostic.Check(dirs.Data))
	encoding, source := in.app.Config.Encoding(), "by the system's language"
	if encoding.Chosen {
		source = "as chosen"
	}
	_, unknown := text.Named(cmp.Or(in.app.Config.Saved().Encoding, encoding.Name))
	found.add("Encoding", encoding.Name+", "+source+", for files that are not Unicode", unknown)
	_, model, err := registry.Open(registry.Default())
	found.add("Model", model.ID, err)
	for _, provider := range registry.Providers() {
		if detail := provider.BaseURL; provider.Ready {
			if provider.KeySource != "" {
				detail += ", with a key from the " + provider.KeySource
			}
			found.add(provider.Label.String(), detail, nil)
		}
	}
	searcher, err := registry.Searcher()
	found.add("Web search", searcher.Name+", at "+searcher.Host, err)
	found.add("Window", "can open", unless(desktop.Available(), "there is no display, or this is the headless build; use `fanout serve` and a browser"))
	found.add("Sandbox", "bubblewrap works, for mode auto", shell.CheckSandbox(os.Environ()))
	catalog := in.app.Types(dir).Load()
	found.add("Helper types", fmt.Sprint(len(catalog.Types), " loaded"),
		unless(len(catalog.Skipped) == 0, fmt.Sprint(len(catalog.Skipped), " skipped; `fanout helpers` says why")))
}

func examineBench(ctx context.Context, found *diagnoses, bench *hardware.Workbench) {
	path, version, err := bench.KiCad.Version(ctx)
	found.add("kicad-cli", version+", at "+path, err)
	libraries := bench.Library.Dirs()
	found.add("KiCad libraries", strings.Join(libraries, ", "),
		unless(len(libraries) > 0, "install KiCad's symbol libraries (on Debian, kicad-symbols), or set KICAD9_SYMBOL_DIR"))
	path, version, err = bench.Zener.Version(ctx)
	found.add("pcb (Zener)", version+", at "+path, err)
	for _, distributor := range bench.Market.Distributors() {
		found.add(distributor.Name, distributor.Host, unless(distributor.Ready, distributor.Fix.String()))
	}
}
