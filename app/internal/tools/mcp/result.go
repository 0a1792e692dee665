package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/tool"
)

const maxImages = 8

// resultOf leaves it to the engine to cut a long text.
func resultOf(answer *sdk.CallToolResult) tool.Result {
	result := tool.Result{Failed: answer.IsError}
	var texts []string
	tried := 0
	binary := func(what, mediaType string, data []byte) string {
		switch {
		case !picture.Is(data) && utf8.Valid(data) && !bytes.ContainsRune(data, 0):
			return fmt.Sprintf("[%s, %s]\n%s", what, mediaType, data)
		case !picture.Is(data):
			return fmt.Sprintf("[%s: %d bytes of %s, which cannot be shown]", what, len(data), mediaType)
		case tried == maxImages:
			return fmt.Sprintf("[%s, left out: a result shows %d images]", what, maxImages)
		}
		tried++
		image, size, err := picture.Fit(data)
		if err != nil {
			return fmt.Sprintf("[%s, left out: %v]", what, err)
		}
		result.Images = append(result.Images, image)
		return fmt.Sprintf("[%s, %s]", what, size)
	}
	for _, content := range answer.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, content.Text)
		case *sdk.ImageContent:
			texts = append(texts, binary("Image", content.MIMEType, content.Data))
		case *sdk.AudioContent:
			texts = append(texts, fmt.Sprintf("[Audio: %d bytes of %s, which cannot be played]", len(content.Data), content.MIMEType))
		case *sdk.ResourceLink:
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("[Link to the resource %s] %s %s", content.URI, content.Name, content.Description)))
		case *sdk.EmbeddedResource:
			if resource := content.Resource; resource != nil && len(resource.Blob) > 0 {
				texts = append(texts, binary("Resource "+resource.URI, resource.MIMEType, resource.Blob))
			} else if resource != nil {
				texts = append(texts, "[Resource "+resource.URI+"]\n"+resource.Text)
			}
		}
	}
	if structured := answer.StructuredContent; structured != nil && !repeats(texts, structured) {
		texts = append(texts, compact(structured))
	}
	result.Text = strings.Join(texts, "\n")
	return result
}

// repeats says whether structured content is among the texts, where servers put it for older clients.
func repeats(texts []string, structured any) bool {
	fields, _ := structured.(object)
	return slices.ContainsFunc(texts, func(text string) bool {
		if wrapped, ok := fields["result"].(string); ok && len(fields) == 1 && wrapped == text {
			return true
		}
		var value any
		return json.Unmarshal([]byte(text), &value) == nil && reflect.DeepEqual(value, structured)
	})
}

// compact is for values that came from JSON, and so go back to it.
func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
