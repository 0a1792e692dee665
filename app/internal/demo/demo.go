// Package demo is an example board with deliberate faults, and the script by
// which a scripted model and six helpers find them with real tool calls.
package demo

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// Model is the id of the scripted model.
const Model = "demo/scripted"

var prompt = say.F("Before we order 50 boards: review the board and its power tree, find a better LDO, check the firmware, update the BOM and flag anything with stock under 500.")

// Prompt is the user's message that starts the script.
func Prompt(language string) string { return prompt.In(wordsOf(language)) }

//go:embed ja.json
var japanese []byte

// wordsOf takes a language or a locale. English needs no words.
func wordsOf(language string) (words map[string]string) {
	if strings.HasPrefix(language, "ja") {
		_ = json.Unmarshal(japanese, &words) // a test of the package say reads it too
	}
	return words
}

const readablePace = 45 * time.Millisecond

//go:embed all:example
var example embed.FS

// Copy writes a fresh copy of the example into parent/sensor-node. It replaces
// an earlier copy with all that is in it, so parent must be the app's own folder.
func Copy(parent, language string) (projectDir string, err error) {
	files, err := fs.Sub(example, "example")
	if err != nil {
		return "", err
	}
	projectDir = filepath.Join(parent, "sensor-node")
	if err := errors.Join(os.RemoveAll(projectDir), os.CopyFS(projectDir, files), relabel(projectDir, language)); err != nil {
		return "", say.Errorf("cannot copy the example board to %s: %w", projectDir, err)
	}
	return projectDir, nil
}

// relabel puts the label of the example's own helper type into the demo's language.
func relabel(projectDir, language string) error {
	const file = ".embedr/agents/firmware-check.md"
	definition, err := example.ReadFile("example/" + file)
	if err != nil {
		return err
	}
	label := say.F("Firmware check")
	definition = bytes.Replace(definition, []byte("label: "+label.String()), []byte("label: "+label.In(wordsOf(language))), 1)
	return whole.Replace(filepath.Join(projectDir, file), definition)
}

// Source offers the scripted model and no other.
func Source(language string) llm.Source { return source{readablePace, wordsOf(language)} }

type source struct {
	pace  time.Duration
	words map[string]string
}

func (s source) Open(id string) (llm.Model, llm.Info, error) {
	if id != Model {
		return nil, llm.Info{}, &llm.Error{Fault: llm.FaultModel, Message: say.F("The demo has only its scripted model, not %s. Connect a real model in Settings.", id)}
	}
	return script.Model{Next: s.next, Pace: s.pace}, llm.Info{ID: Model, Label: say.F("Scripted demo")}, nil
}

func (source) Plan() []string { return []string{Model} }

const distributor = "Made-up Distributor"

//go:embed listings.json
var listingsJSON []byte

// Market is the demo's only distributor. Its figures are made up, and it uses no network.
func Market() *parts.Market {
	var listings []parts.Listing
	if err := json.Unmarshal(listingsJSON, &listings); err != nil {
		panic("the demo's embedded listings are not valid: " + err.Error())
	}
	return parts.Fixed(distributor, listings)
}
