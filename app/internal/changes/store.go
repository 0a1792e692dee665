package changes

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

// syncedPins is how many files of one scan are synced one by one. More would hold up the command's result.
const syncedPins = 64

var errNotKept = say.Errorf("its content is not kept, as the file was unreadable or past the limits on what Fanout stores")

// store has contents under their hashes. The baseline mirrors the project as
// last scanned, and kept has what a Change refers to, in a folder for each rank.
type store struct {
	dir       string
	freeSpace func(dir string) (int64, error)

	// mu guards the baseline and the banned while a scan reads files side by side.
	mu       sync.Mutex
	baseline map[string]int64
	// uses counts the nodes that hold each content, and held their bytes. The next sweep looks at the suspects.
	uses     map[string]int
	held     [ranks]int64
	suspects []string
	// banned has the hashes of secrets.
	banned map[string]bool

	// fresh lists the files that the present operation has added to kept.
	fresh []string
	// keptSize is valid once measured.
	keptSize [ranks]int64
	measured bool
}

func (s *store) inBaseline(hash string) string { return filepath.Join(s.dir, "baseline", hash) }

func (s *store) inKept(r rank, hash string) string {
	return filepath.Join(s.dir, [ranks]string{"kept", "kept-other", "kept-output"}[r], hash)
}

// onDisk is the room that a file takes.
func onDisk(size int64) int64 { return size + 4096 - size%4096 }

// disk returns the free space, and what that would be without the store.
func (s *store) disk() (free, total int64) {
	if !s.measured {
		s.keptSize, s.measured = [ranks]int64{}, true
		for r := range ranks {
			for _, info := range listing(s.inKept(r, "")) {
				s.keptSize[r] += info.Size()
			}
		}
	}
	free, err := s.freeSpace(s.dir)
	if err != nil {
		free = 1 << 60
	}
	total = free + s.keptSize[source] + s.keptSize[other] + s.keptSize[output]
	for _, size := range s.baseline {
		total += onDisk(size)
	}
	return free, total
}

// room returns how much more may be copied. Source leaves half of a small disk, and the rest stop sooner, to leave room for source.
func (s *store) room() [ranks]int64 {
	free, total := s.disk()
	return [ranks]int64{free - min(2<<30, total/2), free - min(3<<30, total/8*5), free - min(4<<30, total/4*3)}
}

var emptyHash = tool.Hash(nil)

// ban keeps a secret from being copied under another name. A content that a harmless file had first, such as a template's, is none.
func (s *store) ban(hash string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uses[hash] == 0 && hash != emptyHash {
		s.banned[hash] = true
	}
}

func (s *store) isBanned(hash string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.banned[hash]
}

func listing(dir string) (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

func (s *store) listBaseline() {
	s.baseline, s.uses, s.suspects, s.held = map[string]int64{}, map[string]int{}, nil, [ranks]int64{}
	for _, info := range listing(s.inBaseline("")) {
		s.baseline[info.Name()] = info.Size()
		s.suspects = append(s.suspects, info.Name())
	}
}

// holds goes by the size too, since a crash can cut short a file that was not synced.
func (s *store) holds(hash string, size int64) bool {
	held, ok := s.baseline[hash]
	return ok && held == size
}

// hold writes in place, which halves the work for a small file. A fragment fails its size or its hash.
func (s *store) hold(hash string, content []byte) error {
	s.mu.Lock()
	had := s.holds(hash, int64(len(content)))
	s.baseline[hash], s.suspects = int64(len(content)), append(s.suspects, hash)
	if s.mu.Unlock(); had {
		return nil
	}
	err := os.WriteFile(s.inBaseline(hash), content, 0o600)
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drop(hash)
	}
	return err
}

func (s *store) drop(hash string) {
	_ = os.Remove(s.inBaseline(hash))
	delete(s.baseline, hash)
}

func (s *store) count(n *node, by int) {
	if n != nil && n.Held {
		s.uses[n.Hash] += by
		s.held[n.Rank] += int64(by) * n.Stamp.Size
		s.suspects = append(s.suspects, n.Hash)
	}
}

// sweep drops from the baseline what the project no longer has.
func (s *store) sweep(old, now *node) {
	pair("", old, now, func(_ string, old, now *node) bool {
		s.count(old, -1)
		s.count(now, 1)
		return true
	})
	for _, hash := range s.suspects {
		if _, held := s.baseline[hash]; held && s.uses[hash] == 0 {
			s.drop(hash)
			delete(s.uses, hash)
		}
	}
	s.suspects = nil
}

// keep stores a content durably.
func (s *store) keep(r rank, hash string, content []byte) error {
	path := s.inKept(r, hash)
	info, err := os.Stat(path)
	if err == nil && info.Size() == int64(len(content)) && touch(path) == nil {
		return syncFile(path)
	}
	if err := whole.Replace(path, content); err != nil {
		return err
	}
	s.fresh, s.keptSize[r] = append(s.fresh, path), s.keptSize[r]+int64(len(content))
	return nil
}

// pinAll keeps the contents of changes, those of source first.
func (s *store) pinAll(found []tool.Change) {
	for r := range ranks {
		for _, c := range found {
			if rankOf(c.Path) == r && os.MkdirAll(s.inKept(r, ""), 0o700) == nil {
				s.pin(r, c.Before)
				s.pin(r, c.After)
			}
		}
	}
	s.flush()
}

