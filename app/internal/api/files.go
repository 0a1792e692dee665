package api

import (
	"strings"

	"fanout/app/internal/project"
	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	namesLimit = 20_000
	// previewLines is how many lines a preview has, and lineLimit how many characters of each.
	previewLines, lineLimit = 2000, 2000
)

// AttachedRequest asks for an image: a staged one by its ID, or else one of a row's.
type AttachedRequest struct {
	ID     string `json:"id,omitempty"`
	Thread string `json:"thread,omitempty"`
	Seq    int64  `json:"seq,omitempty"`
	Index  int    `json:"index,omitempty"`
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
	// Reading says how a file that is not Unicode was read.
	Reading say.Text `json:"reading,omitzero"`
}

// The routes that take attachments, and that show the user the project's files.
var (
	_ = route("attach", inProject, func(c *call, in struct {
		Name string
		Data []byte
	}) (project.Staged, error) {
		return c.Stage(in.Name, in.Data)
	})
	_ = route("attached", inProject, func(c *call, in AttachedRequest) (Text, error) {
		if in.ID != "" {
			return asURL(c.StagedImage(in.ID))
		}
		return asURL(c.Core.Image(in.Thread, in.Seq, in.Index))
	})
	_ = route("files", inProject, func(c *call, _ Empty) ([]string, error) { return c.Disk.Names(c, c.Dir, namesLimit), nil })
	_ = route("preview", inProject, preview)
)

func preview(c *call, in PreviewRequest) (out PreviewResponse, err error) {
	var content []byte
	if content, out.Path, err = c.Disk.Load(c.Dir, in.Path); err != nil {
		return out, refusing(err)
	}
	if picture.Is(content) {
		image, _, err := picture.Fit(content)
		out.Image = image.URL()
		return out, err
	}
	whole, remark, ok := c.Disk.Text(content)
	if !ok || project.IsPDF(content) {
		return out, say.Refuse("%s is neither text nor a picture, so it has no preview", out.Path)
	}
	lines := strings.Split(strings.TrimSuffix(whole, "\n"), "\n")
	start := max(0, min(in.Line-previewLines/2, len(lines)-previewLines))
	shown := lines[start:min(len(lines), start+previewLines)]
	for i, line := range shown {
		shown[i] = text.Clip(strings.TrimSuffix(line, "\r"), lineLimit)
	}
	out.Text, out.First, out.Lines, out.Reading = strings.Join(shown, "\n"), start+1, len(lines), remark
	return out, nil
}

func asURL(image *llm.Image, err error) (Text, error) {
	if err != nil {
		return Text{}, err
	}
	return Text{image.URL()}, nil
}
