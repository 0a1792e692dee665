package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"fanout/app/internal/provider"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	maxQuery   = 400
	maxHits    = 10
	searchWait = 90 * time.Second
)

// Searcher is a search engine that is ready to use.
type Searcher struct {
	// Name is "Brave", "Anthropic" or "OpenAI".
	Name string
	// Host receives the query.
	Host string
	// Billed means that a search is a model request, which no thread's cost includes.
	Billed bool
	Search func(ctx context.Context, query string) ([]provider.Hit, error)
}

type searchArgs struct {
	Query string `json:"query"`
}

// SearchTool returns web_search. It asks for the engine at each call, as settings change.
func SearchTool(engine func() (Searcher, error)) tool.Tool {
	return tool.New("web_search", "Search the web.", tool.Fetch, func(_ context.Context, _ tool.Env, args searchArgs) (tool.Action, error) {
		query := text.OneLine(args.Query)
		if query == "" {
			return tool.Action{}, say.Errorf("query is empty")
		}
		if n := utf8.RuneCountInString(query); n > maxQuery {
			return tool.Action{}, say.Errorf("query has %d characters; the limit is %d", n, maxQuery)
		}
		searcher, err := engine()
		if err != nil {
			return tool.Action{}, err
		}
		intent := tool.Intent{Targets: []string{searcher.Host}, Verb: searching.Name, Subject: query, Activity: say.F("Searching the web…")}
		return timed(intent, searchWait, say.F("%s did not finish the search", searcher.Name), func(ctx context.Context) (tool.Result, error) {
			return searcher.run(ctx, query)
		}), nil
	}).Worded(searching).Named(tool.Naming{Aliases: "websearch"})
}

func (s Searcher) run(ctx context.Context, query string) (tool.Result, error) {
	hits, err := s.Search(ctx, query)
	if err != nil {
		return tool.Result{}, err
	}
	hits = merge(hits)
	note := say.Count(len(hits), "%d result", "%d results")
	var out strings.Builder
	fmt.Fprintf(&out, "%s for %q from %s, %s.\n", note, query, s.Name, time.Now().UTC().Format("2006-01-02 15:04 UTC"))
	for i, hit := range hits {
		fmt.Fprintf(&out, "\n%d. ", i+1)
		if title := shorten(hit.Title, 150); title != "" {
			out.WriteString(title + "\n")
		}
		out.WriteString(hit.URL)
		if age := shorten(hit.Age, 40); age != "" {
			out.WriteString(" (" + age + ")")
		}
		if snippet := shorten(hit.Snippet, 300); snippet != "" {
			out.WriteString("\n" + snippet)
		}
		out.WriteString("\n")
	}
	var fee float64
	if s.Billed {
		// Both vendors ask a cent for a search, and the tokens of the model that makes it.
		fee = 0.03
		fmt.Fprintf(&out, "\n%s bills this search. It is not in the thread's cost.", s.Name)
	}
	return tool.Result{Text: strings.TrimSpace(out.String()), Note: note, Fee: fee}, nil
}

// merge joins what is known of each page, and drops hits that are not pages.
func merge(hits []provider.Hit) []provider.Hit {
	var pages []provider.Hit
	for _, hit := range hits {
		// OpenAI tags a cited URL, which would make it differ from the same source.
		hit.URL = strings.TrimSuffix(strings.TrimSuffix(hit.URL, "?utm_source=openai"), "&utm_source=openai")
		if _, err := ParseURL(hit.URL); err != nil || !strings.HasPrefix(hit.URL, "http") {
			continue
		}
		if i := slices.IndexFunc(pages, func(page provider.Hit) bool { return page.URL == hit.URL }); i >= 0 {
			page := &pages[i]
			page.Title, page.Snippet, page.Age = cmp.Or(page.Title, hit.Title), cmp.Or(page.Snippet, hit.Snippet), cmp.Or(page.Age, hit.Age)
		} else if len(pages) < maxHits {
			pages = append(pages, hit)
		}
	}
	return pages
}

func shorten(words string, limit int) string { return text.Clip(text.OneLine(words), limit) }

var searching = tool.Verb{Name: "search the web for", Do: say.F("Search the web for"), Did: say.F("Searched the web for"), Tally: func(n int) say.Text {
	return say.Count(n, "made %d web search", "made %d web searches")
}}
