package brave

import (
	"net/http"
	"strings"
	"testing"

	"fanout/app/internal/provider"
	"fanout/app/internal/provider/mock"
)

func search(t *testing.T, server *mock.Server, query string) error {
	_, err := New().Search(t.Context(), provider.Endpoint{BaseURL: server.URL, Key: mock.Key, Client: http.DefaultClient}, query)
	return err
}

func TestAPartNumberIsNotSpellChecked(t *testing.T) {
	server := mock.Start(t, nil)
	server.SetSearch(mock.Search{Corrected: "TLV75533 datasheet"})
	err := search(t, server, "TLV75733 datasheet")
	if got := server.Searches(); err != nil || len(got) != 1 || got[0].Query != "TLV75733 datasheet" {
		t.Errorf("searched for %+v: %v", got, err)
	}
}

func TestARefusedQueryComesWithItsCause(t *testing.T) {
	if err := search(t, mock.Start(t, nil), strings.Repeat("ldo ", 51)); err == nil || !strings.Contains(err.Error(), "more than 50 words") {
		t.Error(err)
	}
}
