// Package picture fits an image into what the model vendors accept.
package picture

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // registers the decoder
	"image/jpeg"
	"image/png"
	"net/http"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers the decoder

	"fanout/helpers/llm"
)

const (
	// maxSide is the strictest vendor's limit for a request with many images.
	maxSide = 2000
	// maxBytes stays under 5 MB in base64.
	maxBytes = 3_500_000
	// maxPixels bounds the memory that decoding takes.
	maxPixels = 100_000_000
)

// Is reports whether data starts as a PNG, JPEG, GIF or WebP image does.
func Is(data []byte) bool {
	switch http.DetectContentType(data) {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return true
	}
	return false
}

// Fit returns an image that is safe to send, and its size in words. It always
// decodes the whole image: a vendor refuses every later request of a thread
// that holds a damaged one.
func Fit(data []byte) (llm.Image, string, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return llm.Image{}, "", fmt.Errorf("the image cannot be decoded: %w", err)
	}
	width, height := config.Width, config.Height
	size := fmt.Sprintf("%d×%d pixels", width, height)
	if pixels := int64(width) * int64(height); pixels == 0 || pixels > maxPixels {
		return llm.Image{}, "", fmt.Errorf("the image has %s; the limit is 100 million", size)
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return llm.Image{}, "", fmt.Errorf("the image cannot be decoded: %w", err)
	}
	longest := max(width, height)
	// Not every server takes WebP or an animated GIF, so those become PNG.
	if longest <= maxSide && len(data) <= maxBytes && (format == "png" || format == "jpeg") {
		return llm.Image{MediaType: "image/" + format, Data: data}, size, nil
	}
	for side := min(longest, maxSide); ; side = side * 3 / 4 {
		scaled := scale(source, max(1, width*side/longest), max(1, height*side/longest))
		fitted, err := encode(scaled, format == "jpeg")
		if err != nil || len(fitted.Data) <= maxBytes {
			if side < longest {
				size += fmt.Sprintf(", shown at %d×%d", scaled.Rect.Dx(), scaled.Rect.Dy())
			}
			return fitted, size, err
		}
	}
}

// scale draws on white, since an exported schematic is often black on nothing.
func scale(source image.Image, width, height int) *image.RGBA {
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(scaled, scaled.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(scaled, scaled.Rect, source, source.Bounds(), draw.Over, nil)
	return scaled
}

// encode prefers PNG, which keeps thin lines and small print sharp.
func encode(picture image.Image, photo bool) (llm.Image, error) {
	var out bytes.Buffer
	if !photo {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= maxBytes {
			return llm.Image{MediaType: "image/png", Data: out.Bytes()}, err
		}
		out.Reset()
	}
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: 85})
	return llm.Image{MediaType: "image/jpeg", Data: out.Bytes()}, err
}
