package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

type schema struct {
	json     json.RawMessage
	required []string
}

// schemaFor panics on a type that JSON cannot hold, which is a programming error.
func schemaFor[A any]() schema {
	inferred, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err)
	}
	simplify(inferred)
	data, err := json.Marshal(inferred)
	if err != nil {
		panic(err)
	}
	return schema{json: data, required: inferred.Required}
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

func (s schema) decode(raw json.RawMessage, into any) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = json.RawMessage("{}")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return errors.New("they are not one complete JSON object")
	}
	for _, name := range s.required {
		if value, ok := fields[name]; !ok || string(value) == "null" {
			return fmt.Errorf("%q is required", name)
		}
	}
	err := json.Unmarshal(raw, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot be a %s; follow the tool's schema", mismatch.Field, mismatch.Value)
	}
	return err
}
