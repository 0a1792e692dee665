package bom

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	maxFileBytes     = 20 << 20
	maxUnpackedBytes = 200 << 20
	maxRows          = 200_000
	maxColumns       = 1000
	maxCells         = 5_000_000
)

var (
	errTooLarge     = errors.New("the file is larger than the limit of 20 MB; save the parts list alone")
	errTooManyCells = errors.New("the table is over the limit of 200,000 rows, 1,000 columns or 5,000,000 cells; save the parts list alone")
	errEmpty        = errors.New("the file is empty; export the BOM again")
)

// ReadFile reads and checks the BOM in a regular file. Its errors name the file.
func ReadFile(path string) (BOM, error) {
	// Stat comes first because opening a named pipe blocks.
	info, err := os.Stat(path)
	if err != nil {
		return BOM{}, err
	}
	if !info.Mode().IsRegular() {
		return BOM{}, fmt.Errorf("%s: not a regular file; name a CSV, TSV or xlsx file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return BOM{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return BOM{}, err
	}
	b, err := Read(data)
	if err != nil {
		return BOM{}, fmt.Errorf("%s: %w", path, err)
	}
	return b, nil
}

// Read reads and checks a BOM, whose format it tells from the content.
func Read(data []byte) (BOM, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case len(data) > maxFileBytes:
		return BOM{}, errTooLarge
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return readWorkbook(data)
	case starts("%PDF-"):
		return BOM{}, errors.New("this is a PDF; export the BOM from the design tool as CSV or xlsx")
	case starts("\xd0\xcf\x11\xe0"):
		return BOM{}, errors.New("this is an old .xls workbook, a password-protected one or another binary document; save the BOM as .xlsx or CSV, without a password")
	}
	text, encoding, err := decode(data)
	if err != nil {
		return BOM{}, err
	}
	if err := refuseOtherText(text); err != nil {
		return BOM{}, err
	}
	rows, layout, err := splitText(text)
	if err != nil {
		return BOM{}, err
	}
	t, err := readTable(rows)
	if err != nil {
		return BOM{}, err
	}
	if encoding == windows1252 && garbled().MatchString(text) || strings.ContainsRune(text, '\ufffd') {
		t.warn("encoding", 0, nil, "read as %s, but some text looks garbled; save the file as UTF-8 and check the values", encoding)
	}
	return newBOM(t.lines, encoding+", "+layout+", "+t.headerSource(), t.findings()), nil
}

var (
	garbled     = pattern(`[^\x00-\x7f]{5}`)
	kicadFile   = pattern(`^\((kicad_\w+)`)
	netlistFile = pattern(`^(\(export\b|\( *\{|\*PADS|!PADS|\$PACKAGES|Netlist\s*\n|\[\r?\n\w+\r?\n|(?s:<\?xml.{0,200}<export\b))|(?im:^\.(subckt|end)\b)`)
	jsonFile    = pattern(`^(\{\s*"|\[\s*[{\[])`)
	markupFile  = pattern(`(?i)^<(\?xml|!doctype|html|table|b>|head|meta)`)
)

func refuseOtherText(text string) error {
	start := strings.TrimSpace(text)
	start = start[:min(len(start), 4096)]
	switch {
	case start == "":
		return errEmpty
	case kicadFile().MatchString(start):
		return errors.New("this is a KiCad design file, not a BOM; export the BOM from the schematic")
	case netlistFile().MatchString(start):
		return errNetlist
	case jsonFile().MatchString(start):
		return errors.New("this is JSON, not a table; export the BOM as CSV or xlsx")
	case markupFile().MatchString(start):
		return errors.New("this is HTML or XML, not a table that can be read; export the BOM as CSV or xlsx")
	}
	return nil
}
