package mock_test

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"fanout/app/internal/provider/mock"
)

func post(t *testing.T, server *mock.Server, path, history string) (status int, body string) {
	t.Helper()
	request := `{"model":"m","stream":true,"store":false,"max_tokens":9,"messages":[` + history + `],"input":[` + history + `]}`
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/v1/"+path, strings.NewReader(request))
	req.Header.Set("X-Api-Key", mock.Key)
	req.Header.Set("Authorization", "Bearer "+mock.Key)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = res.Body.Close() }()
	data, _ := io.ReadAll(res.Body)
	return res.StatusCode, string(data)
}

const hi = `{"role":"user","content":"hi"}`

// forms has a call and its result, with the id ID, in each protocol.
var forms = map[string]struct{ call, result string }{
	"messages": {
		`{"role":"assistant","content":[{"type":"tool_use","id":"ID","name":"f","input":{}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"ID","content":"ok"}]}`,
	},
	"responses": {
		`{"type":"function_call","call_id":"ID","name":"f","arguments":"{}"}`,
		`{"type":"function_call_output","call_id":"ID","output":"ok"}`,
	},
	"chat/completions": {
		`{"role":"assistant","tool_calls":[{"id":"ID","function":{"name":"f","arguments":"{}"}}]}`,
		`{"role":"tool","tool_call_id":"ID","content":"ok"}`,
	},
}

func TestRefusesWhatVendorsRefuse(t *testing.T) {
	for path, form := range forms {
		t.Run(path, func(t *testing.T) {
			server := mock.Start(t, func(context.Context, mock.Request) mock.Reply {
				return mock.Reply{Reasoning: "why", Calls: []mock.Call{{Name: "f"}}}
			})
			pair := form.call + "," + form.result
			status, stream := post(t, server, path, hi+","+pair)
			if status != http.StatusOK {
				t.Fatalf("a sound request got %d %s", status, stream)
			}
			_, stream = post(t, server, path, hi)
			issued := regexp.MustCompile(`call_[A-Z0-9]{20,}`).FindString(stream)
			cases := [][2]string{
				{hi + "," + form.call + "," + hi, "has no result"},
				{hi + "," + form.call + "," + hi + "," + form.result, "has no result"},
				{hi + "," + form.result, "answers no call"},
				{hi + "," + pair + "," + form.result, "answers no call"},
				{hi + "," + pair + "," + pair, "repeated"},
				{hi + "," + strings.ReplaceAll(pair, "ID", "a.b"), "malformed"},
				{hi + "," + strings.ReplaceAll(pair, "ID", issued), "was lost"},
				{hi + "," + form.call, "end with a user"},
				{`{"role":"user","content":[]}`, "message is empty"},
				{`{"role":"user","content":" "}`, "text block is empty"},
			}
			switch path {
			case "messages":
				marked := strings.Repeat(`,{"type":"text","text":"a","cache_control":{"type":"ephemeral"}}`, 5)[1:]
				cases = append(cases, [2]string{`{"role":"user","content":[` + marked + `]}`, "at most 4"},
					[2]string{hi + `,{"role":"assistant","content":[{"type":"thinking","thinking":"why","signature":"x"}]},` + pair, "Invalid `signature`"})
				signature := regexp.MustCompile(`\w{64}\.\w{64}\.\w{64}`).FindString(stream)
				thought := `,{"role":"assistant","content":[{"type":"thinking","thinking":"why","signature":"` + signature + `"}]},`
				cases = append(cases, [2]string{`{"role":"user","content":"edited"}` + thought + pair, "bound to a different conversation"})
			case "responses":
				cases = append(cases, [2]string{hi + `,{"type":"reasoning","id":"rs","summary":[]},` + pair, "altered"})
			}
			for i, c := range cases {
				status, body := post(t, server, path, c[0])
				if status != http.StatusBadRequest || !strings.Contains(body, c[1]) || len(server.Refusals()) != i+1 {
					t.Errorf("%s\ngot %d %s, want a refusal with %q", c[0], status, body, c[1])
				}
			}
			if n := len(server.Requests()); n != 2 {
				t.Errorf("%d requests reached the script, want 2", n)
			}
		})
	}
}

func TestMessagesTakesAHundredImagesAndNoMore(t *testing.T) {
	server := mock.Start(t, func(context.Context, mock.Request) mock.Reply { return mock.Reply{Text: "ok"} })
	const image = `{"type":"image","source":{"media_type":"image/png","data":"AAAA"}}`
	form := forms["messages"]
	for shown, want := range map[int]int{99: http.StatusOK, 100: http.StatusBadRequest} {
		first := `{"role":"user","content":[` + strings.Repeat(","+image, shown)[1:] + `]}`
		status, body := post(t, server, "messages", first+","+form.call+","+strings.Replace(form.result, `"ok"`, "["+image+"]", 1))
		if status != want || strings.Contains(body, "too much media") != (want != http.StatusOK) {
			t.Errorf("%d images and one in a result: got %d %s", shown, status, body)
		}
	}
}
