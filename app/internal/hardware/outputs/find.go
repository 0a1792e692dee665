package outputs

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/gerber"
	"fanout/app/internal/hardware/plain"
	"fanout/app/internal/secret"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const (
	headBytes = 4096
	// maxFile limits a file or a zip, and maxUnpacked all that is taken from one zip.
	maxFile     = 64 << 20
	maxUnpacked = 256 << 20
	maxEntries  = 2000
)

// disk has the files for the fab, which no revision or proposed edit stands in for.
var disk *design.Files

// file is a manufacturing file, loose or in a zip.
type file struct {
	kind kind
	name string
	// place is its folder. In a zip, that goes on from the zip's own path.
	place  string
	zipped bool
	// project and function are what it says of itself: main, and Copper,L1,Top.
	project, function string
	read              func() ([]byte, error)
}

var (
	// extension has the files that are looked at. hardware.Watch has to notice them too.
	extension     = plain.Pattern(`(?i)\.(gbr|gbx|ger|pho|g[tb][lsp]|gko|gml|gm\d+|g[lp]?\d+l?|drl|xln|exc|txt|pos|csv|tsv|xlsx|zip)$`)
	placementName = plain.Pattern(`(?i)(^|[^a-z])(cpl|pos|positions?|pnp|centroid|placement)([^a-z]|$)`)
	fabName       = plain.Pattern(`(?i)gerb|gbr|fab|jlc|pcbway|production|manufactur|order`)
	drillSuffix   = plain.Pattern(`(?i)([-_. ](n?pth|drl|(front|in\d+)-(back|in\d+)))+$`)
	sideWord      = plain.Pattern(`(?i)top|bottom|bot|front|back`)
)

func isZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// search returns the manufacturing files below some folders, of whichever board.
func (p Project) search(ctx context.Context) (found []file) {
	for _, root := range p.Roots {
		disk.Walk(root, func(full string, entry fs.DirEntry) bool {
			if !entry.IsDir() && extension().MatchString(entry.Name()) && !secret.Path(full) {
				found = append(found, p.open(ctx, full)...)
			}
			return ctx.Err() == nil
		})
	}
	return found
}

func (p Project) open(ctx context.Context, full string) []file {
	info, err := disk.Stat(full)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f := file{name: filepath.Base(full), place: filepath.Dir(full), read: func() ([]byte, error) { return disk.Read(full) }}
	if isZip(full) && !holdsOutputs(full) {
		return nil
	} else if info.Size() > maxFile {
		f.read = tooLarge
	} else {
		evidence.File(ctx, full)
	}
	if isZip(full) {
		budget := uint64(maxUnpacked)
		return p.unpack(f, &budget)
	}
	head, err := disk.Head(full, headBytes)
	return p.identify(f, head, err)
}

func tooLarge() ([]byte, error) {
	return nil, say.Errorf("the file is over the limit of %d MB", maxFile>>20)
}

// holdsOutputs spares reading a zip of models or firmware.
func holdsOutputs(full string) bool {
	archive, err := zip.OpenReader(full)
	if err != nil {
		return true
	}
	defer archive.Close()
	return slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return extension().MatchString(entry.Name) })
}

