package project

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

const (
	attachmentLimit = 20 << 20
	mostAttachments = 10
	keepStaged      = 30 * 24 * time.Hour
	// pdfFolder is where a PDF goes in the project, so that any agent can read it by page.
	pdfFolder = ".embedr/attachments"
)

// Staged is a file that a message can carry.
type Staged struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Image bool   `json:"image"`
}

// StagedImage returns an image that a draft holds.
func (p *Project) StagedImage(id string) (*llm.Image, error) {
	content, err := p.staged(Staged{ID: id, Name: id})
	return new(asImage(content)), err
}

// IsPDF looks for the header where readers do.
func IsPDF(content []byte) bool {
	return bytes.Contains(content[:min(len(content), 1024)], []byte("%PDF-"))
}

func asImage(content []byte) llm.Image {
	return llm.Image{MediaType: http.DetectContentType(content), Data: content}
}

// Stage keeps an image or a PDF while its message is a draft.
func (p *Project) Stage(name string, content []byte) (out Staged, err error) {
	out.Name, out.Image = fileName(name), picture.Is(content)
	switch {
	case len(content) > attachmentLimit:
		return out, say.Refuse("%s is over the limit of 20 MB for an attachment; save it in the project and name it with @", out.Name)
	case out.Image:
		image, _, err := picture.Fit(content)
		if err != nil {
			return out, say.Refuse("%s: %v", out.Name, err)
		}
		content = image.Data
	case !IsPDF(content):
		return out, say.Refuse("%s is not a PNG, JPEG, GIF or WebP image, nor a PDF; save it in the project and name it with @", out.Name)
	}
	dir := filepath.Join(p.data(), "staged")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepStaged {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // tried again next time
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return out, err
	}
	// Each draft has its own copy, which goes with its own thread.
	out.ID = tool.Hash(content) + "-" + rand.Text()
	return out, os.WriteFile(filepath.Join(dir, out.ID), content, 0o600)
}

var unsafeInName = regexp.MustCompile(`[\x00-\x1f\x7f<>:"/\\|?*\[\]]+`)

func fileName(given string) string {
	name := []rune(strings.Trim(unsafeInName.ReplaceAllString(given, "-"), ". "))
	if len(name) == 0 {
		return "attachment"
	}
	return string(name[max(0, len(name)-60):])
}

func (p *Project) staged(file Staged) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(p.data(), "staged", filepath.Base(file.ID)))
	if err != nil || !strings.HasPrefix(file.ID, tool.Hash(content)) {
		return nil, say.Refuse("%s is no longer there; remove it and attach it again", file.Name)
	}
	return content, nil
}

// attachments turns staged files into what a message carries.
func (p *Project) attachments(staged []Staged) (all []helpers.Attachment, err error) {
	if len(staged) > mostAttachments {
		return nil, say.Refuse("a message takes at most %d attachments", mostAttachments)
	}
	for _, file := range staged {
		content, err := p.staged(file)
		if err != nil {
			return nil, err
		}
		attached := helpers.Attachment{Name: fileName(file.Name), Staged: filepath.Base(file.ID)}
		if picture.Is(content) {
			attached.Image = new(asImage(content))
		} else if attached.Path, attached.Made, err = p.savePDF(attached.Name, content); err != nil {
			return nil, say.Errorf("%s could not be saved in %s: %w", attached.Name, pdfFolder, err)
		}
		all = append(all, attached)
	}
	return all, nil
}

// savePDF keeps its folder out of git.
func (p *Project) savePDF(name string, content []byte) (saved string, made bool, err error) {
	if !IsFolder(filepath.Join(p.Dir, pdfFolder)) {
		if err := p.create(pdfFolder+"/.gitignore", []byte("*\n")); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", false, err
		}
	}
	stem := name
	if strings.EqualFold(path.Ext(name), ".pdf") {
		stem = name[:len(name)-len(".pdf")]
	}
	saved, err = whole.Numbered(pdfFolder+"/"+stem, ".pdf", func(saved string) error {
		if made = !bytes.Equal(p.savedPDF(saved), content); !made {
			return nil
		}
		return p.create(saved, content)
	})
	return saved, made, err
}

// savedPDF returns nothing for what could not have been attached.
func (p *Project) savedPDF(name string) []byte {
	full := filepath.Join(p.Dir, name)
	if info, err := os.Lstat(full); err != nil || !info.Mode().IsRegular() || info.Size() > attachmentLimit {
		return nil
	}
	content, _ := os.ReadFile(full)
	return content
}

// discard removes Fanout's copies of what was attached to a deleted thread, but for a PDF that has been changed since.
func (p *Project) discard(all []helpers.Attachment) {
	for _, attached := range all {
		hash := tool.Hash(p.savedPDF(attached.Path))
		if attached.Image != nil {
			hash = tool.Hash(attached.Image.Data)
		} else if attached.Made && strings.HasPrefix(attached.Staged, hash) {
			_ = os.Remove(filepath.Join(p.Dir, attached.Path))
		}
		// The first release staged a file under its hash alone.
		_ = os.Remove(filepath.Join(p.data(), "staged", cmp.Or(attached.Staged, hash)))
	}
}