// pin keeps a content that the baseline has. If it cannot, undo will say so.
func (s *store) pin(r rank, hash string) {
	path := s.inKept(r, hash)
	size, held := s.baseline[hash]
	if hash == "" || touch(path) == nil || !held {
		return
	}
	if os.Link(s.inBaseline(hash), path) != nil {
		if content, err := s.get(hash); err != nil || size > s.room()[r] || writeUnsynced(path, content) != nil {
			return
		}
	}
	_ = touch(path)
	if s.fresh, s.keptSize[r] = append(s.fresh, path), s.keptSize[r]+size; len(s.fresh) <= syncedPins {
		_ = syncFile(path)
	}
}

// flush makes the new names in kept durable, on systems that can sync a folder.
func (s *store) flush() {
	for r := range ranks {
		name := s.inKept(r, "")
		if !slices.ContainsFunc(s.fresh, func(path string) bool { return filepath.Dir(path) == name }) {
			continue
		} else if dir, err := os.Open(name); err == nil {
			_, _ = dir.Sync(), dir.Close()
		}
	}
}

// abandon drops what was kept for a write that did not happen.
func (s *store) abandon() {
	for _, path := range s.fresh {
		_ = os.Remove(path)
	}
	s.fresh, s.measured = nil, false
}

// finish ends an operation. Past a rank's limit, or its share of a small disk, the contents
// go whose size times the time since their last use is greatest, so that large ones go before small ones.
func (s *store) finish(limits [ranks]int64) {
	if len(s.fresh) == 0 {
		return
	}
	s.fresh = nil
	_, total := s.disk()
	for r := range ranks {
		limit := min(limits[r], total/[ranks]int64{4, 16, 16}[r])
		if s.keptSize[r] <= limit {
			continue
		}
		infos, soon := listing(s.inKept(r, "")), time.Now().Add(time.Hour)
		burden := func(info fs.FileInfo) float64 { return float64(info.Size()) * soon.Sub(info.ModTime()).Hours() }
		slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(burden(a), burden(b)) })
		s.keptSize[r] = 0
		for _, info := range infos {
			if s.keptSize[r]+info.Size() <= limit || os.Remove(s.inKept(r, info.Name())) != nil {
				s.keptSize[r] += info.Size()
			}
		}
	}
}

// get needs no lock, and checks what it returns against the hash.
func (s *store) get(hash string) ([]byte, error) {
	if hash == "" || hash == emptyHash {
		return nil, nil
	}
	for _, path := range []string{s.inKept(source, hash), s.inKept(other, hash), s.inKept(output, hash), s.inBaseline(hash)} {
		if content, err := os.ReadFile(path); err == nil && tool.Hash(content) == hash {
			return content, nil
		}
	}
	return nil, errNotKept
}

func touch(path string) error { return os.Chtimes(path, time.Time{}, time.Now()) }

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// writeUnsynced is for what a loss of power may take, as syncing it would hold up a command.
func writeUnsynced(path string, content []byte) error {
	return whole.Write(path, content, whole.Options{Mode: new(fs.FileMode(0o600)), Unsynced: true})
}

// rank says how hard a file would be to replace. Each has its own share of the store, so none crowds out another.
type rank uint8

const (
	source rank = iota
	other
	output
	ranks
)

var (
	sourceEndings = strings.Fields(`.c .h .cc .cpp .cxx .hh .hpp .s .asm .ino .ld .rs .go .py .js .ts .tsx .css .html .lua .zig .java .cs .m .sh .ps1 .bat .tcl
		.v .sv .vh .vhd .vhdl .xdc .sdc .pcf .dts .dtsi .overlay .ioc .cmake .mk .md .rst .txt .tex .json .toml .yaml .yml .ini .cfg .conf .xml .csv .tsv .xlsx
		.zen .sch .brd .pro .cir .asc .scad .schdoc .pcbdoc .prjpcb .gitignore makefile kconfig dockerfile sym-lib-table fp-lib-table`)
	outputEndings = strings.Fields(`.o .obj .a .so .dll .dylib .exe .elf .axf .out .hex .uf2 .img .map .lst .d .su .gch .pch .pdb .gcda .gcno .pyc .class .rlib .rmeta .bit .vcd .fst`)
	outputFolders = strings.Fields(`build builds _build out output obj objs dist target debug release cmakefiles node_modules __pycache__ .pio .cache .venv venv`)
)

// rankOf goes by a file's name, and lowers one that lies where builds write.
func rankOf(name string) rank {
	folder, base := path.Split(strings.ToLower(name))
	r, ending := other, path.Ext(base)
	switch {
	case slices.Contains(outputEndings, ending):
		return output
	case slices.Contains(sourceEndings, ending), slices.Contains(sourceEndings, base), strings.HasPrefix(ending, ".kicad_"):
		r = source
	}
	if slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool {
		return slices.Contains(outputFolders, part) || strings.HasPrefix(part, "build-") || strings.HasPrefix(part, "build_") || strings.HasPrefix(part, "cmake-build")
	}) {
		r++
	}
	return r
}
