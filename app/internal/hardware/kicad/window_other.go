//go:build !windows

package kicad

import "os/exec"

func hideWindow(*exec.Cmd) {}
