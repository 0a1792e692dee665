package whole

import (
	"io/fs"
	"os"
)

// keepOwner leaves the file with the access list that its folder gives it.
func keepOwner(*os.File, fs.FileInfo) {}
