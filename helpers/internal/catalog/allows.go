package catalog

import "slices"

// Allows says whether a type's Tools let it call a tool.
func Allows(tools []string, name string) bool { return tools == nil || slices.Contains(tools, name) }
