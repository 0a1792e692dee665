// Package symbols searches KiCad's symbol and footprint libraries.
package symbols

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/program"
	"fanout/app/internal/hardware/sexpr"
)

// Options configure a Library.
type Options struct {
	// Environ gives KICAD*_SYMBOL_DIR, KICAD*_FOOTPRINT_DIR and the home folder.
	Environ program.Environ
	// Cache is a folder for the index. With none, it is kept in memory alone.
	Cache string
}

// Library searches the installed KiCad libraries and a project's own. It is
// safe for concurrent use.
type Library struct {
	environ program.Environ
	cache   string
	// turn is held while the shelves are refreshed, so that helpers who search at once index once.
	turn    chan struct{}
	shelves map[location]*shelf
}

// NewLibrary does no work: the first search builds or loads the index.
func NewLibrary(options Options) *Library {
	return &Library{environ: options.Environ, cache: options.Cache, turn: make(chan struct{}, 1), shelves: map[location]*shelf{}}
}

// disk is where libraries are: no revision or edit stands in for it.
var disk *design.Files

// shelf is the index of one library. It does not change once it is made.
type shelf struct {
	location
	stamp   string
	entries []entry
	// problem says why some or all of the library is missing from entries.
	problem error
}

func (s *shelf) nickname() string { return design.Stem(filepath.Base(s.path)) }

func (s *shelf) holdsFootprints() bool { return filepath.Ext(s.path) == footprintFolder }

// entry is a symbol, or a footprint, which has only name, key and words.
type entry struct {
	name, description, footprint, datasheet string
	// parent is the symbol whose pins it has.
	parent string
	// key and words are what queries are matched with: see partKey and wordsOf.
	key, words string
	// file is its file's name in a library that is a folder.
	file       string
	start, end int
}

// refresh returns a shelf for each location, reading only what has changed.
func (l *Library) refresh(ctx context.Context, locations []location) ([]*shelf, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	shelves := make([]*shelf, len(locations))
	// Each worker holds a parsed library, which can take 200 MB.
	workers := make(chan struct{}, min(4, runtime.GOMAXPROCS(0)))
	var working sync.WaitGroup
	for i, at := range locations {
		stamp := at.stamp()
		if known := l.shelves[at]; known != nil && known.stamp == stamp {
			shelves[i] = known
			continue
		}
		workers <- struct{}{}
		working.Go(func() {
			defer func() { <-workers }()
			if ctx.Err() == nil {
				shelves[i] = l.index(at, stamp)
			}
		})
	}
	working.Wait()
	for _, s := range shelves {
		if s != nil {
			l.shelves[s.location] = s
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return shelves, nil
}

func (l *Library) index(at location, stamp string) *shelf {
	s := &shelf{location: at, stamp: stamp}
	if s.load(l.cache) {
		return s
	}
	if filepath.Ext(at.path) == symbolFile {
		s.problem = s.readSymbols("")
	} else {
		s.problem = s.readFolder()
	}
	if s.problem == nil {
		s.inherit()
		s.save(l.cache)
	}
	return s
}

func (s *shelf) readFolder() error {
	files, problem := os.ReadDir(s.path)
	for _, file := range files {
		name, isFootprint := strings.CutSuffix(file.Name(), ".kicad_mod")
		switch {
		case isFootprint && s.holdsFootprints():
			s.entries = append(s.entries, entry{name: name, key: design.Squash(name), words: wordsOf(name, s.nickname())})
		case filepath.Ext(name) == symbolFile && !s.holdsFootprints() && (s.own == "" || file.Type().IsRegular()):
			if err := s.readSymbols(name); err != nil {
				problem = fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return problem
}

func (s *shelf) readSymbols(file string) error {
	data, err := disk.Read(filepath.Join(s.path, file))
	if err != nil {
		return err
	}
	root, err := sexpr.Parse(data)
	if err != nil {
		return err
	}
	if root.Head() != "kicad_symbol_lib" {
		return fmt.Errorf("it is not a symbol library: it starts with (%.30s", root.Head())
	}
	for _, symbol := range root.Children("symbol") {
		fields, searched := map[string]string{}, []string{symbol.Arg(0), s.nickname()}
		for _, field := range symbol.Children("property") {
			if name, value := field.Arg(0), field.Arg(1); value != "~" {
				if fields[name] = oneLine(value); design.RoleOf(name) != design.OtherField {
					searched = append(searched, value)
				}
			}
		}
		e := entry{
			name: oneLine(symbol.Arg(0)), parent: oneLine(symbol.Value("extends")),
			description: cmp.Or(fields["Description"], fields["ki_description"]), footprint: fields["Footprint"], datasheet: fields["Datasheet"],
			file: file, start: symbol.Start, end: symbol.End,
		}
		e.key, e.words = partKey(e.name), wordsOf(append(searched, e.description, fields["ki_keywords"], e.footprint[strings.Index(e.footprint, ":")+1:])...)
		s.entries = append(s.entries, e)
	}
	return nil
}

// oneLine copies text, so that the index does not hold on to the whole file.
func oneLine(text string) string {
	return strings.Clone(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " "))
}

// lineage returns a symbol and those that it extends, nearest first.
func (s *shelf) lineage(e *entry) []*entry {
	line := []*entry{e}
	for e.parent != "" {
		i := slices.IndexFunc(s.entries, func(other entry) bool { return other.name == e.parent })
		if i < 0 || slices.Contains(line, &s.entries[i]) {
			break
		}
		e = &s.entries[i]
		line = append(line, e)
	}
	return line
}

// inherit fills a derived symbol's empty fields from its parents, as KiCad does.
func (s *shelf) inherit() {
	for i := range s.entries {
		if e := &s.entries[i]; e.footprint == "" || e.datasheet == "" {
			for _, parent := range s.lineage(e) {
				e.footprint, e.datasheet = cmp.Or(e.footprint, parent.footprint), cmp.Or(e.datasheet, parent.datasheet)
			}
		}
	}
}
