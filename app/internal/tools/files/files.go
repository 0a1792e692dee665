// Package files holds the tools that read, search and change files.
package files

import (
	"fmt"
	"sync"

	"fanout/helpers/tool"
)

// maxResult leaves room for a closing note under the limit of 50,000
// characters. It counts bytes, of which a character has at least one.
const maxResult = 48_000

// disk is what the tools share.
type disk struct {
	private []string
	// writing makes reading, comparing and replacing a file one step.
	writing sync.Mutex
}

// Tools returns read_file, write_file, edit_file, glob and grep. They keep out
// of the private folders, except for a project that itself lies in one.
func Tools(private ...string) []tool.Tool {
	d := &disk{private: private}
	return []tool.Tool{
		tool.New("read_file", "Read a text file as numbered lines, or look at a PNG, JPEG, GIF or WebP image.", tool.Read, d.read),
		tool.New("write_file", "Create a file and its folders, or replace all of a file's content.", tool.Edit, d.write),
		tool.New("edit_file", "Replace the one place in a file that matches old exactly.", tool.Edit, d.edit),
		tool.New("glob", "List files and folders by pattern, such as * or **/*.{c,h}. Honours .gitignore.", tool.Read, d.glob),
		tool.New("grep", "Find lines that match a regular expression in text files. Honours .gitignore.", tool.Read, d.grep),
	}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
