package datasheet

import (
	"io"
	"net/http"
	"reflect"
	"strconv"
	"testing"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func TestAPathIsReadAndAURLIsFetched(t *testing.T) {
	d := newDesk(t)
	for source, want := range map[string]tool.Intent{
		"doc/../ldo.pdf":                     {Effect: tool.Read, Verb: "read", Subject: "ldo.pdf", Targets: []string{"ldo.pdf"}},
		"https://Parts.example/a.pdf#page=3": {Effect: tool.Fetch, Verb: "fetch", Subject: "https://parts.example/a.pdf", Targets: []string{"parts.example"}},
		"//mm.parts.example/a b.pdf":         {Effect: tool.Fetch, Verb: "fetch", Subject: "https://mm.parts.example/a%20b.pdf", Targets: []string{"mm.parts.example"}},
	} {
		want.Activity = say.F("Reading a datasheet…")
		if action, err := d.prepare(Request{Source: source}); err != nil || !reflect.DeepEqual(action.Intent, want) {
			t.Errorf("%s: %+v, %v", source, action.Intent, err)
		}
	}
}

func TestWhatIsNotAPDFIsNamed(t *testing.T) {
	d := newDesk(t)
	site := d.serve(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		switch r.URL.Path {
		case "/viewer.pdf":
			_, _ = io.WriteString(w, "\n<!DOCTYPE html><title>Are you a robot?</title>")
		case "/huge.pdf":
			w.Header().Set("Content-Length", strconv.Itoa(maxPDF+1))
		case "/dropped.pdf":
			w.Header().Set("Content-Length", "1000")
			_, _ = io.WriteString(w, "%PDF-1.4")
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	})
	for source, want := range map[string]string{
		site + "/viewer.pdf":                  site + "/viewer.pdf: it is a web page, not a PDF",
		site + "/huge.pdf":                    "limit of 100 MB",
		site + "/dropped.pdf":                 "cut short after 8 bytes",
		site + "/denied.pdf":                  "403 Forbidden",
		d.save("empty.pdf", nil):              "empty.pdf: it is empty",
		d.save("a.pdf", []byte("PK\x03\x04")): "application/zip, not a PDF",
		"missing.pdf":                         "no such file",
		".":                                   "not a file",
		"":                                    "URL or path",
		"file:///a.pdf":                       "not an http or https URL",
		d.cache.Path(nil, ".pdf"):             "Fanout's own",
	} {
		d.fails(Request{Source: source}, want)
	}
}

func TestARedirectToAnotherHostNeedsItsOwnCall(t *testing.T) {
	d := newDesk(t)
	other := d.serve(func(http.ResponseWriter, *http.Request) { t.Error("a host that is not approved was asked") })
	site := d.serve(http.RedirectHandler(other+"/a.pdf", http.StatusFound).ServeHTTP)
	d.shows(Request{Source: site}, "redirects to another host. To go on, read "+other+"/a.pdf")
}

func TestAPrivateAddressAsksEvenWhenPermissionsAreBypassed(t *testing.T) {
	action, err := newDesk(t).prepare(Request{Source: "http://0x7f.1:81/a.pdf"})
	missing, _ := tool.Decide(tool.ModeBypass, action.Intent, nil)
	if err != nil || action.Caution.IsZero() || !reflect.DeepEqual(missing, []tool.Grant{{Effect: tool.Fetch, Target: "127.0.0.1:81"}}) {
		t.Errorf("%+v needs %v, %v", action.Intent, missing, err)
	}
}
