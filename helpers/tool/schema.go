package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

// schemaFor panics on a type that JSON cannot hold, which is a programming error.
func schemaFor[A any]() (schema json.RawMessage, required []string) {
	inferred, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err)
	}
	simplify(inferred)
	data, err := json.Marshal(inferred)
	if err != nil {
		panic(err)
	}
	return data, inferred.Required
}

// simplify drops nullable types and additionalProperties, which several
// compatible servers refuse.
func simplify(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if types := slices.DeleteFunc(s.Types, func(t string) bool { return t == "null" }); len(types) == 1 {
		s.Type, s.Types = types[0], nil
	}
	s.AdditionalProperties = nil
	simplify(s.Items)
	for _, property := range s.Properties {
		simplify(property)
	}
}

func decode(raw json.RawMessage, required []string, into any) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = json.RawMessage("{}")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return say.Errorf("they are not one complete JSON object")
	}
	for _, name := range required {
		if value, ok := fields[name]; !ok || string(value) == "null" {
			return say.Errorf("%q is required", name)
		}
	}
	err := json.Unmarshal(raw, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return say.Errorf("%q cannot be a %s; follow the tool's schema", mismatch.Field, mismatch.Value)
	}
	return err
}

// parsedSchemas spares each call the parsing of its tool's schema.
var parsedSchemas sync.Map

// Unquote mends arguments that are right but for their quotes, as many models write
// them: "1" for 1, or a list as a string of JSON. Others come back as they are.
func Unquote(schema json.RawMessage, args string) string {
	parsed, known := parsedSchemas.Load(string(schema))
	if !known {
		parsed = new(jsonschema.Schema)
		if json.Unmarshal(schema, parsed) != nil {
			return args
		}
		parsedSchemas.Store(string(schema), parsed)
	}
	value, ok := parse(args)
	if !ok {
		return args
	}
	mended := false
	if value = mend(parsed.(*jsonschema.Schema), value, &mended); !mended {
		return args
	}
	line, _ := text.JSON(value) // It was decoded from JSON.
	return strings.TrimSpace(string(line))
}

func mend(schema *jsonschema.Schema, value any, mended *bool) any {
	if schema == nil {
		return value
	}
	fit := taking(schema, value)
	if fit == nil {
		other, ok := unquoted(value)
		if fit = taking(schema, other); !ok || fit == nil {
			return value
		}
		value, *mended = other, true
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = mend(fit.Items, item, mended)
		}
	case map[string]any:
		for name, field := range value {
			value[name] = mend(fit.Properties[name], field, mended)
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

// decodedAs has the Go type that parse gives for each of a schema's types.
var decodedAs = map[string]any{
	"null": nil, "string": "", "boolean": false, "number": json.Number(""), "integer": json.Number(""), "array": []any{}, "object": map[string]any{},
}

// taking returns the schema, or the alternative of it, that allows the value's type.
func taking(schema *jsonschema.Schema, value any) *jsonschema.Schema {
	for _, alternative := range slices.Concat(schema.AnyOf, schema.OneOf) {
		if fit := taking(alternative, value); fit != nil {
			return fit
		}
	}
	for _, allowed := range slices.Concat(schema.Types, []string{schema.Type}) {
		if example, known := decodedAs[allowed]; known && reflect.TypeOf(example) == reflect.TypeOf(value) {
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
