//go:build desktop

package desktop

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"strings"
	"sync"

	"fanout/helpers/say"
)

// The page cannot word what the system draws, so the window reads its own Japanese.
//
//go:embed ja.json
var catalogue []byte

var japanese = sync.OnceValue(func() (words map[string]string) {
	_ = json.Unmarshal(catalogue, &words) // a test of the package say reads it too
	return words
})

// worded takes a text without values.
func worded(label say.Text, language string) string {
	if language == "ja" {
		return cmp.Or(japanese()[label.String()], label.String())
	}
	return label.String()
}

// systemLanguage is a first guess. The page knows better, and says so once it has loaded.
func systemLanguage(getenv func(string) string) string {
	if strings.HasPrefix(cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG")), "ja") {
		return "ja"
	}
	return "en"
}
