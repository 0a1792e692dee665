package provider_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"fanout/app/internal/provider"
	"fanout/app/internal/provider/mock"
	"fanout/helpers/llm"
)

func fails(t *testing.T, model llm.Model, req llm.Request, fault llm.Fault, words string) llm.Error {
	t.Helper()
	_, err := model.Stream(t.Context(), req, func(llm.Delta) {})
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *llm.Error", err)
	}
	if failure.Fault != fault || !strings.Contains(failure.Message.String(), words) {
		t.Errorf("got %s %q, want %s with %q", failure.Fault, failure.Message, fault, words)
	}
	if strings.Contains(failure.Message.String(), "-key-") || strings.ContainsAny(failure.Message.String(), "{<") {
		t.Errorf("the message holds a key, JSON or markup: %s", failure.Message)
	}
	return *failure
}

func TestFailuresAreExplainedAndNotRetried(t *testing.T) {
	body := func(status int, text string) mock.Reply { return mock.Reply{Status: status, Body: text} }
	event := func(data string) mock.Reply { return mock.Reply{Body: "event: error\ndata: " + data + "\n\n"} }
	cases := map[string]struct {
		reply mock.Reply
		fault llm.Fault
		words string
	}{
		"overload":         {mock.Reply{Status: 529}, llm.FaultBusy, "overloaded or has a fault"},
		"gateway page":     {body(502, "<html>Bad gateway</html>"), llm.FaultBusy, "overloaded or has a fault"},
		"cut":              {mock.Reply{Text: "half", Cut: true}, llm.FaultBusy, "before the reply was complete"},
		"empty stream":     {body(200, "\n"), llm.FaultBusy, "before the reply was complete"},
		"garbled":          {body(200, "event: x\ndata: {oops\n\n"), llm.FaultBusy, "could not be read"},
		"overload midway":  {event(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), llm.FaultBusy, "Overloaded"},
		"too long midway":  {event(`{"type":"error","code":"context_length_exceeded","message":"no"}`), llm.FaultTooLong, "too long for m1"},
		"too long":         {body(400, `{"error":{"type":"invalid_request_error","message":"prompt is too long: 9 > 8"}}`), llm.FaultTooLong, "new thread"},
		"too long locally": {body(400, `{"error":{"code":400,"type":"exceed_context_size_error","message":"x"}}`), llm.FaultTooLong, "new thread"},
		"too large":        {mock.Reply{Status: 413}, llm.FaultTooLong, "new thread"},
		"no quota":         {body(429, `{"error":{"code":"insufficient_quota","message":"x"}}`), llm.FaultAuth, "Add credit"},
		"no credit":        {body(400, `{"error":{"message":"Your credit balance is too low"}}`), llm.FaultAuth, "Add credit"},
		"spending cap": {body(429, `{"type":"error","error":{"type":"rate_limit_error","message":"You will regain access on 2027-01-01 at 00:00 UTC.",`+
			`"details":{"error_code":"enforced_spend_limit_reached"}}}`), llm.FaultAuth, "regain access on 2027-01-01"},
		"own spending limit": {body(400, `{"error":{"type":"invalid_request_error","message":"You have reached your specified API usage limits."}}`), llm.FaultAuth, "spending limit"},
		"told not to retry":  {mock.Reply{Status: 503, Header: http.Header{"X-Should-Retry": {"false"}}}, llm.FaultRejection, "Service Unavailable"},
		"stale reasoning":    {body(400, `{"error":{"message":"The block is bound to a different conversation."}}`), llm.FaultReasoning, "earlier reasoning"},
		"bad image":          {body(400, `{"error":{"type":"invalid_request_error","message":"Could not process image"}}`), llm.FaultImage, "Could not process image"},
		"no eyes":            {body(500, `{"error":{"code":500,"type":"server_error","message":"image input is not supported"}}`), llm.FaultImage, "not supported"},
		"too many images":    {body(400, `{"object":"error","message":"At most 1 image(s) may be provided in one prompt.","code":400}`), llm.FaultImages, "At most 1"},
		"an image by name":   {body(500, `{"error":{"message":"Failed to parse tool call arguments: flash the image to docs/image.png"}}`), llm.FaultBusy, "has a fault"},
		"a limit by name":    {body(429, `{"error":{"message":"Slow down, or lower max_tokens"}}`), llm.FaultBusy, "limiting your rate"},
		"no tool parser":     {body(400, `{"message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`), llm.FaultModel, "--tool-call-parser"},
		"key as 400":         {body(400, `[{"error":{"code":400,"message":"API key not valid."}}]`), llm.FaultAuth, "refused the key"},
		"forbidden":          {body(403, `{"error":{"message":"Region not served"}}`), llm.FaultAuth, "Region not served"},
		"model not pulled":   {body(404, `{"error":"model 'm1' not found"}`), llm.FaultModel, `no model "m1"`},
		"wrong path":         {body(404, "404 page not found"), llm.FaultRejection, "Check the address"},
		"web page":           {body(200, "<!doctype html><p>Hello"), llm.FaultRejection, "Check the address"},
		"error as success":   {body(200, `{"error":"Unexpected endpoint"}`), llm.FaultRejection, "Unexpected endpoint"},
		"redirect":           {mock.Reply{Status: 307, Header: http.Header{"Location": {"/v1/messages"}}}, llm.FaultRejection, "Check the address"},
		"echoed key":         {body(400, `{"error":{"message":"bad field for `+mock.Key+`: {\"a\":1}"}}`), llm.FaultRejection, "bad field for [key]"},
		"wrapped":            {body(400, `{"error":{"message":"Provider error","metadata":{"raw":"{\"message\":\"bad tool\"}"}}}`), llm.FaultRejection, "bad tool"},
	}
	eachAdapter(t, func(t *testing.T, a adapter) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				model, server := a.serve(t, provider.Spec{}, c.reply)
				fails(t, model, pictured(), c.fault, c.words)
				same(t, "requests", len(server.Requests()), 1)
			})
		}
	})
}

