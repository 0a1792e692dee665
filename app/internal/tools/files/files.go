// Package files holds the tools that read, search and change files.
package files

import (
	"context"
	"sync"

	"fanout/app/internal/secret"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// maxResult leaves room for closing notes under the limit of 50,000
// characters. It counts bytes, of which a character has at least one.
const maxResult = 48_000

// Options say what a Disk must know of its surroundings. Each may be left out.
type Options struct {
	// Private folders are closed, except to a project that itself lies in one.
	Private []string
	// Encoding returns what a file that is not Unicode is taken to be in.
	Encoding func() text.Encoding
	// OpenIn returns the lock, if any, which shows that a program has a file open and would save over a change.
	OpenIn func(project, path string) (program, lock string)
}

// Disk is the way by which every tool reaches files.
type Disk struct {
	Options
	// writing makes reading, comparing and replacing a file one step.
	writing sync.Mutex
}

// New returns a Disk.
func New(options Options) *Disk {
	if options.Encoding == nil {
		options.Encoding = func() text.Encoding { return text.ForLanguage("") }
	}
	if options.OpenIn == nil {
		options.OpenIn = func(string, string) (program, lock string) { return "", "" }
	}
	return &Disk{Options: options}
}

// Locate resolves a path that a model gave. It returns the path to open, and
// the name to put in an Intent's Targets. The file need not exist. It refuses
// a secret, which only the tools that ask first may read.
func (d *Disk) Locate(project, path string) (full, name string, err error) {
	p, err := d.locate(project, path)
	if err == nil && secret.File(p.alias) {
		err = say.Errorf("%s holds keys or credentials, so this tool does not open it; read_file asks the user", p.name)
	}
	return p.path, p.name, err
}

// Change prepares an atomic write, with its diff, for another package's tool.
// revise gets the file's bytes, nil if it is missing. It is called again just
// before the write, so that what others changed meanwhile is kept.
func (d *Disk) Change(ctx context.Context, project, path string, revise func(old []byte) ([]byte, error)) (tool.Action, error) {
	return d.change(ctx, project, path, "", true, func(_ context.Context, now version) (proposal, error) {
		content, err := revise(now.raw)
		return proposal{content: content}, err
	})
}

// Replace is Change for content that does not come from the file's. If the file
// changes before the write, nothing is written. old is what would be replaced.
func (d *Disk) Replace(ctx context.Context, project, path string, content []byte) (action tool.Action, old []byte, err error) {
	action, err = d.change(ctx, project, path, "", false, func(_ context.Context, now version) (proposal, error) {
		old = now.raw
		return proposal{content: content}, nil
	})
	return action, old, err
}

// Tools returns read_file, write_file, edit_file, glob and grep.
func (d *Disk) Tools() []tool.Tool {
	const searches, edits = " search codebase search/codebase", " editfiles edit/editfiles"
	return []tool.Tool{
		tool.New("read_file", "Read text as numbered lines, or see a PNG, JPEG, GIF or WebP.", tool.Read, d.read).Worded(tool.Reading).
			Named(tool.Naming{Aliases: "read view readfile read/readfile search/readfile" + searches}),
		tool.New("write_file", "Create a file and its folders, or overwrite it.", tool.Edit, d.write).Worded(tool.Creating, tool.Editing).
			Named(tool.Naming{Aliases: "write create createfile edit/createfile" + edits, Broad: true}),
		tool.New("edit_file", "Replace the one exact match of old.", tool.Edit, d.edit).Worded(tool.Editing).
			Named(tool.Naming{Aliases: "edit multiedit patch apply_patch" + edits, Broad: true, Apart: true}),
		tool.New("glob", "List files and folders, e.g. * or **/*.{c,h}. Honours .gitignore.", tool.Read, d.glob).Worded(tool.Searching).
			Named(tool.Naming{Aliases: "ls list filesearch search/filesearch listdirectory search/listdirectory" + searches}),
		tool.New("grep", "Find matching lines in text files. Honours .gitignore.", tool.Read, d.grep).Worded(tool.Searching).
			Named(tool.Naming{Aliases: "textsearch search/textsearch" + searches}),
	}
}

// Names lists, for the user, up to limit of the project's files that are not ignored. Shallow ones come first.
func (d *Disk) Names(ctx context.Context, project string, limit int) []string {
	names, listed := []string{}, map[string]bool{}
	// A first, shallow pass keeps one huge folder from crowding out the rest.
	for _, depth := range []int{3, anyDepth} {
		for found := range d.walk(ctx, placeAt(project, project), depth) {
			if len(names) == limit {
				return names
			} else if !found.folder && !listed[found.name] {
				names, listed[found.name] = append(names, found.name), true
			}
		}
	}
	return names
}

// Load returns, for the user, the content of a file in the project, and its name there.
func (d *Disk) Load(project, path string) (content []byte, name string, err error) {
	p, err := d.locate(project, path)
	if err != nil {
		return nil, "", err
	} else if !p.inProject() {
		return nil, "", say.Errorf("%s is outside the project", path)
	}
	content, _, err = load(p)
	return content, p.name, err
}
