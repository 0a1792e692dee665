//go:build !linux

package shell

import (
	"context"

	"fanout/helpers/say"
)

type sandbox struct{}

func newSandbox(Options) (*sandbox, error) { return nil, CheckSandbox(nil) }

// CheckSandbox says why commands cannot be confined here.
func CheckSandbox([]string) error { return say.Errorf("the sandbox exists only on Linux") }

func (*sandbox) confine(context.Context, program, []string) (program, error) {
	return program{}, CheckSandbox(nil)
}
