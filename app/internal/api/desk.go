package api

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"fanout/app/internal/project"
)

// Folder is a folder's path; empty for a cancelled pick, or to list the home folder.
type Folder struct {
	Dir string `json:"dir"`
}

// Listing is a folder and the folders in it, as absolute paths.
type Listing struct {
	Dir     string   `json:"dir"`
	Parent  string   `json:"parent"`
	Folders []string `json:"folders"`
}

// The routes that choose a project.
var (
	_ = action("open", here, func(c *call, in project.Request) error { return c.app.Show(c, in) })
	_ = action("adopt", here, func(c *call, in Folder) error { return c.app.Adopt(c, in.Dir) })
	_ = route("folders", here, func(_ *call, in Folder) (Listing, error) {
		dir, err := project.ResolveFolder(cmp.Or(in.Dir, "~"))
		if err != nil {
			return Listing{}, err
		}
		entries, err := os.ReadDir(dir)
		listing := Listing{Dir: dir, Parent: filepath.Dir(dir), Folders: []string{}}
		for _, entry := range entries {
			if full := filepath.Join(dir, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && project.IsFolder(full) {
				listing.Folders = append(listing.Folders, full)
			}
		}
		return listing, refusing(err)
	})
)

// The routes by which the page works its native window.
var (
	_ = route("pick", inWindow, func(c *call, _ Empty) (Folder, error) {
		dir, err := c.window.PickFolder()
		return Folder{dir}, err
	})
	_ = action("openUrl", inWindow, func(c *call, in struct{ URL string }) error { return c.window.OpenURL(in.URL) })
	_ = action("act", inWindow, func(c *call, in struct{ Action string }) error { return c.window.Act(in.Action) })
	_ = action("notify", inWindow, func(c *call, in struct{ Thread, Title, Body string }) error {
		return c.window.Notify(in.Thread, in.Title, in.Body)
	})
	// dress gives the theme and language that the page is showing, for the menus to match.
	_ = action("dress", inWindow, func(c *call, in struct {
		Light    bool
		Language string
	}) error {
		return c.window.Dress(in.Light, in.Language)
	})
)
