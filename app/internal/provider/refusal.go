package provider

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"

	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// Refused is the failure that an error event in a stream stands for.
func (x *Exchange) Refused(event []byte) error { return x.refused(0, nil, event) }

// refused explains an error body. The status is 0 for one that came inside a stream.
func (x *Exchange) refused(status int, header http.Header, body []byte) *llm.Error {
	complaint := readComplaint(body)
	x.said, x.detail = strings.ToLower(complaint.codes+" "+complaint.message), complaint.codes
	if status < 300 && complaint.status >= 400 {
		status = complaint.status
	}
	if x.Status = status; status == 401 || x.Said("authentication_error", "invalid_api_key", "api key not valid", "valid api key") {
		return x.badKey()
	}
	failure := x.explain(status, complaint)
	if failure.Fault == llm.FaultBusy && header.Get("X-Should-Retry") == "false" {
		failure.Fault = llm.FaultRejection
	}
	if quote := x.quote(complaint.message); quote != "" {
		failure.Message = say.Sentences(failure.Message, say.F("It said: %s", quote))
	}
	failure.RetryAfter = retryAfter(header)
	return failure
}

var (
	// aboutImages leaves out a file's name. A server's own fault may quote anything, so there it takes failsImages.
	aboutImages = regexp.MustCompile(`(^|[^/\\-])image(s\b|[^./s-]|\.source|\.( |$)|$)|many-image|multimodal|\bvision\b|too much media`)
	failsImages = regexp.MustCompile(`image input|(load|decode|process)( the| input| an)? image|image: unknown format|supports one image|multimodal`)
	// passing are the codes of errors in a stream that another try may get past.
	passing = regexp.MustCompile(`server|overload|api_error|timeout|unavailable|internal|upstream|provider_error`)
)

// explain tells what another try may mend from what it cannot.
func (x *Exchange) explain(status int, complaint complaint) *llm.Error {
	label := x.Endpoint.Subject()
	switch {
	case x.Said("spend_limit", "hard_limit", "api usage limits"):
		return Fail(llm.FaultAuth, say.F("Your account with %s has reached its spending limit. Raise the limit there, or choose another provider.", x.name()))
	case status == 402 || x.Said("insufficient_quota", "billing_error", "credit balance"):
		return Fail(llm.FaultAuth, say.F("Your account with %s has no credit left. Add credit there, or choose another model.", x.name()))
	case status == 429 && x.Said("request too large"):
		return Fail(llm.FaultTooLong, say.F("The conversation is larger than your rate limit with %s allows. Start a new thread, or raise the limit.", x.name()))
	case status == 429 || status != 413 && x.Said("rate_limit"):
		return Fail(llm.FaultBusy, say.F("%s is limiting your rate of requests.", label))
	case status == 413 || x.Said("context_length_exceeded", "exceed_context_size", "request_too_large", "prompt is too long", "context length",
		"context window", "context size", "context limit", "maximum number of tokens", "maximum prompt length", "maximum model length"):
		return Fail(llm.FaultTooLong, say.F("The conversation is too long for %s. Start a new thread, or choose a model with a larger context window.", cmp.Or(say.Plain(x.Model), say.F("the model"))))
	case x.Model != "" && (x.Said("model_not_found", "not a valid model", "invalid model", "unknown model") ||
		status < 500 && x.Said("model") && x.Said("not found", "not_found", "does not exist")):
		return Fail(llm.FaultModel, say.F("%s has no model %q, or does not offer it to you. Choose another model.", label, x.Model))
	case x.Said("bound to a different conversation", "`signature` in `thinking`", "invalid_encrypted_content", "blocks in the latest assistant message cannot be modified"):
		return Fail(llm.FaultReasoning, say.F("%s refused the model's earlier reasoning.", label))
	// llama.cpp and Ollama refuse an image with 500, and OpenRouter with 404.
	case x.images && (status < 500 && status != 403 && aboutImages.MatchString(strings.ReplaceAll(x.said, strings.ToLower(x.Model), "")) ||
		status == 500 && failsImages.MatchString(x.said)):
		if x.Said("too many images", "too much media", "image(s) may be provided", "many-image", "only supports one image", "number of images") {
			return Fail(llm.FaultImages, say.F("%s takes no more images in one request.", label))
		}
		return Fail(llm.FaultImage, say.F("%s refused an image.", label))
	case x.Said("_policy", "invalid_prompt", "content_filter"):
		return Fail(llm.FaultRejection, say.F("%s refused the request under its usage policy. Reword it in a new thread, or choose another provider.", label))
	case x.Said("--jinja", "--enable-auto-tool-choice", "does not support tools"):
		return Fail(llm.FaultModel, say.F("%s takes no tools with %s, and Fanout needs them. Change the server's options, or choose another model.", label, x.Model))
	case status == 403:
		return Fail(llm.FaultAuth, say.F("%s denied access. Check the key and its permissions in Settings.", label))
	case status >= 500 && status != 501 || status == 408 || status == 409 ||
		status == 0 && !x.Said("invalid") && (complaint.codes == "" || passing.MatchString(complaint.codes)):
		return Fail(llm.FaultBusy, say.F("%s is overloaded or has a fault.", label))
	case status != 0 && status < 400 || status == 404 || status == 405:
		return x.wrongAddress()
	}
	return Fail(llm.FaultRejection, say.F("%s refused the request. Try another model or effort.", label))
}

