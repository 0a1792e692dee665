package shell

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/helpers/whole"
)

// maxLinks is where Linux, too, gives up on a path.
const maxLinks = 40

// mount is an option of bubblewrap's, and what it shows if that is not the path itself.
type mount struct{ option, source string }

var (
	readOnly    = mount{option: "--ro-bind"}
	writable    = mount{option: "--bind"}
	emptyFolder = mount{option: "--tmpfs"}
	// Only --dev-bind lets a device be opened.
	emptyFile = mount{"--dev-bind", os.DevNull}
	// locked fails to open, so that no build takes it for an empty file.
	locked = mount{"--ro-bind", os.DevNull}
)

// view is the file system as a confined command sees it.
type view struct {
	mounts map[string]mount
	// watched is what no mount can hold in place.
	watched []watched
	// err is set if a path could not be examined, and so is not protected.
	err error
}

// at returns the innermost mount that holds a path.
func (v *view) at(path string) mount {
	for {
		if m, ok := v.mounts[path]; ok {
			return m
		}
		path = filepath.Dir(path)
	}
}

// pin keeps every step of a path as it is, and returns where it leads, or "" if
// nowhere. A folder that is a mount point cannot be renamed or removed.
func (v *view) pin(path string) string {
	at, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0 && links < maxLinks; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		_, mounted := v.mounts[next]
		exposed := !mounted && v.at(next) == writable
		_, err := os.Lstat(next)
		link, _ := os.Readlink(next)
		if w := (watched{Path: next, Link: link}); exposed && (err != nil || link != "") && !slices.Contains(v.watched, w) {
			v.watched = append(v.watched, w)
		}
		switch {
		case err != nil:
			if exposed && errors.Is(err, fs.ErrPermission) {
				v.err = err
			}
			return ""
		case link != "":
			if links++; filepath.IsAbs(link) {
				at = "/"
			}
			rest = append(strings.Split(link, "/"), rest...)
			continue
		case exposed:
			v.mounts[next] = writable
		}
		at = next
	}
	if len(rest) > 0 {
		return ""
	}
	return at
}

// protect keeps a command from changing, replacing or creating a path.
func (v *view) protect(path string) {
	if real := v.pin(path); real != "" && v.at(real) == writable {
		// Folders under it that were pinned as writable must not stay so.
		maps.DeleteFunc(v.mounts, func(inner string, m mount) bool { return m == writable && whole.Within(real, inner) })
		v.mounts[real] = readOnly
	}
}

// hide puts something empty in the place of a path. A project inside it stays.
func (v *view) hide(path string) {
	real := resolved(path)
	info, err := os.Stat(real)
	if err != nil || real == "/" || whole.Within("/dev", real) || v.at(real) != readOnly && v.at(real) != writable {
		return
	}
	v.pin(path)
	if info.IsDir() {
		v.mounts[real] = emptyFolder
	} else {
		v.mounts[real] = emptyFile
	}
}

// lock keeps a file from being opened, wherever its folder is moved.
func (v *view) lock(path string) {
	if real := resolved(path); real != "" && (v.at(real) == readOnly || v.at(real) == writable) {
		v.mounts[real] = locked
	}
}

// arguments are bubblewrap's. In sorted order, a folder comes before its content.
func (v *view) arguments() []string {
	var args, last []string
	for _, path := range slices.Sorted(maps.Keys(v.mounts)) {
		switch m := v.mounts[path]; {
		case path == "/":
		case m == emptyFolder:
			args, last = append(args, m.option, path), append(last, "--remount-ro", path)
		default:
			args = append(args, m.option, cmp.Or(m.source, path), path)
		}
	}
	return append(args, last...)
}
