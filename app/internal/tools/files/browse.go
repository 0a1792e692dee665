package files

import (
	"context"

	"fanout/helpers/say"
)

// Names lists, for the user, up to limit of the project's files that are not ignored. Shallow ones come first.
func (d *Disk) Names(ctx context.Context, project string, limit int) []string {
	names, listed := []string{}, map[string]bool{}
	// A first, shallow pass keeps one huge folder from crowding out the rest.
	for _, depth := range []int{3, anyDepth} {
		for found := range d.walk(ctx, placeAt(project, project), depth) {
			if len(names) == limit {
				return names
			} else if !found.folder && !listed[found.name] {
				names, listed[found.name] = append(names, found.name), true
			}
		}
	}
	return names
}

// Load returns, for the user, the content of a file in the project, and its name there.
func (d *Disk) Load(project, path string) (content []byte, name string, err error) {
	p, err := d.locate(project, path)
	if err != nil {
		return nil, "", err
	} else if !p.inProject() {
		return nil, "", say.Errorf("%s is outside the project", path)
	}
	content, _, err = load(p)
	return content, p.name, err
}
