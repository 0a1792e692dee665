package claims

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// extensions tell a file's name from a host's, which may also be followed by a colon and a number.
const extensions = " c h cc cpp cxx hpp hh s asm ino ld go rs py js jsx mjs ts tsx java kt swift cs rb php lua zig sh bash ps1 bat tcl v sv svh vhd vhdl xdc sdc" +
	" md txt rst adoc tex log csv tsv json jsonl yaml yml toml ini cfg conf xml html css sql proto mk cmake dts dtsi overlay mod lock map rpt ioc svd" +
	" zen star kicad_sch kicad_pcb kicad_pro kicad_sym kicad_mod kicad_dru sch brd lib cir spice gbr drl pos pdf xlsx "

func isFile(name string) bool {
	base := path.Base(slashed(name))
	extension := strings.TrimPrefix(path.Ext(base), ".")
	if listed(" makefile dockerfile kconfig readme fp-lib-table sym-lib-table .gitignore .env ", base) {
		return true
	}
	if len(base) <= len(extension)+1 || base == "node.js" {
		return false
	}
	return listed(extensions, extension) || extension == "net" && strings.Contains(name, "/")
}

// slashed spells a path as it is compared.
func slashed(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	for strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") || strings.HasPrefix(name, ".../") {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

// sameFile compares slashed paths. The report may give the end of a path, or the absolute form of a relative one.
func sameFile(cited, seen string) bool {
	return cited == seen || endsIn(seen, cited) || (strings.HasPrefix(cited, "/") || strings.HasPrefix(cited, "~/")) && endsIn(cited, seen)
}

func endsIn(long, short string) bool {
	return strings.HasSuffix(long, short) && byteAt(long, len(long)-len(short)-1) == '/'
}

func pathRune(c rune) bool {
	if c < utf8.RuneSelf {
		return alnum(byte(c)) || strings.IndexByte(`_./\-+@~`, byte(c)) >= 0
	}
	return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
}

// trailingPath is the run of a path's characters that ends a text.
func trailingPath(text string) string {
	text = tail(text, 300)
	from := len(text)
	for from > 0 {
		c, size := utf8.DecodeLastRuneInString(text[:from])
		if !pathRune(c) {
			break
		}
		from -= size
	}
	return text[from:]
}

// pathBefore finds the start of the file name that ends at an offset. Spaces and
// Japanese prose hide where that is, so a name that the log knows is preferred.
func (r *report) pathBefore(end int, known func(string) bool) (from int, ok bool) {
	word := trailingPath(r.prose[:end])
	from = end - len(word)
	if word == "" {
		return 0, false
	}
	if code, inside := r.codeAt(end - 1); inside {
		whole := r.prose[code.from:end]
		plain := len(whole) < 300 && whole[0] != ' ' && strings.Count(whole, " ") <= 4 && !containsAny(whole, " -", `"`, "'", "=", ":", ",")
		if plain && (known(whole) || !known(word) && isFile(word) && !strings.ContainsAny(whole, "(<[")) {
			return code.from, true
		}
		return from, isFile(word) || known(word)
	}
	previous, particle := rune(0), 0
	for i, c := range word {
		if (i == 0 || previous >= utf8.RuneSelf) && known(word[i:]) && (i == 0 || c < utf8.RuneSelf || unicode.Is(unicode.Hiragana, previous)) {
			return from + i, true
		}
		if strings.ContainsRune("はがをにでとのもへや", previous) && c != '.' && c != '/' && !strings.Contains(word[:i], "/") {
			particle = i
		}
		previous = c
	}
	// A name with spaces, written without backticks.
	for start, words := from, 0; isFile(word) && words < 3 && byteAt(r.prose, start-1) == ' '; words++ {
		if start -= 1 + len(trailingPath(r.prose[:start-1])); known(r.prose[start:end]) {
			return start, true
		}
	}
	return from + particle, isFile(word[particle:])
}

// pathAfter finds the file name that starts at an offset, perhaps in backticks.
func (r *report) pathAfter(at int, known func(string) bool) (span, bool) {
	if code, inside := r.codeAt(at + 1); inside && code.from == at+1 {
		name := r.prose[code.from:code.to]
		return code, known(name) || isFile(name) && !containsAny(name, " -", "*", "<", ":")
	}
	name := head(r.prose[at:], 300)
	if end := strings.IndexFunc(name, func(c rune) bool { return !pathRune(c) }); end >= 0 {
		name = name[:end]
	}
	name = strings.TrimRight(name, ".")
	return span{at, at + len(name)}, name != "" && (isFile(name) || known(name))
}
