package bom

import (
	"errors"
	"testing"
)

const awkwardXML = `<?xml version="1.0"?><!-- <a> --><x:a r:id = 'p>q' b="&quot;"><b/><c
	b="1">x &amp; &#x3A9;<![CDATA[<&amp;>]]></c></x:a>`

func TestXMLGivesTextAndAttributesAsWritten(t *testing.T) {
	got := ""
	err := walkXML(awkwardXML, func(e *element) error {
		got += e.name + "[" + e.attr("id") + e.attr("b") + "]" + string(e.text) + ";"
		return nil
	})
	if want := `b[];c[1]x & Ω<&amp;>;a[p>q"];`; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBrokenXMLIsRefused(t *testing.T) {
	for _, doc := range []string{"<a>", "<a><b></a>", "</a>", `<a b=">`, "<a><!-- ", "<", `<!DOCTYPE a><a/>`} {
		if err := walkXML(doc, func(*element) error { return nil }); !errors.Is(err, errMalformed) {
			t.Errorf("%s: error = %v", doc, err)
		}
	}
}

// FuzzSheet gets past the archive's checksums, which stop FuzzRead.
func FuzzSheet(f *testing.F) {
	f.Add(awkwardXML)
	f.Add(`<w><row r="1"><c r="A1" t="str"><v>Ref</v></c><c t="str"><v>Qty</v></c></row><row><c t="inlineStr"><t>R1</t></c><c s="1"><f/><v>2</v></c></row><row><c t="s"><v>0</v></c></row><mergeCell ref="B2:B3"/></w>`)
	f.Fuzz(func(t *testing.T, doc string) {
		b, err := Read(zipOf(t, map[string]string{
			"xl/workbook.xml":            `<sheet name="a" id="1"/>`,
			"xl/_rels/workbook.xml.rels": `<r><Relationship Id="1" Type="worksheet" Target="a.xml"/><Relationship Type="sharedStrings" Target="s.xml"/></r>`,
			"xl/s.xml":                   `<si><t>R2</t></si>`,
			"xl/a.xml":                   doc,
		}))
		if err == nil && len(b.Lines) == 0 {
			t.Error("a BOM without lines")
		}
	})
}
