package api

import (
	"fanout/app/internal/hardware"
	"fanout/helpers/llm"
)

// PicturesResponse holds the picture that is shown as a data: URL.
type PicturesResponse struct {
	hardware.Gallery
	URL string `json:"url"`
}

// The routes of the Board tab's pictures, and of the links to them.
var (
	_ = route("pictures", inProject|reads, func(c *call, in hardware.Wish) (PicturesResponse, error) {
		gallery, err := c.Bench.Gallery(c, in)
		return PicturesResponse{gallery, llm.Image{MediaType: "image/svg+xml", Data: gallery.Shown.SVG}.URL()}, err
	})
	_ = route("boardNames", inProject, func(c *call, _ Empty) ([]hardware.Names, error) { return c.Bench.Names(c) })
)
