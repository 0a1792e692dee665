package datasheet

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/hardware/datasheet/pdftest"
	"fanout/helpers/tool"
)

func TestEvidenceNamesThePagesShownAndALocalFilesHash(t *testing.T) {
	d := newDesk(t)
	pdf, long := ldo(), pdftest.New(strings.Repeat("limit\n", maxLines/2), strings.Repeat("limit\n", maxLines/2), "limit")
	local, address := d.save("ldo.pdf", pdf), d.serve(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(long) })+"/long.pdf"
	hash := tool.Evidence{Source: local, Hash: tool.Hash(pdf)}
	for args, want := range map[Request][]tool.Evidence{
		{Source: local}:                      {{Source: local, Page: 1}, hash},
		{Source: local, Page: 3}:             {{Source: local, Page: 3}, hash},
		{Source: local, Search: "quiescent"}: {{Source: local, Page: 2}, hash},
		{Source: local, Search: "absent"}:    {hash},
		// The third page's line is left out.
		{Source: address, Search: "limit"}: {{Source: address, Page: 1}, {Source: address, Page: 2}},
	} {
		if got := d.shows(args, "Source: ").Evidence; !slices.Equal(got, want) {
			t.Errorf("%+v gave %+v, want %+v", args, got, want)
		}
	}
	facts := []tool.Fact{{Subject: local, Property: "pages", Value: "3", Source: local}, {Subject: local, Property: "page shown", Value: "2", Source: local}}
	if got := d.shows(Request{Source: local, Page: 2}).Facts; !slices.Equal(got, facts) {
		t.Errorf("facts = %+v", got)
	}
}
