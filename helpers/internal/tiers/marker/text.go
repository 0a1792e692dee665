package marker

import (
	"fmt"
	"strings"
	"unicode"

	"fanout/helpers/text"
)

const (
	completed     = "[COMPLETED]"
	evidenceLabel = "Evidence:"
	maxEvidence   = 2000
	// maxTasks keeps a whole file, at four bytes a character, within what Read returns.
	maxTasks = 13_000
)

// plain drops the marks and NULs that appending in another encoding leaves mid-file.
var plain = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\x00", "")

// Parse reports whether text claims that a session is complete, and with what evidence.
func Parse(text, session string) (evidence string, ok bool) {
	var lines []string
	for line := range strings.SplitSeq(plain.Replace(text), "\n") {
		bare := strings.TrimFunc(line, stray)
		if rest, marked := strings.CutPrefix(bare, completed); marked && strings.TrimFunc(rest, stray) == session {
			ok = true
		} else if rest, labelled := afterLabel(line); labelled {
			lines = append(lines, rest)
		} else if lines != nil {
			lines = append(lines, line)
		}
	}
	if !ok {
		return "", false
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), true
}

// Format is the status file of a complete session.
func Format(session string, tasks []string, evidence string) string {
	return completed + " " + session + "\n" + field("Tasks:", strings.Join(tasks, ", "), maxTasks) + field(evidenceLabel, evidence, maxEvidence)
}

// field is one line, so that no value can pass for a marker.
func field(label, value string, limit int) string {
	value = text.OneLine(plain.Replace(strings.ToValidUTF8(value, "\uFFFD")))
	return strings.TrimSpace(fmt.Sprintf("%s %.*s", label, limit, value)) + "\n"
}

func stray(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’", r) }

func afterLabel(line string) (rest string, ok bool) {
	line = strings.TrimSpace(line)
	bare := strings.TrimLeftFunc(line, stray)
	if len(bare) < len(evidenceLabel) || !strings.EqualFold(bare[:len(evidenceLabel)], evidenceLabel) {
		return "", false
	}
	// A closing quote is stray only if the line opened with one.
	opening := strings.TrimSpace(line[:len(line)-len(bare)])
	return strings.TrimSpace(strings.TrimSuffix(bare[len(evidenceLabel):], opening)), true
}
