package checks

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks/rules"
)

// JSONSchema returns the JSON Schema of rowcall.yaml and of the files that it includes, for editors.
// It accepts what Load does, and cannot see mistakes that span entries, such as a repeated id.
func JSONSchema() []byte {
	root := entrySchema(fileKeys())
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = FileName
	root["patternProperties"] = schema{`^(x-|\$schema$)`: schema{}}

	template := entrySchema(slices.DeleteFunc(slices.Clone(checkKeys()), func(k key[Check]) bool {
		return k.name == "id" || k.name == "template"
	}))
	table := entrySchema(tableKeys())
	table["type"] = []string{"object", "null"}
	route := entrySchema(routeKeys())
	route["oneOf"] = requireEach(receiverKinds...)
	root["definitions"] = schema{"table": table, "check": checkSchema(), "template": template, "route": route}

	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // The schema is built from constants.
	}
	return append(text, '\n')
}

// entrySchema describes a mapping with the given keys. Any of them may be null, which unsets it.
func entrySchema[T any](keys []key[T]) schema {
	properties := schema{}
	for _, k := range keys {
		property := orNull(k.schema())
		property["description"] = k.about
		properties[k.name] = property
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}

func orNull(s schema) schema {
	if choices, ok := s["anyOf"].([]schema); ok {
		return schema{"anyOf": append(choices, schema{"type": "null"})}
	}
	types, ok := s["type"].([]string)
	if !ok {
		types = []string{s["type"].(string)}
	}
	s["type"] = append(slices.Clip(types), "null")
	return s
}

// checkSchema adds to a check's keys which of them each rule refuses and, without a template, needs.
func checkSchema() schema {
	conditions := []schema{{"anyOf": requireEach("rule", "template")}}
	for _, rule := range rules.Names() {
		foreign := schema{}
		for _, k := range rules.Keys() {
			if !slices.Contains(k.Rules, rule) {
				foreign[k.Name] = schema{"type": "null"}
			}
		}
		needs := []schema{{}}
		for _, keys := range rules.Named(rule).Required {
			needs = append(needs, schema{"anyOf": requireEach(keys...)})
		}
		conditions = append(conditions, schema{
			"if":   schema{"required": []string{"rule"}, "properties": schema{"rule": enum(rule).schema()}},
			"then": schema{"properties": foreign, "anyOf": append(requireEach("template"), schema{"allOf": needs})},
		})
	}
	check := entrySchema(checkKeys())
	check["allOf"] = conditions
	return check
}

func sourcesSchema() schema {
	source := entrySchema(sourceKeys())
	source["required"] = []string{"url"}
	return mappingOf(schema{"anyOf": []schema{{"type": "string"}, source}})
}

func emailSchema() schema {
	email := entrySchema(emailKeys())
	email["required"] = keyNames(emailKeys())
	return email
}

func requireEach(names ...string) (each []schema) {
	for _, name := range names {
		each = append(each, schema{"required": []string{name}})
	}
	return each
}

func ref(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func mappingOf(value schema) schema { return schema{"type": "object", "additionalProperties": value} }

func oneOrMany(item schema) schema {
	return schema{"anyOf": []schema{{"type": "array", "items": item}, item}}
}

// anyCase returns a pattern for the words in any letter case. JSON Schema's patterns have no flag for that.
func anyCase(words ...string) string {
	eitherCase := func(letter string) string { return "[" + letter + strings.ToUpper(letter) + "]" }
	return regexp.MustCompile(`\pL`).ReplaceAllStringFunc(strings.Join(words, "|"), eitherCase)
}
