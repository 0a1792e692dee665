package whole

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// ReplaceIn is an unsynced Write for a name that may not lead out of root.
func ReplaceIn(root *os.Root, name string, content []byte) error {
	temp := filepath.Join(filepath.Dir(name), TempPrefix+rand.Text())
	err := root.WriteFile(temp, content, 0o666)
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	return about(filepath.Join(root.Name(), name), err)
}
