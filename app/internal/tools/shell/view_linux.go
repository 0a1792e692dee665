package shell

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is where Linux, too, gives up on a path.
const maxLinks = 40

type mountKind int

const (
	readOnly mountKind = iota
	writable
	// replaced shows another folder, for writing.
	replaced
	emptyFolder
	emptyFile
	// locked fails to open, so that no build takes it for an empty file.
	locked
)

type mount struct {
	kind   mountKind
	source string
}

// view is the file system as a confined command sees it.
type view struct {
	mounts map[string]mount
	// watched is what no mount can hold in place.
	watched []watched
	// err is set if a path could not be examined, and so is not protected.
	err error
}

// at returns the kind of the innermost mount that holds a path.
func (v *view) at(path string) mountKind {
	for {
		if m, ok := v.mounts[path]; ok {
			return m.kind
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
			v.mounts[next] = mount{kind: writable}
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
		maps.DeleteFunc(v.mounts, func(inner string, m mount) bool { return m.kind == writable && within(inner, real) })
		v.mounts[real] = mount{kind: readOnly}
	}
}

// hide puts something empty in the place of a path. A project inside it stays.
func (v *view) hide(path string) {
	real := resolved(path)
	info, err := os.Stat(real)
	if err != nil || real == "/" || within(real, "/dev") || v.at(real) != readOnly && v.at(real) != writable {
		return
	}
	v.pin(path)
	if info.IsDir() {
		v.mounts[real] = mount{kind: emptyFolder}
	} else {
		v.mounts[real] = mount{kind: emptyFile}
	}
}

// lock keeps a file from being opened, wherever its folder is moved.
func (v *view) lock(path string) {
	if real := resolved(path); real != "" && (v.at(real) == readOnly || v.at(real) == writable) {
		v.mounts[real] = mount{kind: locked}
	}
}

// arguments are bubblewrap's. In sorted order, a folder comes before its content.
func (v *view) arguments() []string {
	var args, last []string
	for _, path := range slices.Sorted(maps.Keys(v.mounts)) {
		switch m := v.mounts[path]; {
		case path == "/":
		case m.kind == readOnly:
			args = append(args, "--ro-bind", path, path)
		case m.kind == writable:
			args = append(args, "--bind", path, path)
		case m.kind == replaced:
			args = append(args, "--bind", m.source, path)
		case m.kind == locked:
			// Only --dev-bind lets a device be opened.
			args = append(args, "--ro-bind", os.DevNull, path)
		case m.kind == emptyFile:
			args = append(args, "--dev-bind", os.DevNull, path)
		default:
			args, last = append(args, "--tmpfs", path), append(last, "--remount-ro", path)
		}
	}
	return append(args, last...)
}
