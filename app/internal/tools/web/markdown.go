package web

import (
	"net/url"
	"slices"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// markdown converts the main content of a page.
func markdown(source string, address *url.URL) (string, error) {
	content, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return "", err
	}
	prune(content)
	// Readability is made for prose. On a part's page the ratings table is the
	// content, so an article that lost tables or code gives way to the whole page.
	article, err := readability.FromDocument(content, address)
	if err == nil && article.Node != nil && countData(article.Node) >= countData(content) {
		content = article.Node
	}
	flattenCells(content)
	converted, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithSpanCellBehavior(table.SpanBehaviorMirror),
		),
	)).ConvertNode(content, converter.WithDomain(address.String()))
	text := strings.TrimSpace(string(converted))
	if title := strings.TrimSpace(article.Title()); title != "" && text != "" && !strings.HasPrefix(text, "# ") {
		text = "# " + title + "\n\n" + text
	}
	return text, err
}

// prune removes navigation and inline images, which only cost tokens, and caps
// spans, since each spanned cell becomes a copy.
func prune(root *html.Node) {
	for _, node := range slices.Collect(root.Descendants()) {
		unwanted := node.DataAtom == atom.Nav || node.DataAtom == atom.Svg
		for i, attribute := range node.Attr {
			switch attribute.Key {
			case "src":
				unwanted = unwanted || strings.HasPrefix(attribute.Val, "data:")
			case "colspan", "rowspan":
				if len(attribute.Val) > 2 {
					node.Attr[i].Val = "1"
				}
			}
		}
		if unwanted {
			node.Parent.RemoveChild(node)
		}
	}
}

// countData counts table cells and blocks of code that hold something.
func countData(root *html.Node) (n int) {
	for node := range root.Descendants() {
		if (node.DataAtom == atom.Td || node.DataAtom == atom.Pre) && node.FirstChild != nil {
			n++
		}
	}
	return n
}

// flattenCells turns lists and headings inside a cell into plain lines. The
// converter would otherwise give up the table and run its cells together.
func flattenCells(root *html.Node) {
	blocks := []atom.Atom{atom.Ul, atom.Ol, atom.Li, atom.Blockquote, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	for node := range root.Descendants() {
		if !slices.Contains(blocks, node.DataAtom) {
			continue
		}
		for above := range node.Ancestors() {
			if above.DataAtom == atom.Td || above.DataAtom == atom.Th {
				node.DataAtom, node.Data = atom.Div, "div"
				break
			}
		}
	}
}
