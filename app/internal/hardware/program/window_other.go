//go:build !windows

package program

import "os/exec"

func hideWindow(*exec.Cmd) {}
