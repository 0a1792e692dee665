//go:build linux || darwin

package api

import (
	"os"

	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
)

// RequireUser fails if an agent started this process. The socket's guard cannot tell, as no socket lies between.
func RequireUser() error {
	switch agent, err := shell.Supervised(os.Getpid()); {
	case err != nil:
		return &Problem{Code: CodeForbidden, Message: say.F("Fanout cannot tell who started it, so it may not change what is trusted: %s", err)}
	case agent:
		return &Problem{Code: CodeForbidden, Message: say.F("an agent started this command; only the user can change what is trusted")}
	}
	return nil
}
