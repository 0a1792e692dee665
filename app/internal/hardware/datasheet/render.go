package datasheet

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/png"
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// The longer side of an image, in pixels.
const (
	// pageSide is 150 dpi on a Letter page.
	pageSide = 1650
	// drawingSide is the most that every vendor takes.
	drawingSide = 2000
)

// Area is a part of a page, in fractions of its width and height from the top left corner.
type Area struct{ X, Y, Width, Height float64 }

// Render draws an area of a page, or all of it if area is nil, on white and
// 2,000 pixels on its longer side. Pages count from 1. An area is cut to the page.
func (r *Reader) Render(ctx context.Context, pdf []byte, page int, area *Area) (llm.Image, error) {
	return r.render(ctx, pdf, page, area, drawingSide)
}

func (r *Reader) render(ctx context.Context, pdf []byte, page int, area *Area, side float64) (llm.Image, error) {
	part := Area{Width: 1, Height: 1}
	if area != nil {
		part.X, part.Y = max(area.X, 0), max(area.Y, 0)
		part.Width, part.Height = min(area.X+area.Width, 1)-part.X, min(area.Y+area.Height, 1)-part.Y
	}
	if large := part.Width >= 0.009 && part.Height >= 0.009; !large {
		return llm.Image{}, say.Errorf("the area must cover at least 0.01 of the page's width and height, between 0 and 1")
	}
	var encoded bytes.Buffer
	err := r.engine.with(ctx, pdf, func(o opened) error {
		if page < 1 || page > o.pages {
			return say.Errorf("there is no page %d; the PDF has %s", page, say.Count(o.pages, "%d page", "%d pages"))
		}
		drawn, err := o.draw(o.page(page-1), part, side)
		if err != nil {
			return say.Errorf("page %d cannot be drawn: %.200v", page, err)
		}
		return png.Encode(&encoded, drawn)
	})
	if err != nil {
		return llm.Image{}, err
	}
	fitted, _, err := picture.Fit(encoded.Bytes())
	return fitted, err
}

// draw uses a bitmap of its own, as the library leaves a page with transparency without a background.
func (o opened) draw(page requests.Page, part Area, side float64) (*image.RGBA, error) {
	size, err := o.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return nil, err
	}
	scale := side / max(size.Width*part.Width, size.Height*part.Height)
	across := func(fraction float64) int { return int(math.Round(fraction * size.Width * scale)) }
	down := func(fraction float64) int { return int(math.Round(fraction * size.Height * scale)) }
	width, height := max(across(part.Width), 1), max(down(part.Height), 1)
	// Each of these fails if there is no bitmap.
	bitmap := orEmpty(o.FPDFBitmap_Create(&requests.FPDFBitmap_Create{Width: width, Height: height, Alpha: 1})).Bitmap
	_, unfilled := o.FPDFBitmap_FillRect(&requests.FPDFBitmap_FillRect{Bitmap: bitmap, Width: width, Height: height, Color: 0xFFFFFFFF})
	_, undrawn := o.FPDF_RenderPageBitmap(&requests.FPDF_RenderPageBitmap{
		Bitmap: bitmap, Page: page, StartX: -across(part.X), StartY: -down(part.Y), SizeX: across(1), SizeY: down(1),
		Flags: enums.FPDF_RENDER_FLAG_REVERSE_BYTE_ORDER | enums.FPDF_RENDER_FLAG_ANNOT,
	})
	pixels, err := o.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: bitmap})
	if err = cmp.Or(unfilled, undrawn, err); err != nil {
		return nil, err
	}
	drawn := image.NewRGBA(image.Rect(0, 0, width, height))
	copy(drawn.Pix, pixels.Buffer)
	return drawn, nil
}
