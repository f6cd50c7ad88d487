package checks

import (
	"fmt"

	"github.com/rowcall/rowcall/internal/yamltext"
)

// Origin remembers where an entry and its keys stand in a file. The zero value stands nowhere.
type Origin struct {
	File string

	document *yamltext.Document // nil for an entry that was given as data
	table    string             // names such an entry, since it has no line
	isOwn    bool               // rowcall made the entry itself
	at       yamltext.Position
	places   []place
	template *Origin
}

// place is where a key and its value stand.
type place struct {
	key, value     string
	keyAt, valueAt yamltext.Position
	null           bool // the key is there only to undo a template's
	guessed        bool // the key is misspelled
}

// find returns the place of key, and the origin that holds it: this one or its template's.
func (o *Origin) find(key string) (*Origin, *place) {
	for ; o != nil; o = o.template {
		for i := range o.places {
			if o.places[i].key == key {
				return o, &o.places[i]
			}
		}
	}
	return nil, nil
}

// IsData reports whether the entry was given as data, as from a dbt project's meta, and so stands in no config file.
func (o Origin) IsData() bool { return o.table != "" && !o.isOwn }

// Has reports whether the entry, or its template, gives key a value.
func (o Origin) Has(key string) bool {
	_, p := o.find(key)
	return p != nil && !p.null
}

// Inherits reports whether the entry's template gives key a value.
func (o Origin) Inherits(key string) bool { return o.template != nil && o.template.Has(key) }

// Text returns the entry's whole file as it was read, secrets included.
func (o Origin) Text() string {
	if o.document == nil {
		return ""
	}
	return o.document.Text
}

// Diagnose places a message at the value of key, or at the entry itself if it has no such key.
func (o Origin) Diagnose(key, message string) Diagnostic {
	if holder, p := o.find(key); p != nil {
		return holder.diagnoseAt(p.valueAt, message)
	}
	return o.diagnoseAt(o.at, message)
}

// DiagnoseWithin places a message at a rune offset within the text that is the value of key.
func (o Origin) DiagnoseWithin(key string, offset int, message string) Diagnostic {
	holder, p := o.find(key)
	if p == nil || holder.document == nil {
		return o.Diagnose(key, message)
	}
	text := holder.document
	return holder.diagnoseAt(text.Position(text.Within(text.Offset(p.valueAt), p.value, offset)), message)
}

// remark places a message at a key that the entry has. It has no excerpt, which takes a pass over the file.
func (o Origin) remark(key, message string) Diagnostic {
	holder, p := o.find(key)
	if holder.document == nil {
		return o.Diagnose(key, message)
	}
	return Diagnostic{File: holder.File, Line: p.keyAt.Line, Column: p.keyAt.Column, Message: message}
}

func (o Origin) diagnoseAt(at yamltext.Position, message string) Diagnostic {
	d := Diagnostic{File: o.File, Message: message}
	switch {
	case o.table != "":
		d.Message = fmt.Sprintf("table %q: %s", o.table, message)
	case o.document != nil && at.Line > 0:
		d.Line, d.Column = at.Line, max(at.Column, 1)
		d.Excerpt, d.caret = o.document.Excerpt(at)
	}
	return d
}

// where names the entry's file and line, for a message about another entry.
func (o Origin) where() string {
	if o.document == nil {
		return yamltext.Printable(o.File)
	}
	return fmt.Sprintf("%s:%d", yamltext.Printable(o.File), o.at.Line)
}