// unpack lists a zip, and those in it.
func (p Project) unpack(outer file, budget *uint64) (found []file) {
	place := filepath.Join(outer.place, outer.name)
	unread := func(err error) []file {
		if !fabName().MatchString(filepath.Base(outer.place)+"/"+outer.name) && p.claimOf(file{name: outer.name, place: outer.place}) != named {
			return nil
		}
		return []file{{kind: gerbers, name: outer.name, place: place, zipped: true, read: func() ([]byte, error) { return nil, err }}}
	}
	data, err := outer.read()
	if err != nil {
		return unread(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return unread(say.Errorf("the file is damaged, or is not a zip"))
	}
	entries := slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		return !extension().MatchString(entry.Name) || outer.zipped && isZip(entry.Name) || slices.ContainsFunc(strings.Split(strings.TrimPrefix(entry.Name, "./"), "/"), design.Generated)
	})
	for _, entry := range entries {
		size := min(entry.UncompressedSize64, maxFile)
		if size > *budget || len(entries) > maxEntries {
			return unread(say.Errorf("the zip is over the limit of %d files or %d MB", maxEntries, maxUnpacked>>20))
		}
		*budget -= size
		read := func(limit uint64) ([]byte, error) {
			content, err := entry.Open()
			if err != nil {
				return nil, err
			}
			defer content.Close()
			data := bytes.NewBuffer(make([]byte, 0, min(limit, size)+bytes.MinRead))
			_, err = data.ReadFrom(io.LimitReader(content, int64(limit)))
			return data.Bytes(), err
		}
		f := file{name: path.Base(strings.ReplaceAll(entry.Name, `\`, "/")), place: place, zipped: true, read: func() ([]byte, error) { return read(size + 1) }}
		if entry.UncompressedSize64 > maxFile {
			f.read = tooLarge
		}
		if isZip(f.name) {
			found = append(found, p.unpack(f, budget)...)
			continue
		}
		head, err := read(headBytes)
		found = append(found, p.identify(f, head, err)...)
	}
	return found
}

// identify knows a file by its start, since every plug-in has its own names. A BOM alone is known by its name.
func (p Project) identify(f file, start []byte, unread error) []file {
	head, ext := string(start), strings.ToLower(path.Ext(f.name))
	f.project, _, _ = strings.Cut(gerber.Attribute(head, "ProjectId"), ",")
	f.function = gerber.Attribute(head, "FileFunction")
	isGerber, isTable := strings.Contains(head, "%FS"), ext == ".csv" || ext == ".tsv" || ext == ".xlsx"
	switch named := strings.ToLower(filepath.Base(f.place) + "/" + f.name); {
	case isGerber && strings.HasPrefix(f.function, "Drillmap"):
		return nil
	case isGerber && strings.Contains(f.function, "Plated"), !isGerber && strings.Contains("\n"+strings.TrimPrefix(head, "\ufeff"), "\nM48"), ext == ".drl" && unread != nil:
		f.kind = drills
	case isGerber && strings.HasPrefix(f.function, "Component"):
		return nil
	case isGerber, ext == ".gtl", ext == ".gbl", ext == ".gbr" && unread != nil:
		f.kind = gerbers
	case isTable && (strings.Contains(strings.ToLower(f.name), "bom") || strings.Contains(f.name, "部品表")):
		f.kind = boms
	case ext == ".pos" || hasPlacementHeader(start, p.Legacy) || isTable && placementName().MatchString(f.name):
		f.kind = positions
	case isTable && f.place != p.Dir && strings.Contains(named, "bom"):
		f.kind = boms
	default:
		return nil
	}
	return []file{f}
}

func hasPlacementHeader(start []byte, legacy text.Encoding) bool {
	decoded, _ := text.Decode(start, legacy)
	_, _, found := findColumns(decoded.Text)
	return found
}

// claim is how surely a file is one board's.
type claim int

const (
	others claim = iota
	// unnamed files name no board that is there, and lie no nearer to another. Their content decides.
	unnamed
	named
)

func words(text string) string {
	return "-" + strings.NewReplacer("_", "-", " ", "-", ".", "-").Replace(strings.ToLower(text)) + "-"
}

// claimOf gives a file to the board that it names, and of those to the nearest.
func (p Project) claimOf(f file) claim {
	score := func(pcb string) (byName, byPlace int) {
		name := filepath.Base(design.Stem(pcb))
		if f.project != "" && design.Squash(f.project) == design.Squash(name) {
			byName = 1 << 20
		} else if f.project == "" && strings.Contains(words(design.Stem(f.name)), words(name)) {
			byName = len(name)
		}
		dir := filepath.Dir(pcb)
		if whole.Within(dir, f.place) {
			byPlace++
		}
		for !whole.Within(dir, f.place) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		return byName, byPlace + 2*len(dir)
	}
	name, place := score(p.PCB)
	shared := false
	for _, other := range p.Others {
		otherName, otherPlace := score(other)
		order := cmp.Or(cmp.Compare(otherName, name), cmp.Compare(otherPlace, place))
		if order > 0 {
			return others
		}
		shared = shared || order == 0
	}
	if name == 0 || shared {
		return unnamed
	}
	return named
}

// set is the files of one kind that would be sent together.
type set struct {
	kind  kind
	place string
	files []file
	claim claim
}

// sets groups the files that may be the board's.
func (p Project) sets(ctx context.Context) (sets []*set) {
	type key struct {
		kind        kind
		place, stem string
	}
	index := map[key]*set{}
	for _, f := range p.search(ctx) {
		claim := p.claimOf(f)
		if claim == others {
			continue
		}
		k := key{f.kind, f.place, f.project}
		switch f.kind {
		case drills:
			k.stem = drillSuffix().ReplaceAllString(" "+design.Stem(f.name), "")
		case positions:
			k.stem = sideWord().ReplaceAllString(f.name, "")
		case boms:
			k.stem = f.name
		}
		if index[k] == nil {
			index[k] = &set{kind: f.kind, place: f.place}
			sets = append(sets, index[k])
		}
		index[k].files, index[k].claim = append(index[k].files, f), max(index[k].claim, claim)
	}
	return sets
}
