package changes

import (
	"path"
	"slices"
	"strings"
)

// rank says how hard a file would be to replace. Each has its own share of the store, so none crowds out another.
type rank uint8

const (
	source rank = iota
	other
	output
	ranks
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	sourceEndings = setOf(`.c .h .cc .cpp .cxx .hh .hpp .s .asm .ino .ld .rs .go .py .js .ts .tsx .css .html .lua .zig .java .cs .m .sh .ps1 .bat .tcl
		.v .sv .vh .vhd .vhdl .xdc .sdc .pcf .dts .dtsi .overlay .ioc .cmake .mk .md .rst .txt .tex .json .toml .yaml .yml .ini .cfg .conf .xml .csv .tsv .xlsx
		.zen .sch .brd .pro .cir .asc .scad .schdoc .pcbdoc .prjpcb .gitignore makefile kconfig dockerfile sym-lib-table fp-lib-table`)
	outputEndings = setOf(`.o .obj .a .so .dll .dylib .exe .elf .axf .out .hex .uf2 .img .map .lst .d .su .gch .pch .pdb .gcda .gcno .pyc .class .rlib .rmeta .bit .vcd .fst`)
	outputFolders = setOf(`build builds _build out output obj objs dist target debug release cmakefiles node_modules __pycache__ .pio .cache .venv venv`)
)

// rankOf goes by a file's name, and lowers one that lies where builds write.
func rankOf(name string) rank {
	folder, base := path.Split(strings.ToLower(name))
	r, ending := other, path.Ext(base)
	switch {
	case outputEndings[ending]:
		return output
	case sourceEndings[ending], sourceEndings[base], strings.HasPrefix(ending, ".kicad_"):
		r = source
	}
	if slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool {
		return outputFolders[part] || strings.HasPrefix(part, "build-") || strings.HasPrefix(part, "build_") || strings.HasPrefix(part, "cmake-build")
	}) {
		r++
	}
	return r
}
