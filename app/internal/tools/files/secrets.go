package files

import (
	"bytes"
	"cmp"
	"fmt"

	"fanout/app/internal/secret"
	"fanout/helpers/tool"
)

// isSecret judges the content that a place has. A link's own name counts too.
func (p place) isSecret(raw []byte) bool {
	if secret.Named(p.path, raw) || p.alias != "" && secret.Named(p.alias, raw) || secret.Content(raw) {
		return true
	}
	// Without its zeros, a key in UTF-16 or UTF-32 is plain, whatever encoding a call names.
	return bytes.IndexByte(raw, 0) >= 0 && secret.Content(bytes.ReplaceAll(raw, []byte{0}, nil))
}

// reading makes an intent ask first, if the file that it would read is a secret.
func (p place) reading(intent tool.Intent) tool.Intent {
	if raw, _, err := load(p); err == nil && p.isSecret(raw) {
		intent.Reveal(p.name)
	}
	return intent
}

// unapproved fails if a file has become a secret since its call was judged.
func (p place) unapproved(intent tool.Intent, raw []byte) error {
	if intent.Secrets == nil && p.isSecret(raw) {
		return fmt.Errorf("%s now holds keys or credentials, so nothing was done; call again to ask the user", p.name)
	}
	return nil
}

// loadApproved returns a file's content, if that is still what its call was judged by.
func (p place) loadApproved(intent tool.Intent) ([]byte, error) {
	if err := p.unmoved(); err != nil {
		return nil, err
	}
	raw, _, err := load(p)
	return raw, cmp.Or(err, p.unapproved(intent, raw))
}

// ReadIntent describes showing the model a file, for an agent that does its own reading.
func (d *Disk) ReadIntent(project, path string) (tool.Intent, error) {
	p, err := d.locate(project, path)
	if err != nil {
		return tool.Intent{}, err
	}
	intent := readIntent(p)
	// Another agent may read a part of a file that is too large for us.
	if intent.Secrets == nil && secret.File(p.path) {
		intent.Reveal(p.name)
	}
	return intent, nil
}
