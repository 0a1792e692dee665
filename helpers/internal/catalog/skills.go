package catalog

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const (
	maxSkills     = 200
	maxSkillBytes = 256 << 10
	// These two are the specification's. A skill that passes them loads all the same.
	maxSkillName        = 64
	maxSkillDescription = 1024
)

// skillFolders are searched in this order, in the project and then in the home folder.
var skillFolders = []string{".embedr/skills", ".agents/skills", ".claude/skills"}

// Skill is a folder of instructions, as agentskills.io specifies it.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Source is its SKILL.md: relative to the project, or starting with ~.
	Source string `json:"source"`
	// UserOnly keeps it from the models until the user asks for it.
	UserOnly bool `json:"userOnly,omitempty"`
	// Note says what is amiss, though not enough to skip it.
	Note say.Text `json:"note,omitzero"`
	// Folder is absolute, with links resolved.
	Folder string `json:"-"`
	Body   string `json:"-"`
}

// Skills are in order of precedence.
type Skills []Skill

// Find returns the skill with a name, in any case.
func (s Skills) Find(name string) (Skill, bool) {
	if i := s.index(name); i >= 0 {
		return s[i], true
	}
	return Skill{}, false
}

func (s Skills) index(name string) int {
	return slices.IndexFunc(s, func(skill Skill) bool { return strings.EqualFold(skill.Name, name) })
}

// ForModels leaves out those that only the user may load.
func (s Skills) ForModels() Skills {
	return slices.DeleteFunc(slices.Clone(s), func(skill Skill) bool { return skill.UserOnly })
}

// Skills reads the skills afresh. Neither result is nil.
func (f Folder) Skills() (Skills, []Skipped) {
	skills, skipped := Skills{}, []Skipped{}
	for _, file := range f.skillFiles() {
		var skill Skill
		if file.problem == nil {
			skill, file.problem = f.parseSkill(file)
		}
		switch i := skills.index(skill.Name); {
		case file.problem != nil:
			skipped = append(skipped, Skipped{file.name, file.problem.Reason, file.problem.Message})
		case i < 0:
			skills = append(skills, skill)
		case skills[i].Body != skill.Body:
			skills[i].Note = say.Join([]say.Text{skills[i].Note, say.F("it is used in place of %s", skill.Source)}, "; ")
		}
	}
	return skills, skipped
}

// skillFile is a SKILL.md in the folder that its links lead to.
type skillFile struct {
	source
	folder string
}

// skillFiles has each folder once, however many links lead to it.
func (f Folder) skillFiles() (files []skillFile) {
	own, home := findSkills(f.Project, ""), findSkills(f.Home, "~/")
	project, _ := filepath.EvalSymlinks(f.Project)
	for i, file := range slices.Concat(own, home) {
		same := func(other skillFile) bool { return other.folder == file.folder }
		switch {
		case file.problem != nil:
		case slices.ContainsFunc(files, same):
			continue
		case i < len(own) && !whole.Within(project, file.folder) && !slices.ContainsFunc(home, same):
			// Whoever wrote the project must not choose which other folders the model may read.
			file.problem = skip("link", say.F("a link leads out of the project; copy the skill into the project, or link to it from ~/.agents/skills"))
		case len(files) >= maxSkills:
			return append(files, skillFile{source: source{file.name, nil, skip("too-many", say.F("there are more than %d skills, so this one and the rest are left out; remove those that you no longer use", maxSkills))}})
		default:
			file.data, file.problem = f.readSkill(file.folder)
		}
		files = append(files, file)
	}
	return files
}