func TestRateLimitSaysHowLongToWait(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		wait := func(name, value string) time.Duration {
			model, _ := a.serve(t, provider.Spec{}, mock.Reply{Status: 429, Header: http.Header{name: {value}}})
			return fails(t, model, hello(), llm.FaultBusy, "limiting your rate").RetryAfter
		}
		same(t, "seconds", wait("Retry-After", "7"), 7*time.Second)
		same(t, "milliseconds", wait("Retry-After-Ms", "250"), 250*time.Millisecond)
		same(t, "nonsense", wait("Retry-After", "NaN"), 0)
		same(t, "date", wait("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)).Round(time.Hour), time.Hour)
	})
}

func TestWrongKeyAndUnknownModelNameTheFix(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, server := a.serve(t, provider.Spec{}, mock.Reply{Text: "ok"})
		server.SetModels("other")
		fails(t, model, hello(), llm.FaultModel, `Acme has no model "m1"`)

		endpoint := a.endpoint(t, server.URL)
		endpoint.Key = "wrong-key-1"
		fails(t, a.build(endpoint, provider.Spec{ID: "other"}), hello(), llm.FaultAuth, "paste it again")
		endpoint.KeyVariable = "ACME_KEY"
		fails(t, a.build(endpoint, provider.Spec{ID: "other"}), hello(), llm.FaultAuth, "ACME_KEY")
	})
}

func TestUnreachableServerNamesTheFix(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		at := func(url string) llm.Model { return a.build(a.endpoint(t, url), provider.Spec{ID: "m1"}) }
		plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		fails(t, at(plain.URL), hello(), llm.FaultBusy, "closed the connection")
		fails(t, at(strings.Replace(plain.URL, "http:", "https:", 1)), hello(), llm.FaultNetwork, "http://")
		plain.Close()
		fails(t, at(strings.Replace(plain.URL, "//", "//me:my-key-1@", 1)), hello(), llm.FaultNetwork, "Start the server")

		untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
		untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
		untrusted.StartTLS()
		defer untrusted.Close()
		fails(t, at(untrusted.URL), hello(), llm.FaultNetwork, "certificate")
	})
}

func TestNoNetworkNamesTheFix(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		for _, cause := range []error{&net.DNSError{IsNotFound: true}, errors.New("network is unreachable")} {
			endpoint := a.endpoint(t, "https://models.invalid")
			endpoint.Client.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
				return nil, &net.OpError{Op: "dial", Err: cause}
			}}
			fails(t, a.build(endpoint, provider.Spec{ID: "m1"}), hello(), llm.FaultNetwork, "Check your network connection")
		}
	})
}

func pictured() llm.Request {
	req := hello()
	req.Messages[0].Parts = append(req.Messages[0].Parts, llm.Part{Kind: llm.KindImage, Image: &picture})
	return req
}
