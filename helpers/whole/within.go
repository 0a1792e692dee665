package whole

import "path/filepath"

// Within reports whether a path is a folder or lies below it, by their spelling alone. Case counts, except on Windows.
func Within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
