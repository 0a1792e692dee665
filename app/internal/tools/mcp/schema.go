package mcp

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

// fitSchema returns a schema that every vendor accepts, since one that is
// refused fails all requests of the thread. It only ever loosens: the server
// checks its own arguments. Originals has the names of renamed arguments.
func fitSchema(schema any) (fitted json.RawMessage, originals map[string]string) {
	given, _ := schema.(object)
	properties, required := flatten(given, given, 3)
	renamed := rename(slices.Sorted(maps.Keys(properties)), maxName, unfitInArgument)
	named, needed := object{}, []any{}
	originals = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(renamed)) {
		named[renamed[name]], originals[renamed[name]] = properties[name], name
		if slices.Contains(required, name) {
			needed = append(needed, renamed[name])
		}
	}
	root := object{"type": "object", "properties": named, "required": needed, "$defs": given["$defs"], "definitions": given["definitions"]}
	fitted, _ = json.Marshal(clean(root, root)) // it came from JSON
	return fitted, originals
}

// flatten gathers the arguments of a schema and its branches, as vendors take
// neither a choice nor a reference at the top.
func flatten(schema, root object, depth int) (properties object, required []string) {
	properties, required = object{}, stringsIn(schema["required"])
	merge := func(branch any, binding bool) {
		if branch, ok := branch.(object); ok && depth > 0 {
			more, needed := flatten(branch, root, depth-1)
			for name, property := range more {
				if other, taken := properties[name]; taken && !binding {
					property = object{"anyOf": []any{other, property}}
				}
				properties[name] = property
			}
			if binding {
				required = append(required, needed...)
			}
		}
	}
	// The depth and this width keep references from multiplying the work.
	branches := func(keyword string, binding bool) {
		list, _ := schema[keyword].([]any)
		for _, branch := range list[:min(len(list), 16)] {
			merge(branch, binding)
		}
	}
	if ref, ok := schema["$ref"].(string); ok {
		merge(resolve(ref, root), true)
	}
	branches("anyOf", false)
	branches("oneOf", false)
	branches("allOf", true)
	own, _ := schema["properties"].(object)
	maps.Copy(properties, own)
	return properties, required
}

// resolve follows a reference into the parts of a schema that clean keeps.
func resolve(ref string, root object) any {
	steps, at := strings.Split(ref, "/"), root
	if steps[0] != "#" {
		return nil
	}
	for steps = steps[1:]; len(steps) > 0; steps = steps[1:] {
		if len(steps) > 1 && slices.Contains([]string{"$defs", "definitions", "properties"}, steps[0]) {
			at, _ = at[steps[0]].(object)
			steps = steps[1:]
		} else if steps[0] != "items" {
			return nil
		}
		if at, _ = at[steps[0]].(object); at == nil {
			return nil
		}
	}
	return at
}

// clean keeps the keywords that are known, where their values have the right form.
func clean(schema any, root object) object {
	given, _ := schema.(object)
	kept := object{}
	for keyword, value := range given {
		if value, keep := cleanValue(keyword, value, root); keep {
			kept[keyword] = value
		}
	}
	if types := stringsIn(kept["type"]); slices.Contains(types, "array") && kept["items"] == nil {
		kept["items"] = object{}
	}
	return kept
}

func cleanValue(keyword string, value any, root object) (_ any, keep bool) {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	list, _ := value.([]any)
	fields, isObject := value.(object)
	switch keyword {
	case "default", "const":
		keep = value != nil
	case "description", "title", "format":
		keep = isText
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		keep = isNumber
	case "minLength", "maxLength", "minItems", "maxItems":
		keep = isNumber && number >= 0 && number == float64(int(number))
	case "enum":
		keep = len(list) > 0
	case "pattern":
		_, err := regexp.Compile(text)
		keep = isText && err == nil && !strings.Contains(text, `\p`)
	case "$ref":
		keep = resolve(text, root) != nil
	case "type":
		types := stringsIn(value)
		keep = len(types) > 0 && (isText || len(types) == len(list)) && !slices.ContainsFunc(types, func(name string) bool {
			return !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, name)
		})
	case "required":
		value, keep = stringsIn(list), len(stringsIn(list)) > 0
	case "items", "additionalProperties":
		value, keep = clean(value, root), isObject
	case "anyOf", "oneOf", "allOf":
		var branches []object
		for _, branch := range list {
			branches = append(branches, clean(branch, root))
		}
		value, keep = branches, branches != nil
	case "properties", "$defs", "definitions":
		cleaned := object{}
		for name, property := range fields {
			cleaned[name] = clean(property, root)
		}
		value, keep = cleaned, isObject
	}
	return value, keep
}

// stringsIn returns a string, or the distinct strings of a list, in order.
func stringsIn(value any) (texts []string) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
