package bom

import (
	"bytes"
	"cmp"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	maxFileBytes     = 20 << 20
	maxUnpackedBytes = 200 << 20
	maxRows          = 200_000
	maxColumns       = 1000
	maxCells         = 5_000_000
	maxQuantity      = 100_000_000
	headerSearchRows = 200
)

var (
	errTooManyCells = say.Errorf("the table is over the limit of 200,000 rows, 1,000 columns or 5,000,000 cells; save the parts list alone")
	errEmpty        = say.Errorf("the file is empty; export the BOM again")
)

// ReadFile reads and checks the BOM in a regular file.
func ReadFile(path string, legacy text.Encoding) (BOM, error) {
	data, err := files.ReadFile(path, maxFileBytes)
	if err != nil {
		return BOM{}, err
	}
	return Read(data, legacy)
}

// Read reads and checks a BOM, whose format it tells from the content. Text that is not Unicode is in the legacy encoding.
func Read(data []byte, legacy text.Encoding) (BOM, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case len(data) > maxFileBytes:
		return BOM{}, say.Errorf("the file is larger than the limit of 20 MB; save the parts list alone")
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return readWorkbook(data)
	case starts("%PDF-"):
		return BOM{}, say.Errorf("this is a PDF; export the BOM from the design tool as CSV or xlsx")
	case starts("\xd0\xcf\x11\xe0"):
		return BOM{}, saveAsXLSX(say.F("this is an old .xls workbook, or one with a password"))
	}
	decoded, unfit := text.Decode(data, legacy)
	// Some programs write the byte-order mark twice. Those of DOS end a file with Ctrl-Z, and some pad it with NULs.
	content := strings.TrimRight(strings.TrimLeft(decoded.Text, "\ufeff"), "\x1a\x00")
	if err := refuseOtherText(content); err != nil {
		return BOM{}, err
	} else if unfit != nil {
		return BOM{}, say.Errorf("%w (with --encoding, or in the BOM tab)", unfit)
	}
	b, err := readText(content, decoded)
	if err != nil && decoded.Assumed {
		err = say.Errorf("%w. %s", err, Assumption(decoded.Encoding))
	}
	return b, err
}

func saveAsXLSX(what say.Text) error {
	return say.Errorf("%s, which Fanout does not read; open it in Excel or LibreOffice and save it as .xlsx (File, Save As), or run `soffice --headless --convert-to xlsx FILE`", what)
}

func readText(content string, decoded text.Decoded) (BOM, error) {
	rows, layout, err := splitText(content)
	if err != nil {
		return BOM{}, err
	}
	t, err := readTable(rows)
	if err != nil {
		return BOM{}, err
	}
	if decoded.Encoding == "Windows-1252" && garbled().MatchString(content) || strings.ContainsRune(content, '\ufffd') {
		t.warn("encoding", 0, nil, say.F("read as %s, but some text looks garbled; choose the file's encoding or save it as UTF-8, and check the values", decoded.Encoding))
	}
	b, err := t.bom(cmp.Or(design.If(decoded.Assumed, say.F("%s assumed", decoded.Encoding)), say.Plain(decoded.Encoding)), layout)
	if decoded.Mark == "" && decoded.Encoding != "UTF-8" {
		b.Encoding, b.EncodingAssumed = decoded.Encoding, decoded.Assumed
	}
	return b, err
}

// Assumption says that a file was read in an encoding that neither it nor the user gave.
func Assumption(encoding string) say.Text {
	return say.F("The file is not Unicode, so %s was assumed from the system's language. If its text looks wrong, choose its encoding (with --encoding, or in the BOM tab).", encoding)
}

var (
	// Western text has no run of accents and signs, which is what a two-byte character becomes.
	garbled     = plain.Pattern(`[^\x00-\x7f]{4}|[^\x00-\x7f][^\x00-\x7f\pL\s\x{a0}±°]|[^\x00-\x7f\pL\x{a0}±°][^\x00-\x7f]`)
	kicadFile   = plain.Pattern(`^\((kicad_\w+)`)
	netlistFile = plain.Pattern(`^(\(export\b|\( *\{|\*PADS|!PADS|\$PACKAGES|Netlist\s*\n|\[\r?\n\w+\r?\n|(?s:<\?xml.{0,200}<export\b))|(?im:^\.(subckt|end)\b)`)
	jsonFile    = plain.Pattern(`^(\{\s*"|\[\s*[{\[])`)
	markupFile  = plain.Pattern(`(?i)^<(\?xml|!doctype|html|table|b>|head|meta)`)
)

func refuseOtherText(content string) error {
	start := strings.TrimSpace(content)
	start = start[:min(len(start), 4096)]
	switch {
	case strings.ContainsAny(content, "\x00\x1b"):
		return say.Errorf("the file holds NUL or escape bytes, so it is binary, damaged, ISO-2022, or UTF-16 without a byte-order mark; save the BOM again as UTF-8 CSV or xlsx, or choose UTF-16LE or UTF-16BE as its encoding")
	case kicadFile().MatchString(start):
		return say.Errorf("this is a KiCad design file, not a BOM; export the BOM from the schematic")
	case netlistFile().MatchString(start):
		return errNetlist
	case jsonFile().MatchString(start):
		return say.Errorf("this is JSON, not a table; export the BOM as CSV or xlsx")
	case markupFile().MatchString(start):
		return saveAsXLSX(say.F("this is HTML or XML"))
	}
	return nil
}
