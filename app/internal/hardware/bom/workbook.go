package bom

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/xuri/excelize/v2"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// workbook is an open xlsx file.
type workbook struct {
	*excelize.File
	shared []string
	styles map[int]cellStyle
	// cells counts against the limit, over all sheets.
	cells int
}

type sheet struct {
	name, part string
	hidden     bool
	table      *table
	// failure says why a sheet with something on it has no table.
	failure say.Text
}

func damaged(err error) error {
	return say.Errorf("the workbook is damaged or cut short (%w); save it again", err)
}

func readWorkbook(data []byte) (BOM, error) {
	if err := checkArchive(data); err != nil {
		return BOM{}, err
	}
	// Under this limit excelize keeps everything in memory, so no parts list is left in the temporary folder.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return BOM{}, damaged(err)
	}
	defer file.Close()
	w := &workbook{File: file, styles: map[int]cellStyle{}}
	sheets, err := w.sheets()
	if err != nil {
		return BOM{}, damaged(err)
	}
	for i, s := range sheets {
		rows, err := w.readSheet(s)
		if err != nil {
			return BOM{}, err
		} else if sheets[i].table, err = readTable(rows); err != nil {
			sheets[i].failure = design.If(len(rows) > 0, say.F("sheet %s: %v", plain.Quote(s.name), err))
		}
	}
	s, err := chooseSheet(sheets)
	if err != nil {
		return BOM{}, err
	}
	for _, other := range sheets {
		if other.table != nil && other.part != s.part {
			s.table.warn("other-sheets", 0, nil, say.F("sheet %s also lists parts, but only %s was read; save the other as its own file to read it", plain.Quote(other.name), plain.Quote(s.name)))
		} else if !other.failure.IsZero() && other.isNamedBOM() && !other.hidden && !s.isNamedBOM() {
			return BOM{}, say.Errorf("%s; or hide that sheet, to read sheet %s", other.failure, plain.Quote(s.name))
		} else if !other.failure.IsZero() {
			s.table.note("other-sheets", 0, say.F("sheet %s was read instead of %s", plain.Quote(s.name), other.failure))
		}
	}
	return s.table.bom(say.F("xlsx, sheet %s", plain.Quote(s.name)))
}

var findBOM = column.Finder("bom-sheet")

func (s sheet) isNamedBOM() bool { return strings.Contains(s.name, "BOM") || findBOM(s.name) != nil }

// chooseSheet narrows down the sheets that list parts, and refuses to pick between equals.
func chooseSheet(sheets []sheet) (sheet, error) {
	failures := lo.Compact(lo.Map(sheets, func(s sheet, _ int) say.Text { return s.failure }))
	if sheets = lo.Filter(sheets, func(s sheet, _ int) bool { return s.table != nil }); len(sheets) == 0 {
		return sheet{}, say.Errorf("%s", cmp.Or(say.Join(lo.Slice(failures, 0, 3), "; "), say.F("the workbook is empty; export the BOM again")))
	}
	for _, worse := range []func(sheet) bool{
		func(s sheet) bool { return s.hidden },
		func(s sheet) bool { return design.HasMark(s.name) },
		func(s sheet) bool { return !s.table.columns.Has(column.Refs) },
		func(s sheet) bool { return s.table.headerRow == 0 },
		func(s sheet) bool { return !s.isNamedBOM() },
	} {
		if better := slices.DeleteFunc(slices.Clone(sheets), worse); len(better) > 0 {
			sheets = better
		}
	}
	if slices.ContainsFunc(sheets, func(s sheet) bool { return !reflect.DeepEqual(s.table.lines, sheets[0].table.lines) }) {
		names := lo.Map(sheets, func(s sheet, _ int) string { return plain.Quote(s.name) })
		return sheet{}, say.Errorf("sheets %s each list parts; if they are one board, put them on one sheet, and if not, hide all but the one to be built", some(names))
	}
	return sheets[0], nil
}

// checkArchive refuses, before excelize unpacks it, what is no workbook or is too large.
func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	// archive/zip fails a part that unpacks to more than it declares, so the declared sizes can be trusted.
	var unpacked uint64
	for _, file := range archive.File {
		if unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1); unpacked > maxUnpackedBytes {
			return say.Errorf("the workbook unpacks to more than the limit of 200 MB; save the parts list alone")
		}
		// Every element of a part is held in memory.
		if file.UncompressedSize64 <= maxCells {
			continue
		} else if part, err := fs.ReadFile(archive, strings.ReplaceAll(file.Name, `\`, "/")); err != nil {
			return damaged(err)
		} else if bytes.Count(part, []byte("<")) > maxCells {
			return errTooManyCells
		}
	}
	if _, err := fs.Stat(archive, "content.xml"); err == nil {
		return saveAsXLSX(say.F("this is an OpenDocument file (.ods)"))
	} else if _, err := fs.Stat(archive, "xl/workbook.xml"); err != nil {
		return say.Errorf("this is a zip archive or another kind of document, not an xlsx workbook; unpack the BOM, or save it as .xlsx or CSV")
	}
	return nil
}

// sheets lists the worksheets, each with the part that holds it, and loads the texts that they share.
func (w *workbook) sheets() (sheets []sheet, err error) {
	var shared struct {
		Texts []richText `xml:"si"`
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	// A workbook need not share texts. A cell that refers to a missing one reports it.
	_ = xml.Unmarshal(w.part("xl/sharedStrings.xml"), &shared)
	err = xml.Unmarshal(w.part("xl/_rels/workbook.xml.rels"), &links)
	w.shared = lo.Map(shared.Texts, func(t richText, _ int) string { return t.String() })
	parts := map[string]string{}
	for _, link := range links.Relationship {
		if target, absolute := strings.CutPrefix(link.Target, "/"); path.Base(link.Type) == "worksheet" {
			parts[link.ID] = lo.Ternary(absolute, target, path.Join("xl", target))
		}
	}
	for _, s := range w.WorkBook.Sheets.Sheet {
		sheets = append(sheets, sheet{name: s.Name, part: parts[s.ID], hidden: !plain.OneOf(s.State, "", "visible")})
	}
	return slices.DeleteFunc(lo.UniqBy(sheets, func(s sheet) string { return s.part }), func(s sheet) bool { return s.part == "" }), err
}

func (w *workbook) part(name string) []byte {
	stored, _ := w.Pkg.Load(name)
	content, _ := stored.([]byte)
	return content
}
