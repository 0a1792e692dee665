package say

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestATextReadsAsSprintfWouldAndSurvivesJSON(t *testing.T) {
	for want, text := range map[string]Text{
		`"a%s" is 5% of 1.50`: F("%q is %d%% of %.2f", "a%s", 5, 1.5),
		"1 file, 2 files":     Join([]Text{Count(1, "%d file", "%d files"), {}, Count(2, "%d file", "%d files")}, ", "),
		`{"$say":"x"} <b>`:    Plain(`{"$say":"x"} <b>`),
		"no: 3 pins of U1":    F("no: %v", Count(3, "%d pin of %s", "%d pins of %s", "U1")),
		"":                    {},
	} {
		data, err := json.Marshal(map[string]Text{"k": text})
		var back map[string]Text
		if err = errors.Join(err, json.Unmarshal(data, &back)); err != nil || text.String() != want || back["k"] != text {
			t.Errorf("%q: %s came back as %#v, %v", want, data, back, err)
		}
		var plain map[string]string
		if err := json.Unmarshal(English(data), &plain); err != nil || plain["k"] != want {
			t.Errorf("%q: a program reads %s, %v", want, English(data), err)
		}
	}
}

func TestAnErrorKeepsItsCausesAndTheirIds(t *testing.T) {
	_, missing := os.Open("nowhere")
	err := fmt.Errorf("outer: %w!", errors.Join(Refuse("cannot read %s: %w", "x", missing), Errorf("gone")))
	data, _ := json.Marshal(Of(err))
	if Of(err).String() != err.Error() || !errors.Is(err, fs.ErrNotExist) || !Refused(err) || Refused(Errorf("%v", err)) ||
		!strings.Contains(string(data), `"$say":"cannot read %s: %w"`) || !strings.Contains(string(data), `"$say":"gone"`) {
		t.Errorf("%v is sent as %s", err, data)
	}
}

func TestMapReachesEveryValueAndNoId(t *testing.T) {
	got := F("key %s in %v", "key", F("key %q", "key")).Map(strings.ToUpper)
	if want := F("key %s in %v", "KEY", F("key %q", "KEY")); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzAnyJSONIsReadOrRefused(f *testing.F) {
	f.Add([]byte(`[{"$say":"%s of %d%%","values":[{"$say":", ","list":true,"values":["a","b"]}]}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if out := English(data); json.Valid(data) && !json.Valid(out) {
			t.Errorf("%s became %s", data, out)
		}
	})
}

func TestInWordsATextFromACatalogue(t *testing.T) {
	japanese := map[string]string{"%s has %s": "{2}が {1} にあります", "%d pins": "{1} 本のピン", "a pad": "パッド"}
	for want, text := range map[string]Text{
		"2 本のピン、パッドが U1 にあります": F("%s has %s", "U1", Join([]Text{F("%d pins", 2), F("a pad")}, ", ")),
		"{1}が {2} にあります":       F("%s has %s", "{2}", "{1}"),
		"5% of パッド":            F("%d%% of %s", 5, F("a pad")),
		"パッド / a pad":          Join([]Text{F("a pad"), Plain("a pad")}, " / "),
		"パッドパッド":               Sentences(F("a pad"), F("a pad")),
	} {
		if got := text.In(japanese); got != want || text.In(nil) != text.String() {
			t.Errorf("got %q and %q, want %q and %q", got, text.In(nil), want, text)
		}
	}
}
