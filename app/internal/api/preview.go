package api

import (
	"bytes"
	"encoding/base64"
	"strings"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// The routes that show the user the project's files.
var (
	Files   = route[Empty, FilesResponse]("files")
	Preview = route[PreviewRequest, PreviewResponse]("preview")
)

const (
	namesLimit = 20_000
	// previewLines is how many lines a preview has, and lineLimit how many bytes of each.
	previewLines, lineLimit = 2000, 2000
)

// FilesResponse lists the project's files that are not ignored.
type FilesResponse struct {
	Files []string `json:"files"`
}

// PreviewRequest asks for a file or, of a long one, the part around a line.
type PreviewRequest struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

// PreviewResponse has an Image, as a data: URL, or Text from line First of Lines.
type PreviewResponse struct {
	Path  string `json:"path"`
	Image string `json:"image,omitempty"`
	Text  string `json:"text"`
	First int    `json:"first"`
	Lines int    `json:"lines"`
}

func (s *Server) routePreview() {
	inProject(s, Files, func(open *session, _ Empty) (FilesResponse, error) {
		return FilesResponse{open.bench.Disk.Names(open.ctx, open.dir, namesLimit)}, nil
	})
	inProject(s, Preview, preview)
}

func preview(open *session, in PreviewRequest) (out PreviewResponse, err error) {
	var content []byte
	if content, out.Path, err = open.bench.Disk.Load(open.dir, in.Path); err != nil {
		return out, say.Refuse("%v", err)
	}
	if picture.Is(content) {
		image, _, err := picture.Fit(content)
		out.Image = dataURL(image)
		return out, err
	}
	text, ok := files.Text(content)
	if !ok || isPDF(content) {
		return out, say.Refuse("%s is neither text nor a picture, so it has no preview", out.Path)
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	start := max(0, min(in.Line-previewLines/2, len(lines)-previewLines))
	shown := lines[start:min(len(lines), start+previewLines)]
	for i, line := range shown {
		if shown[i] = strings.TrimSuffix(line, "\r"); len(line) > lineLimit {
			shown[i] = strings.ToValidUTF8(line[:lineLimit], "") + "…"
		}
	}
	out.Text, out.First, out.Lines = strings.Join(shown, "\n"), start+1, len(lines)
	return out, nil
}

func isPDF(content []byte) bool {
	return bytes.Contains(content[:min(len(content), 1024)], []byte("%PDF-"))
}

func dataURL(image llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
