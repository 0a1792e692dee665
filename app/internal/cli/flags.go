package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/tool"
)

// settingFlags are the flags that choose a thread's settings.
type settingFlags struct{ helpers.Settings }

func addSettingFlags(command *cobra.Command, withSpec bool) *settingFlags {
	chosen, flags := &settingFlags{}, command.Flags()
	flags.StringVar(&chosen.Model, "model", "", "PROVIDER/MODEL (default: FANOUT_MODEL, or as last chosen)")
	flags.StringVar((*string)(&chosen.Effort), "effort", "", "low, medium, high, xhigh or max")
	flags.StringVar((*string)(&chosen.Mode), "mode", "", "plan, default, acceptEdits, auto or bypassPermissions")
	flags.Func("budget", "what one message or one run of a tree may spend, in US `dollars` (default: 20, or as in Settings)", func(text string) (err error) {
		if chosen.Budget, err = strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64); err != nil || !(chosen.Budget > 0 && chosen.Budget < 1e9) {
			return errors.New("give an amount of more than 0, such as 5 or 0.50")
		}
		return nil
	})
	if withSpec {
		flags.StringVar(&chosen.Spec, "spec", "", "the spec to implement, such as .embedr/specs/NAME.md")
	}
	return chosen
}

func (f *settingFlags) check() error {
	checked := f.Settings
	checked.Mode = cmp.Or(checked.Mode, tool.ModeDefault)
	return helpers.CheckSettings(checked)
}

// defaultModel makes the caller's FANOUT_MODEL count, whichever process owns the project.
func (f *settingFlags) defaultModel() { f.Model = cmp.Or(f.Model, os.Getenv("FANOUT_MODEL")) }

// changes returns the flags that were given.
func (f *settingFlags) changes() project.Changes {
	return project.Changes{Model: given(f.Model), Effort: given(f.Effort), Mode: given(f.Mode), Spec: given(fromHere(f.Spec)), Budget: given(f.Budget)}
}

// fromHere looks for a path from the working directory, and else leaves it to the project's.
func fromHere(path string) string {
	if _, err := os.Stat(path); err == nil {
		path, _ = filepath.Abs(path)
	}
	return path
}

func given[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
