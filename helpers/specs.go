package helpers

import (
	"os"
	"path/filepath"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// specPath checks that a spec is a file in the project, and returns its path from there.
func (p *Project) specPath(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	full := path
	if !filepath.IsAbs(full) {
		full = filepath.Join(p.options.Dir, path)
	}
	full, err := filepath.EvalSymlinks(full)
	if info, statErr := os.Stat(full); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return "", say.Refuse("the spec %s is not a file; specs are in .embedr/specs", path)
	}
	inside, err := filepath.Rel(p.options.Dir, full)
	if err != nil || !filepath.IsLocal(inside) {
		return "", say.Refuse("the spec %s is outside the project; copy it into .embedr/specs", path)
	}
	return filepath.ToSlash(inside), nil
}

// ReadSpec returns the text of a spec.
func (p *Project) ReadSpec(path string) (string, error) {
	path, err := p.specPath(path)
	if err != nil {
		return "", err
	}
	decoded, err := p.readText(path)
	return decoded.Text, err
}

// Implement ties a thread to a spec, takes it out of plan mode and tells it to
// begin. A helper's spec is implemented by its parent.
func (p *Project) Implement(id, key, path string) error {
	target, err := p.Find(id)
	if err != nil {
		return err
	}
	if id = target.ID; target.Parent != nil {
		id = *target.Parent
	}
	if path == "" {
		return say.Refuse("no spec was named")
	}
	if err := p.Configure(id, func(settings *Settings) {
		if settings.Spec = path; settings.Mode == tool.ModePlan {
			settings.Mode = tool.ModeDefault
		}
	}); err != nil {
		return err
	}
	return p.Send(id, key, "Implement the spec "+path+".")
}
