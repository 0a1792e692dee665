package engine

import "strings"

// shortestSecret leaves alone placeholders such as "ollama", which are ordinary words too.
const shortestSecret = 8

// hider returns a function that takes the user's keys out of a text. It may be
// slow to make, so it is never called under the lock.
func (e *Engine) hider() func(string) string {
	var secrets []string
	if e.options.Secrets != nil {
		secrets = e.options.Secrets()
	}
	return func(text string) string {
		for _, secret := range secrets {
			if len(secret) >= shortestSecret {
				text = strings.ReplaceAll(text, secret, "[key hidden by Fanout]")
			}
		}
		return text
	}
}

// Hide takes the user's keys out of a text.
func (e *Engine) Hide(text string) string { return e.hider()(text) }
