package text

import (
	"bytes"
	"encoding/json"
)

// JSON is json.Marshal as one whole line, with <, > and & left as people and models write them.
func JSON(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
