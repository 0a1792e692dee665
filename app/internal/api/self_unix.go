//go:build linux || darwin

package api

import (
	"os"

	"fanout/app/internal/tools/shell"
)

// RequireUser fails if an agent started this process. The socket's guard cannot tell, as no socket lies between.
func RequireUser() error {
	switch agent, err := shell.Supervised(os.Getpid()); {
	case err != nil:
		return &Problem{Code: CodeForbidden, Message: "Fanout cannot tell who started it, so it may not change what is trusted: " + err.Error()}
	case agent:
		return &Problem{Code: CodeForbidden, Message: "an agent started this command; only the user can change what is trusted"}
	}
	return nil
}
