package kicad

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

var tableNames = []string{"sym-lib-table", "fp-lib-table"}

// settings is the private KiCad configuration of a run: the user's libraries and nothing else.
type settings struct {
	files contents
	vars  map[string]string
	// origin says whose library tables these are, and config is the folder of the user's own.
	origin say.Text
	config string
}

func (c *CLI) settings(p install) settings {
	config, documents := c.userFolders(p)
	s := settings{files: contents{}, vars: map[string]string{}, config: config, origin: say.F("no global library tables (none were found)")}
	own := false
	for _, name := range tableNames {
		for i, dir := range append([]string{config}, c.templateFolders(p)...) {
			if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
				s.files[name] = data
				if i == 0 {
					s.origin, own = say.F("your KiCad library tables"), true
				} else if !own {
					s.origin = say.F("KiCad's stock library tables")
				}
				break
			}
		}
	}

	// Libraries from the plugin manager are found through this variable.
	s.vars[fmt.Sprintf("KICAD%d_3RD_PARTY", p.major())] = filepath.Join(documents, "3rdparty")
	var common struct {
		Environment struct{ Vars map[string]string }
	}
	if data, err := os.ReadFile(filepath.Join(config, "kicad_common.json")); err == nil && json.Unmarshal(data, &common) == nil {
		maps.Copy(s.vars, common.Environment.Vars)
	}
	s.files["kicad_common.json"], _ = json.Marshal(object{"meta": object{"version": 3}, "environment": object{"vars": s.vars}, "system": object{"language": "English"}})
	return s
}

type object = map[string]any

func (c *CLI) userFolders(p install) (config, documents string) {
	home := c.home()
	switch {
	case p.flatpak:
		config, documents = filepath.Join(home, ".var/app", flatpakID, "config"), filepath.Join(home, ".var/app", flatpakID, "data")
	case runtime.GOOS == "darwin":
		config, documents = filepath.Join(home, "Library/Preferences"), filepath.Join(home, "Documents")
	case runtime.GOOS == "windows":
		config, documents = c.getenv("APPDATA"), filepath.Join(home, "Documents")
	default:
		config = cmp.Or(c.getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		documents = cmp.Or(c.getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share"))
	}
	return filepath.Join(cmp.Or(c.getenv("KICAD_CONFIG_HOME"), filepath.Join(config, "kicad")), p.series()),
		filepath.Join(cmp.Or(c.getenv("KICAD_DOCUMENTS_HOME"), documents), "kicad", p.series())
}

func (c *CLI) templateFolders(p install) []string {
	folders := []string{c.getenv(fmt.Sprintf("KICAD%d_TEMPLATE_DIR", p.major()))}
	if p.flatpak {
		for _, root := range c.flatpakRoots() {
			found, _ := filepath.Glob(filepath.Join(root, "runtime", flatpakID+".Library.*", "*/*/active/files/template"))
			folders = append(folders, found...)
		}
		return append(folders, filepath.Join(c.flatpakApp(), "files/share/kicad/template"))
	}
	path, _ := filepath.EvalSymlinks(p.path)
	prefix := filepath.Dir(filepath.Dir(path))
	return append(folders, filepath.Join(prefix, "share/kicad/template"), filepath.Join(prefix, "SharedSupport/template"), "/usr/share/kicad/template", "/usr/local/share/kicad/template")
}

// withTablesAnchored returns the files with each library table as the copy needs it. A
// table that is named without a folder is a global one. dir is the project's real folder.
func (c *CLI) withTablesAnchored(files contents, s settings, dir string) contents {
	files = maps.Clone(files)
	for path, data := range files {
		if !slices.Contains(tableNames, filepath.Base(path)) {
			continue
		}
		root, err := sexpr.Parse(data)
		if err != nil {
			continue
		}
		rows := c.libraryRows(root, []string{resolve(s.config, path)}, s, dir)
		text := "(" + root.Head() + " " + root.Child("version").Raw()
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			text += "\n" + rows[name]
		}
		files[path] = []byte(text + ")")
	}
	return files
}

// libraryRows returns a table's rows by nickname, pointed at the real folder so that the copy reads libraries where
// they are. A nested table gives its own rows, since ${KIPRJMOD} in it would mean the copy. As in KiCad 10, the last
// row of a nickname wins. chain is the table's path, after those of the tables that led to it.
func (c *CLI) libraryRows(table *sexpr.Node, chain []string, s settings, dir string) map[string]string {
	rows := map[string]string{}
	for _, lib := range table.Children("lib") {
		uri := lib.Value("uri")
		if lib.Value("type") == "Table" {
			path := resolve(filepath.Dir(chain[len(chain)-1]), c.expandPath(strings.NewReplacer("${KIPRJMOD}", dir, "$(KIPRJMOD)", dir).Replace(uri), s))
			if lib.Flag("disabled") || slices.Contains(chain, path) {
				continue
			}
			data, _ := disk.Read(path)
			if nested, err := sexpr.Parse(data); err == nil && nested.Head() == table.Head() {
				maps.Copy(rows, c.libraryRows(nested, append(chain, path), s, dir))
				continue
			}
		}
		rows[lib.Value("name")] = strings.Replace(lib.Raw(), lib.Child("uri").Raw(), "(uri "+sexpr.Quote(anchor(uri, dir))+")", 1)
	}
	return rows
}

func (c *CLI) expandPath(path string, s settings) string {
	return expand(path, func(name string) string { return cmp.Or(c.getenv(name), s.vars[name]) })
}

func anchor(path, dir string) string {
	dir = filepath.ToSlash(dir)
	path = strings.NewReplacer("${KIPRJMOD}", dir, "$(KIPRJMOD)", dir).Replace(path)
	if path == "" || filepath.IsAbs(path) || strings.ContainsAny(path[:1], "$~/%") || strings.Contains(path, ":") {
		return path
	}
	return dir + "/" + path
}

// stampLibraries writes what changes when a library does, and reports whether it
// could follow them all. The stock libraries change only with KiCad itself.
func (c *CLI) stampLibraries(w io.Writer, files contents, s settings) bool {
	stock := regexp.MustCompile(`^\$[{(]KICAD\d*_(SYMBOL|FOOTPRINT|TEMPLATE)_DIR[})]`)
	for _, set := range []contents{files, s.files} {
		for _, path := range slices.Sorted(maps.Keys(set)) {
			if !slices.Contains(tableNames, filepath.Base(path)) {
				continue
			}
			root, _ := sexpr.Parse(set[path])
			for _, lib := range root.Children("lib") {
				uri := c.expandPath(lib.Value("uri"), s)
				if stock.MatchString(uri) {
					continue
				}
				if !filepath.IsAbs(uri) || strings.Contains(uri, "$") {
					return false
				}
				fmt.Fprintln(w, design.Stamp(uri))
				entries, _ := os.ReadDir(uri)
				for _, entry := range entries {
					fmt.Fprintln(w, design.Stamp(filepath.Join(uri, entry.Name())))
				}
			}
		}
	}
	return true
}

// expand replaces the ${NAME} and $(NAME) that lookup knows.
func expand(text string, lookup func(name string) string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return regexp.MustCompile(`\$[{(][^})]+[})]`).ReplaceAllStringFunc(text, func(match string) string {
		return cmp.Or(lookup(match[2:len(match)-1]), match)
	})
}
