package tree

import (
	"strings"

	"fanout/helpers/say"

	"github.com/pelletier/go-toml/v2/unstable"
)

func (c *collector) ref(e *entry, v *value) {
	if v.kind != unstable.Table {
		e.Refs = append(e.Refs, c.texts(e, v.list())...)
		return
	}
	ref := strings.Join(c.texts(e, v.all("path")), ", ")
	if files := strings.Join(c.texts(e, v.all("files")), ", "); ref == "" {
		ref = files
	} else if files != "" {
		ref += " (" + files + ")"
	}
	if ref == "" {
		c.fail(v.line, say.F(`a codebase_ref of task %q has no path; add one, such as path = "src"`, e.ID))
	}
	if notes := c.texts(e, v.all("description", "desc", "comment", "summary")); len(notes) > 0 {
		ref += ": " + strings.Join(notes, " ")
	}
	e.Refs = append(e.Refs, ref)
}
