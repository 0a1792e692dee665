// Package shell holds the tools that run commands on a pseudo-terminal.
package shell

import "fanout/helpers/tool"

// Options say where commands run, and with what environment.
type Options struct {
	Project string
	Environ []string
	Setup   func() string
	Hide    []string
}

// Shell runs the commands of one project.
type Shell struct{}

// New does no work.
func New(Options) *Shell { return &Shell{} }

// Tools returns shell, shell_output and shell_stop.
func (s *Shell) Tools() []tool.Tool { return nil }

// Close returns when every process is gone.
func (s *Shell) Close() {}