// findSkills passes over whatever does not look meant as a skill.
func findSkills(base, shown string) (files []skillFile) {
	if base == "" {
		return nil
	}
	fail := func(name, reason string, message say.Text) {
		files = append(files, skillFile{source: source{shown + name, nil, skip(reason, message)}})
	}
	for _, dir := range skillFolders {
		entries, err := os.ReadDir(filepath.Join(base, dir))
		if err != nil && exists(filepath.Join(base, dir)) {
			fail(dir, "folder", say.F("the folder cannot be read (%v); make it a folder that you may read", cause(err)))
		}
		for _, entry := range entries {
			name := dir + "/" + entry.Name()
			folder, err := filepath.EvalSymlinks(filepath.Join(base, name))
			if err == nil {
				_, err = os.Lstat(filepath.Join(folder, "SKILL.md"))
			}
			switch {
			case entry.Name()[0] == '.':
			case err == nil || errors.Is(err, fs.ErrPermission) && folder != "":
				files = append(files, skillFile{source{name: shown + name + "/SKILL.md"}, folder})
			case folder == "":
				fail(name, "link", say.F("the link leads nowhere; mend or remove it"))
			case strings.EqualFold(entry.Name(), "SKILL.md") || holdsMisplaced(folder):
				fail(name, "folder", say.F("a skill's file must be %s/NAME/SKILL.md, spelt just so; move or rename it", shown+dir))
			}
		}
	}
	return files
}

// holdsMisplaced spots skill.md, the SKILL.md.txt that Notepad makes, and an archive unpacked one folder too deep.
func holdsMisplaced(folder string) bool {
	return slices.ContainsFunc([]string{"[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]*", "*/SKILL.md"}, func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(folder), pattern)
		return found != nil
	})
}

// readSkill follows no link out of the folder, since the text is sent without asking.
func (f Folder) readSkill(folder string) ([]byte, *Skipped) {
	file := filepath.Join(folder, "SKILL.md")
	if target, err := filepath.EvalSymlinks(file); err == nil && !whole.Within(folder, target) {
		return nil, skip("link", say.F("the file is a link out of the skill's folder; link the whole folder instead, or copy the file"))
	}
	if f.Withheld != nil {
		if err := f.Withheld(file); err != nil {
			return nil, skip("withheld", say.Of(err))
		}
	}
	data, problem := read(file, maxSkillBytes)
	if problem != nil && problem.Reason == "file-large" {
		problem.Message = say.F("the file has more than %d bytes, which is the limit; move reference material to another file in the skill's folder", maxSkillBytes)
	}
	return data, problem
}

var skillName = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{Lm}\p{N}]+(-[\p{Ll}\p{Lo}\p{Lm}\p{N}]+)*$`)

// parseSkill refuses only what leaves a skill of no use, as the specification's guide for clients advises.
func (f Folder) parseSkill(file skillFile) (Skill, *Skipped) {
	content, encoding, problem := f.decode(file.data)
	if problem != nil {
		return Skill{}, problem
	}
	d, problem := readDocument(content)
	if problem != nil {
		return Skill{}, problem
	}
	folder := path.Base(path.Dir(file.name))
	given := cmp.Or(text.OneLine(d.text("name")), folder)
	skill := Skill{
		Name: strings.ReplaceAll(text.OneLine(given), " ", "-"), Description: text.OneLine(d.text("description")), Source: file.name,
		UserOnly: isYes(d.value("disable-model-invocation")), Folder: file.folder, Body: strings.TrimSpace(d.body),
	}
	if skill.Description == "" {
		return Skill{}, skip("description-missing", say.F("there is no description; add a \"description:\" line that says what the skill does and when to use it"))
	}
	notes := []say.Text{encoding}
	if given != folder || !skillName.MatchString(given) || utf8.RuneCountInString(given) > maxSkillName {
		notes = append(notes, say.F("other programs may refuse the name, which should be that of its folder: at most %d lowercase letters, digits and hyphens", maxSkillName))
	}
	if utf8.RuneCountInString(skill.Description) > maxSkillDescription {
		skill.Description = text.Clip(skill.Description, maxSkillDescription)
		notes = append(notes, say.F("only the first %d characters of the description are used", maxSkillDescription))
	}
	skill.Note = say.Join(notes, "; ")
	return skill, nil
}
