package tool

import (
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Unquote mends arguments that are right but for their quotes, as many models write
// them: "1" for 1, or a list as a string of JSON. Others come back as they are.
func Unquote(schema json.RawMessage, args string) string {
	var parsed jsonschema.Schema
	value, ok := parse(args)
	if !ok || json.Unmarshal(schema, &parsed) != nil {
		return args
	}
	var m mender
	if value = m.mend(&parsed, value); !m.mended {
		return args
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	return strings.TrimSpace(out.String())
}

type mender struct{ mended bool }

func (m *mender) mend(schema *jsonschema.Schema, value any) any {
	if schema == nil {
		return value
	}
	fit := taking(schema, value)
	if fit == nil {
		other, ok := unquoted(value)
		if fit = taking(schema, other); !ok || fit == nil {
			return value
		}
		value, m.mended = other, true
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = m.mend(fit.Items, item)
		}
	case map[string]any:
		for name, field := range value {
			value[name] = m.mend(fit.Properties[name], field)
		}
	}
	return value
}

// unquoted reads a string as JSON, or as Python writes a boolean.
func unquoted(value any) (any, bool) {
	text, _ := value.(string)
	if text == "True" || text == "False" {
		text = strings.ToLower(text)
	}
	return parse(text)
}

// taking returns the schema, or the alternative of it, that allows the value's type.
func taking(schema *jsonschema.Schema, value any) *jsonschema.Schema {
	for _, alternative := range append(schema.AnyOf, schema.OneOf...) {
		if fit := taking(alternative, value); fit != nil {
			return fit
		}
	}
	kind := "null"
	switch value.(type) {
	case string:
		kind = "string"
	case bool:
		kind = "boolean"
	case json.Number:
		kind = "number"
	case []any:
		kind = "array"
	case map[string]any:
		kind = "object"
	}
	for _, allowed := range append(schema.Types, schema.Type) {
		if allowed == kind || allowed == "integer" && kind == "number" {
			return schema
		}
	}
	// A schema that names no type, such as a reference, may take anything.
	if schema.Type == "" && len(schema.Types)+len(schema.AnyOf)+len(schema.OneOf) == 0 {
		return schema
	}
	return nil
}

// parse keeps numbers as they are written.
func parse(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}
