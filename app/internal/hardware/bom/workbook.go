package bom

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"
)

// workbook is an open xlsx file. It is read with the standard library because excelize adds milliseconds to every start.
type workbook struct {
	parts   map[string]*zip.File
	sheets  []sheet
	strings []string
	styles  []cellStyle
	// cells and merged count against the limits, over all sheets.
	cells, merged int
}

type sheet struct {
	name, part string
	hidden     bool
	table      *table
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged or cut short (%w); save it again", err)
}

func readWorkbook(data []byte) (BOM, error) {
	w, err := openWorkbook(data)
	if err != nil {
		return BOM{}, err
	}
	var found []sheet
	var failures []string
	for _, s := range w.sheets {
		rows, err := w.readSheet(s.part)
		if err != nil {
			return BOM{}, err
		}
		if s.table, err = readTable(rows); err == nil {
			found = append(found, s)
		} else if len(rows) > 0 {
			failures = append(failures, fmt.Sprintf("sheet %s: %v", quote(s.name), err))
		}
	}
	if len(found) == 0 {
		if len(failures) == 0 {
			return BOM{}, errors.New("the workbook is empty; export the BOM again")
		}
		return BOM{}, errors.New(strings.Join(failures[:min(len(failures), 3)], "; "))
	}
	s, err := chooseSheet(found)
	if err != nil {
		return BOM{}, err
	}
	for _, other := range found {
		if other.part != s.part {
			s.table.warn("other-sheets", 0, nil, "sheet %s also lists parts, but only %s was read; save the other as its own file to read it", quote(other.name), quote(s.name))
		}
	}
	for _, failure := range failures {
		if named := bomSheetName().MatchString; !named(s.name) && named(failure[:strings.Index(failure, `": `)]) {
			s.table.warn("other-sheets", 0, nil, "sheet %s was read instead of %s", quote(s.name), failure)
		}
	}
	return newBOM(s.table.lines, fmt.Sprintf("xlsx, sheet %s, %s", quote(s.name), s.table.headerSource()), s.table.findings()), nil
}

var bomSheetName = pattern(`(?i)bom|bill of mat|parts? ?list|st(ü|ue)ckliste|nomenclature|部品表`)

// chooseSheet narrows down the sheets that list parts, and refuses to pick between equals.
func chooseSheet(sheets []sheet) (sheet, error) {
	for _, worse := range []func(sheet) bool{
		func(s sheet) bool { return s.hidden },
		func(s sheet) bool { return hasMark(s.name) },
		func(s sheet) bool { return s.table.headerRow == 0 },
		func(s sheet) bool { return !s.table.columns.has(roleRefs) },
		func(s sheet) bool { return !bomSheetName().MatchString(s.name) },
	} {
		if better := slices.DeleteFunc(slices.Clone(sheets), worse); len(better) > 0 {
			sheets = better
		}
	}
	var names []string
	same := true
	for _, s := range sheets {
		names = append(names, quote(s.name))
		same = same && reflect.DeepEqual(s.table.lines, sheets[0].table.lines)
	}
	if !same {
		return sheet{}, fmt.Errorf("sheets %s each hold a different BOM; hide the others, or save the one to be built as its own file", some(names))
	}
	return sheets[0], nil
}

func openWorkbook(data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	w := &workbook{parts: map[string]*zip.File{}}
	// archive/zip fails a part that unpacks to more than it declares, so the declared sizes can be trusted.
	var unpacked uint64
	for _, file := range archive.File {
		if unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1); unpacked > maxUnpackedBytes {
			return nil, errors.New("the workbook unpacks to more than the limit of 200 MB; save the parts list alone")
		}
		w.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	switch {
	case w.parts["xl/workbook.xml"] != nil:
		return w, w.readIndex()
	case w.parts["content.xml"] != nil || w.parts["mimetype"] != nil:
		return nil, errors.New("this is an OpenDocument file (.ods); save it as .xlsx or CSV")
	case w.parts["xl/workbook.bin"] != nil:
		return nil, errors.New("this is a binary workbook (.xlsb); save it as .xlsx or CSV")
	}
	return nil, errors.New("this is a zip archive or another kind of document, not an xlsx workbook; unpack the BOM, or save it as .xlsx or CSV")
}

// readIndex reads the list of sheets and what they share.
func (w *workbook) readIndex() error {
	targets := map[string]string{}
	var stringsPart, stylesPart string
	err := w.walk("xl/_rels/workbook.xml.rels", func(e *element) error {
		if !e.is("Relationship") {
			return nil
		}
		target, absolute := strings.CutPrefix(strings.ToLower(e.attr("Target")), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		switch path.Base(e.attr("Type")) {
		case "worksheet":
			targets[e.attr("Id")] = target
		case "sharedStrings":
			stringsPart = target
		case "styles":
			stylesPart = target
		}
		return nil
	})
	if err != nil {
		return err
	}
	seen := map[string]bool{"": true}
	err = w.walk("xl/workbook.xml", func(e *element) error {
		if part := targets[e.attr("id")]; e.is("sheet") && !seen[part] {
			seen[part] = true
			w.sheets = append(w.sheets, sheet{name: tidy(e.attr("name")), part: part, hidden: !oneOf(e.attr("state"), "", "visible")})
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Some writers name parts that they then leave out.
	if w.parts[stylesPart] != nil {
		if err := w.readStyles(stylesPart); err != nil {
			return err
		}
	}
	if w.parts[stringsPart] == nil {
		return nil
	}
	var text strings.Builder
	return w.walk(stringsPart, func(e *element) error {
		if isText(e) {
			text.Write(e.text)
		} else if e.is("si") {
			w.strings = append(w.strings, cellText(text.String()))
			text.Reset()
		}
		if len(w.strings) > maxCells {
			return errTooManyCells
		}
		return nil
	})
}

// isText excludes the readings that Japanese Excel stores beside what was typed.
func isText(e *element) bool { return e.is("t") && !e.parent.is("rPh") }

// walk visits the elements of a part.
func (w *workbook) walk(part string, visit func(*element) error) error {
	file := w.parts[part]
	if file == nil {
		return damaged(fmt.Errorf("%s is missing", part))
	}
	r, err := file.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	var content strings.Builder
	content.Grow(int(file.UncompressedSize64))
	if _, err := io.Copy(&content, r); err != nil {
		return damaged(err)
	}
	if err = walkXML(content.String(), visit); errors.Is(err, errMalformed) {
		return damaged(fmt.Errorf("%s: %w", part, err))
	}
	return err
}
