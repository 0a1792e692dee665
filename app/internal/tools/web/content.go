package web

import (
	"bufio"
	"context"
	"io"
	"mime"
	"net/http"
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
	"golang.org/x/net/html/charset"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// read turns a response into text or an image.
func read(ctx context.Context, response *http.Response) (tool.Result, error) {
	body, err := readBody(response)
	if err != nil {
		return tool.Result{}, err
	}
	// Converting cannot be interrupted, but a stopped call need not wait for it.
	var result tool.Result
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				err = say.Errorf("it could not be converted: %v", cause)
			}
		}()
		result, err = convert(response, body)
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return tool.Result{}, ctx.Err()
	}
}

func convert(response *http.Response, body []byte) (tool.Result, error) {
	if picture.Is(body) {
		image, size, err := picture.Fit(body)
		if err != nil {
			return tool.Result{}, err
		}
		return tool.Result{Text: "An image of " + size + ".", Images: []llm.Image{image}, Note: say.F("image")}, nil
	}
	header := response.Header.Get("Content-Type")
	media, _, _ := mime.ParseMediaType(header)
	// Servers mislabel both ways: a header file as a download, a PDF as text.
	sniffed, _, _ := strings.Cut(http.DetectContentType(body), ";")
	if media == "" || !isText(sniffed) && (isText(media) && sniffed != unknownType || media == unknownType) {
		media = sniffed
	}
	switch content, note := decode(body, header); {
	case media == "text/html", media == "application/xhtml+xml":
		text, err := markdown(content, response.Request.URL)
		return tool.Result{Text: text, Note: note}, err
	case isText(media), isText(sniffed):
		return tool.Result{Text: content, Note: note}, nil
	}
	return tool.Result{}, say.Errorf("it is %.100s (%d bytes), not a page, text or an image; download it with shell", media, len(body))
}

const unknownType = "application/octet-stream"

func isText(media string) bool {
	subtype := media[strings.LastIndexAny(media, "/+")+1:]
	return strings.HasPrefix(media, "text/") || slices.Contains([]string{"json", "xml", "javascript", "yaml"}, subtype)
}

// decode takes the encoding that a page declares for its legacy one. What does not fit that is shown as U+FFFD.
func decode(body []byte, contentType string) (content string, note say.Text) {
	_, name, certain := charset.DetermineEncoding(body, contentType)
	// The library is not certain of a meta element either, but without one it says windows-1252.
	decoded, _ := text.Decode(body, text.Encoding{Name: name, Chosen: certain || name != "windows-1252"})
	if decoded.Assumed {
		note = say.F("assumed to be %s", name)
	}
	return decoded.Text, note
}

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
	flattenCells(content, false)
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
func flattenCells(node *html.Node, inCell bool) {
	blocks := []atom.Atom{atom.Ul, atom.Ol, atom.Li, atom.Blockquote, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	if inCell && slices.Contains(blocks, node.DataAtom) {
		node.DataAtom, node.Data = atom.Div, "div"
	}
	for child := range node.ChildNodes() {
		flattenCells(child, inCell || node.DataAtom == atom.Td || node.DataAtom == atom.Th)
	}
}

func readBody(response *http.Response) ([]byte, error) {
	source := bufio.NewReader(response.Body)
	if start, _ := source.Peek(5); string(start) == "%PDF-" {
		return nil, say.Errorf("it is a PDF; read it with read_datasheet")
	}
	if response.ContentLength <= maxBody {
		body, err := io.ReadAll(io.LimitReader(source, maxBody+1))
		if err != nil || len(body) <= maxBody {
			return body, err
		}
	}
	return nil, say.Errorf("it is larger than the limit of 10 MB; download it with shell")
}
