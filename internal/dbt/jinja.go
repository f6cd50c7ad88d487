package dbt

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lazy"
)

// renderer evaluates the Jinja that settings are written in: env_var and var with defaults, literals, ~ and filters.
// Its errors continue a sentence that starts with the setting's name, and quote no value.
type renderer struct {
	env  checks.Env
	vars map[string]any
}

var errJinja = errors.New("has Jinja that rowcall cannot evaluate: it knows env_var, var, ~ and the filters " +
	"as_text, as_number, as_bool, as_native, int, string, trim, lower and upper")

var (
	openingTag = lazy.Regexp(`\s*\{\{-|\{[{%#]`)
	jinjaToken = lazy.Regexp(`^\s*(-\}\}\s*|\}\}|'[^'\\]*'|"[^"\\]*"|[\w.]+|\S)`)
)

func (r renderer) render(template string) (string, error) {
	var text strings.Builder
	for {
		tag := openingTag().FindStringIndex(template)
		if tag == nil {
			return text.String() + template, nil
		}
		if !strings.Contains(template[tag[0]:tag[1]], "{{") {
			return "", errJinja
		}
		e := &expression{renderer: r, rest: template[tag[1]:]}
		text.WriteString(template[:tag[0]] + e.joined())
		if !e.accept("}}") && !e.accept("-}}") {
			return "", errJinja
		}
		if e.err != nil {
			return "", e.err
		}
		template = e.rest
	}
}

// expression evaluates as it reads. Every value is text, since all end up in a URL.
type expression struct {
	renderer
	rest string
	err  error
}

func (e *expression) next() string {
	token := jinjaToken().FindString(e.rest)
	e.rest = e.rest[len(token):]
	return strings.TrimSpace(token)
}

func (e *expression) accept(token string) bool {
	before := e.rest
	if e.next() == token {
		return true
	}
	e.rest = before
	return false
}

func (e *expression) expect(token string) {
	if !e.accept(token) {
		e.err = errJinja
	}
}

func (e *expression) joined() string {
	value := e.filtered()
	for e.accept("~") {
		value += e.filtered()
	}
	return value
}

func (e *expression) filtered() string {
	value := e.term()
	for e.accept("|") {
		switch e.next() {
		case "as_text", "as_native", "string":
		case "as_number", "as_bool", "int", "trim":
			value = strings.TrimSpace(value)
		case "lower":
			value = strings.ToLower(value)
		case "upper":
			value = strings.ToUpper(value)
		default:
			e.err = errJinja
		}
	}
	return value
}

var jinjaConstant = lazy.Regexp(`(?i)^([\d.]+|true|false)$`)

func (e *expression) term() string {
	switch token := e.next(); {
	case token == "(":
		defer e.expect(")")
		return e.joined()
	case token == "env_var":
		return e.call("the environment variable", e.env)
	case token == "var":
		return e.call("dbt's variable", func(name string) (string, bool) {
			value, ok := e.vars[name]
			return fmt.Sprint(value), ok
		})
	case len(token) > 1 && strings.ContainsAny(token[:1], `'"`):
		return token[1 : len(token)-1]
	case jinjaConstant().MatchString(token):
		return token
	}
	e.err = errJinja
	return ""
}

// call reads the arguments of env_var or var: a name, and perhaps a default.
func (e *expression) call(noun string, lookUp checks.Env) string {
	e.expect("(")
	defer e.expect(")")
	name := e.joined()
	value, isSet := lookUp(name)
	if e.accept(",") {
		if e.accept("default") {
			e.expect("=")
		}
		if fallback := e.joined(); !isSet {
			return fallback
		}
	} else if !isSet && e.err == nil {
		e.err = fmt.Errorf("needs %s %s, which is not set", noun, name)
	}
	return value
}
