package models

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// unwrap removes the spaces, invisible marks and quotes that come along with pasted text.
func unwrap(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("\"'`“”‘’<>", r)
	})
}

var serverName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,39}$`)

// cleanName makes a name fit to stand before the slash of a model id.
func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(strings.ToLower(unwrap(name))), "-")
	if !serverName.MatchString(name) {
		return "", provider.Fail(llm.FaultRejection, say.F("Give the server a name of up to 40 letters, digits, dots and hyphens, such as openrouter."))
	}
	return name, nil
}

// keyLead is what comes before a key that was copied from a shell profile or a header.
var keyLead = regexp.MustCompile(`^(?:(?:export\s+)?[A-Z][A-Z0-9_]*_(?:KEY|TOKEN)\s*=|(?i:(?:authorization:\s*)?bearer\s|x-api-key:))`)

func cleanKey(name, key string) (string, error) {
	key = unwrap(keyLead.ReplaceAllString(unwrap(key), ""))
	// A terminal or an e-mail may have wrapped the line.
	key = strings.Join(strings.Fields(key), "")
	switch {
	case strings.ContainsFunc(key, func(r rune) bool { return r < '!' || r > '~' }) || strings.Contains(key, "..."):
		return "", provider.Fail(llm.FaultAuth, say.F("That key is shortened, or holds characters that no key has. Copy the whole key and paste it again."))
	case name == openaiName && strings.HasPrefix(key, "sk-ant-"):
		return "", provider.Fail(llm.FaultAuth, say.F("That is an Anthropic key. Choose Anthropic, or paste an OpenAI key."))
	case name == anthropicName && (strings.HasPrefix(key, "sk-proj-") || strings.HasPrefix(key, "sk-svcacct-")):
		return "", provider.Fail(llm.FaultAuth, say.F("That is an OpenAI key. Choose OpenAI, or paste an Anthropic key, which begins with sk-ant-."))
	}
	return key, nil
}

// cleanURL returns a base URL as the provider's adapter wants it: without /v1
// if that adds it; else with it, unless the user gave a path of their own.
func cleanURL(name, text string) (string, error) {
	text = unwrap(text)
	schemeless := !strings.Contains(text, "://")
	if schemeless {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		// The text is not repeated: it may be a key in the wrong field.
		return "", provider.Fail(llm.FaultRejection, say.F("The address for %q is not a web address. Write it like http://localhost:11434/v1.", name))
	}
	if schemeless && strings.HasPrefix(address.Host, "sk-") && !strings.Contains(address.Host, ".") {
		return "", provider.Fail(llm.FaultRejection, say.F("The address looks like a key. Paste it as the key instead."))
	}
	if schemeless && provider.Nearby(address) && address.Port() != "443" {
		address.Scheme = "http"
	}
	path := strings.TrimRight(address.Path, "/")
	for _, call := range []string{"/chat/completions", "/responses", "/messages", "/models"} {
		path = strings.TrimSuffix(path, call)
	}
	if kindOf(name).addsVersion {
		path = strings.TrimSuffix(path, "/v1")
	} else if path == "" || path == "/api" {
		path += "/v1"
	}
	return (&url.URL{Scheme: address.Scheme, User: address.User, Host: address.Host, Path: path}).String(), nil
}
