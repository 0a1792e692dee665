package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

func asPNG(t *testing.T, picture image.Image) []byte {
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWideImageIsScaledOntoWhite(t *testing.T) {
	fitted, size, err := Fit(asPNG(t, image.NewNRGBA(image.Rect(0, 0, 4000, 100))))
	if err != nil || size != "4000×100 pixels, shown at 2000×50" {
		t.Fatalf("got %q, %v", size, err)
	}
	shown, err := png.Decode(bytes.NewReader(fitted.Data))
	if err != nil || shown.Bounds().Dx() != 2000 || color.GrayModel.Convert(shown.At(9, 9)) != (color.Gray{Y: 255}) {
		t.Errorf("the image is not white and 2000 wide: %v", err)
	}
}

func TestHeavyImageIsCompressed(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1000, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	data := asPNG(t, noise)
	if fitted, _, err := Fit(data); err != nil || len(data) <= maxBytes || len(fitted.Data) > maxBytes {
		t.Errorf("%d bytes became %d: %v", len(data), len(fitted.Data), err)
	}
}

func TestGIFAndWebPBecomePNG(t *testing.T) {
	var still bytes.Buffer
	if err := gif.Encode(&still, image.NewGray(image.Rect(0, 0, 1, 1)), nil); err != nil {
		t.Fatal(err)
	}
	onePixel := []byte("RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00")
	for _, data := range [][]byte{still.Bytes(), onePixel} {
		if fitted, size, err := Fit(data); !Is(data) || err != nil || fitted.MediaType != "image/png" || size != "1×1 pixels" {
			t.Errorf("%.4s gave %s, %q, %v", data, fitted.MediaType, size, err)
		}
	}
}

func TestDamagedImageIsRefused(t *testing.T) {
	data := asPNG(t, image.NewGray(image.Rect(0, 0, 100, 100)))
	if _, _, err := Fit(data[:len(data)-30]); err == nil {
		t.Error("a cut image was accepted")
	}
}

func TestDecodingIsBoundedByMemory(t *testing.T) {
	allocated := func(data []byte) (uint64, error) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := Fit(data)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc, err
	}
	huge := asPNG(t, image.NewNRGBA(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint32(huge[16:], 9900)
	binary.BigEndian.PutUint32(huge[20:], 9900)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	if size, err := allocated(huge); size > 1<<20 || err == nil || !strings.Contains(err.Error(), "40 million") {
		t.Errorf("a huge image took %d bytes and gave %v", size, err)
	}
	if size, err := allocated(asPNG(t, image.NewGray(image.Rect(0, 0, 500, 4000)))); size > 12<<20 || err != nil {
		t.Errorf("scaling 2 MB of pixels took %d bytes and gave %v", size, err)
	}
}
