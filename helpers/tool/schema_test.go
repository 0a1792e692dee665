package tool

import (
	"encoding/json"
	"testing"
)

var quotable = json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"},"limit":{"type":"integer"},"wait":{"type":"boolean"},
	"either":{"type":["string","number"]},"maybe":{"anyOf":[{"type":"number"},{"type":"null"}]},"any":{},
	"list":{"type":"array","items":{"type":"object","properties":{"n":{"type":"number"}}}}}}`)

func TestUnquoteMendsOnlyWhatTheSchemaWouldRefuse(t *testing.T) {
	for args, want := range map[string]string{
		`{"limit": "1", "wait": "True", "text": "<2>"}`: `{"limit":1,"text":"<2>","wait":true}`,
		`{"list": "[{\"n\": \"4.70\"}]"}`:               `{"list":[{"n":4.70}]}`,
		`"{\"maybe\": \"12345678901234567890\"}"`:       `{"maybe":12345678901234567890}`,
		`{"text": "[1]", "either": "2", "any": "3"}`:    "",
		`{"limit": "many", "list": "7", "extra": "1"}`:  "",
		`{"limit": "1"`: "",
	} {
		if got := Unquote(quotable, args); got != want && (want != "" || got != args) {
			t.Errorf("%s became %s", args, got)
		}
	}
}

func FuzzUnquote(f *testing.F) {
	f.Add(`{"list": "[{\"n\": \"1\"}]", "maybe": "null"}`)
	f.Fuzz(func(t *testing.T, args string) {
		if once := Unquote(quotable, args); json.Valid([]byte(once)) != json.Valid([]byte(args)) || Unquote(quotable, once) != once {
			t.Errorf("%s became %s", args, once)
		}
	})
}
