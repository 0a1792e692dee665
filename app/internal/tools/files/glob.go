package files

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const maxPaths = 1000

type globArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty" jsonschema:"a folder"`
}

func searchIntent(root place, pattern string) tool.Intent {
	return tool.Intent{Targets: []string{root.name}, Verb: "search", Subject: pattern, Activity: say.F("Searching for %s…", text.Head(pattern, 60))}
}

func (d *Disk) glob(_ context.Context, env tool.Env, args globArgs) (tool.Action, error) {
	s, err := d.scopeOf(env.Project, args.Path, args.Pattern)
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{Intent: searchIntent(s.root, args.Pattern), Run: func(ctx context.Context) (tool.Result, error) {
		entries, err := d.find(ctx, s)
		if err != nil {
			return tool.Result{}, err
		}
		var out strings.Builder
		total, shown := 0, 0
		for found := range entries {
			if total++; shown == total-1 && shown < maxPaths && out.Len()+len(found.name) < maxResult {
				if found.folder {
					found.name += "/"
				}
				out.WriteString(found.name + "\n")
				shown++
			}
		}
		switch {
		case total == 0 && !strings.Contains(s.pattern, "**"):
			out.WriteString("No matches. To look in subfolders too, start the pattern with **/. " + ignoredAdvice)
		case total == 0:
			out.WriteString("No matches. " + ignoredAdvice)
		case shown < total:
			fmt.Fprintf(&out, "[The first %d of %d. For the rest, narrow the pattern or path.]\n", shown, total)
		}
		return tool.Result{Text: out.String(), Note: say.Count(total, "%d match", "%d matches")}, ctx.Err()
	}}, nil
}

const ignoredAdvice = "A folder that .gitignore names is searched only when given as path."

// scope is the part of the disk that a search covers.
type scope struct {
	root place
	// pattern is a glob, relative to root.
	pattern string
}

// scopeOf moves the fixed start of a glob into its root, so that the policy
// sees where "../*" or "/usr/include/*.h" would look.
func (d *Disk) scopeOf(project, dir, glob string) (scope, error) {
	base, pattern := doublestar.SplitPattern(strings.TrimSuffix(filepath.ToSlash(glob), "/"))
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return scope{}, say.Errorf("%q is not a valid glob; an example is src/**/*.{c,h}", text.Head(glob, 200))
	}
	if dir != "" && !filepath.IsAbs(base) && !strings.HasPrefix(base, "~") {
		base = dir + "/" + base
	}
	root, err := d.locate(project, base)
	return scope{root: root, pattern: pattern}, err
}

// find yields the entries in a scope.
func (d *Disk) find(ctx context.Context, s scope) (iter.Seq[place], error) {
	if err := s.root.unmoved(); err != nil {
		return nil, err
	}
	info, err := os.Stat(s.root.path)
	if err == nil && !info.IsDir() {
		return nil, say.Errorf("%s is not a folder", s.root.name)
	}
	if err != nil {
		return nil, d.suggest(ctx, s.root, describe(s.root, err))
	}
	depth := strings.Count(s.pattern, "/") + 1
	if strings.Contains(s.pattern, "**") {
		depth = anyDepth
	}
	// Such a pattern needs only the last name, which is far quicker to match.
	last, anywhere := strings.CutPrefix(s.pattern, "**/")
	anywhere = anywhere && !strings.Contains(last, "/")
	return func(yield func(place) bool) {
		for found := range d.walk(ctx, s.root, depth) {
			pattern, name := s.pattern, strings.TrimPrefix(filepath.ToSlash(found.path[len(s.root.path):]), "/")
			if anywhere {
				pattern, name = last, found.base()
			}
			if doublestar.MatchUnvalidated(pattern, name) && !yield(found) {
				return
			}
		}
	}, nil
}
