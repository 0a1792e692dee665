// Package files holds the tools that read, search and change files.
package files

import "fanout/helpers/tool"

// Tools returns the file tools.
func Tools(private ...string) []tool.Tool { return nil }
