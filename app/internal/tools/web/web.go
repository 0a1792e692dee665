// Package web holds the tool that fetches a page as Markdown.
package web

import "fanout/helpers/tool"

// Tools returns web_fetch.
func Tools() []tool.Tool { return nil }