// badKey quotes nothing, as vendors echo a part of the key.
func (x *Exchange) badKey() *llm.Error {
	switch endpoint := x.Endpoint; {
	case endpoint.Key == "":
		return Fail(llm.FaultAuth, say.F("%s needs a key. Paste one in Settings.", endpoint.Subject()))
	case endpoint.KeyVariable != "":
		return Fail(llm.FaultAuth, say.F("%s refused the key in %s. Set it to a valid key and restart Fanout.", endpoint.Subject(), endpoint.KeyVariable))
	case endpoint.KeyTyped:
		return Fail(llm.FaultAuth, say.F("%s refused the key. Check that it is complete and not revoked.", endpoint.Subject()))
	}
	return Fail(llm.FaultAuth, say.F("%s refused the key. Check that it is complete and not revoked, and paste it again in Settings.", x.Endpoint.Subject()))
}

const maxQuote = 500

// quote makes a server's words fit to show: one line, with no key, JSON or markup.
func (x *Exchange) quote(words string) string {
	if key := x.Endpoint.Key; key != "" {
		words = strings.ReplaceAll(words, key, "[key]")
	}
	for _, start := range []string{`[{`, `{"`, `{'`, "{\n", "<!", "<html"} {
		words, _, _ = strings.Cut(words, start)
	}
	return text.Clip(text.OneLine(words), maxQuote)
}

// complaint is the gist of an error body, whichever of the many shapes it has.
type complaint struct {
	message string
	codes   string
	status  int
}

func readComplaint(body []byte) (found complaint) {
	var value any
	if json.Unmarshal(body, &value) == nil {
		found.read(value)
	} else if words := strings.TrimSpace(string(body)); !strings.HasPrefix(words, "<") && !strings.HasPrefix(words, "{") {
		found.message = words
	}
	return found
}

func (c *complaint) read(value any) {
	switch value := value.(type) {
	case string:
		// Gateways wrap the vendor's body in a string.
		var inner map[string]any
		if json.Unmarshal([]byte(value), &inner) == nil {
			c.read(inner)
		} else if value != "" {
			c.message = value
		}
	case []any:
		if len(value) > 0 {
			c.read(value[0])
		}
	case map[string]any:
		for _, field := range []string{"type", "code", "error_code"} {
			switch code := value[field].(type) {
			case string:
				// These two name the event, and not the error.
				if code != "error" && code != "response.failed" {
					c.codes += " " + code
				}
			case float64:
				c.status = int(code)
			}
		}
		// Later fields are more specific, and replace the message of earlier ones.
		for _, field := range []string{"details", "detail", "msg", "response", "error", "message", "metadata", "raw"} {
			c.read(value[field])
		}
	}
}

func retryAfter(header http.Header) time.Duration {
	for _, span := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(span); err == nil {
			return max(wait, 0)
		}
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
