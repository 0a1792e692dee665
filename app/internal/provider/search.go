package provider

import (
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Hit is a page that a web search found. Only URL is certain to be set.
type Hit struct {
	URL   string
	Title string
	// Snippet is in the page's own words, never a model's.
	Snippet string
	// Age is the engine's account of when the page last changed.
	Age string
}

// SearchPrompt instructs the model of a side request. Its answer is dropped,
// and is asked for only because citations hang on it.
const SearchPrompt = "The user's message is a web search query. Run exactly one web search for it. " +
	"Then give one short sentence about each of the five best results, citing it."

// NotSearched is the failure of a side request whose model answered from memory.
func (x *Exchange) NotSearched() error {
	return Fail(llm.FaultRejection, say.F("%s answered without searching. Reword the query.", x.Endpoint.Subject()))
}

// SearchFailed is the failure of a search inside a request that succeeded.
func (x *Exchange) SearchFailed(cause string) error {
	return Fail(llm.FaultRejection, say.F("The search at %s failed: %s.", x.name(), x.quote(cause)))
}
