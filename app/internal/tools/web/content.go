package web

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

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
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("it could not be converted: %v", cause)
			}
		}()
		var err error
		result, err = convert(response, body)
		done <- err
	}()
	select {
	case err := <-done:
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
	switch {
	case media == "text/html", media == "application/xhtml+xml":
		text, err := markdown(decode(body, header), response.Request.URL)
		return tool.Result{Text: text}, err
	case isText(media), isText(sniffed):
		return tool.Result{Text: decode(body, header)}, nil
	}
	return tool.Result{}, fmt.Errorf("it is %.100s (%d bytes), not a page, text or an image; download it with shell", media, len(body))
}

const unknownType = "application/octet-stream"

func isText(media string) bool {
	subtype := media[strings.LastIndexAny(media, "/+")+1:]
	return strings.HasPrefix(media, "text/") || slices.Contains([]string{"json", "xml", "javascript", "yaml"}, subtype)
}

// decode takes the encoding that a page declares for its legacy one. What does not fit that is shown as U+FFFD.
func decode(body []byte, contentType string) string {
	_, declared, _ := charset.DetermineEncoding(body, contentType)
	decoded, _ := text.Decode(body, text.Encoding{Name: declared})
	return decoded.Text
}
