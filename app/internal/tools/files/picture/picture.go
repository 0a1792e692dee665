// Package picture fits an image into what the model vendors accept.
package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // registers the decoder
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // registers the decoder

	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const (
	// maxSide is the strictest vendor's limit for a request with many images.
	maxSide = 2000
	// maxBytes stays under 5 MB in base64.
	maxBytes = 3_500_000
	// maxDecoded bounds the memory that decoding takes, in bytes.
	maxDecoded = 160_000_000
)

// decoding admits one image at a time, since calls that read run side by side.
var decoding sync.Mutex

// Is reports whether data starts as a PNG, JPEG, GIF or WebP image does.
func Is(data []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, http.DetectContentType(data))
}

// Fit returns an image that is safe to send, and its size in words. It always
// decodes the whole image: a vendor refuses every later request of a thread
// that holds a damaged one.
func Fit(data []byte) (llm.Image, string, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return llm.Image{}, "", say.Errorf("the image cannot be decoded: %w", err)
	}
	width, height := config.Width, config.Height
	size := fmt.Sprintf("%d×%d pixels", width, height)
	if pixels, most := int64(width)*int64(height), maxDecoded/bytesPerPixel(data, format, config.ColorModel); pixels == 0 || pixels > most {
		return llm.Image{}, "", say.Errorf("the image has %d×%d pixels; the limit for its kind is %d million, so scale it down or crop it", width, height, most/1_000_000)
	}
	decoding.Lock()
	defer decoding.Unlock()
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return llm.Image{}, "", say.Errorf("the image cannot be decoded: %w", err)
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

// bytesPerPixel is the most that Go's decoder takes for an image of this kind.
func bytesPerPixel(data []byte, format string, model color.Model) int64 {
	// A PNG's header has its bit depth and its interlacing at fixed places.
	const depth, interlace = 24, 28
	size := int64(4)
	if _, indexed := model.(color.Palette); indexed {
		size = 2
	}
	switch {
	case format == "png" && data[depth] == 16, format == "webp", model == color.CMYKModel:
		size = 8
	case format == "jpeg" && model == color.RGBAModel:
		size = 7
	case format == "jpeg":
		size = 3
	}
	switch {
	case format == "png" && data[interlace] != 0:
		return size * 2
	case format == "jpeg" && progressive(data):
		// It keeps a coefficient of four bytes for each sample.
		return size + 4*min(size, 4)
	}
	return size
}

// progressive walks a JPEG's segments to its frame header. In doubt it says yes.
func progressive(data []byte) bool {
	for at := 2; at+4 <= len(data) && data[at] == 0xFF; at += 2 + int(binary.BigEndian.Uint16(data[at+2:])) {
		if marker := data[at+1]; marker >= 0xC0 && marker <= 0xC2 {
			return marker == 0xC2
		}
	}
	return true
}

// scale draws on white, since an exported schematic is often black on nothing.
func scale(source image.Image, width, height int) *image.RGBA {
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(scaled, scaled.Rect, image.White, image.Point{}, draw.Src)
	// Scale would take 32 bytes for each pixel of an image as high as the source. Transform takes none.
	from := source.Bounds()
	x, y := float64(width)/float64(from.Dx()), float64(height)/float64(from.Dy())
	draw.BiLinear.Transform(scaled, f64.Aff3{x, 0, -x * float64(from.Min.X), 0, y, -y * float64(from.Min.Y)}, source, from, draw.Over, nil)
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
