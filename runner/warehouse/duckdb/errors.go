//go:build cgo

package duckdb

import (
	"errors"
	"fmt"
	"os"
	"strings"

	embedded "github.com/duckdb/duckdb-go/v2"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lazy"
)

var (
	// advice is what DuckDB appends to a message: the statement, and options that rowcall's users cannot set.
	advice = lazy.Regexp(`(?s)\s*\n(LINE \d|Possible |Try |  file = ).*`)
	// aboutNoValue begins the kinds of message that are about a statement, a file or the host, and a hook's verdict.
	aboutNoValue = lazy.Regexp(`^(Binder|Catalog|Parser|IO|Out of Memory|Permission|Missing Extension|INTERRUPT) Error|` +
		`^Invalid Input Error: rowcall check `)
	// knownCauses are the parts of other messages that are known to quote no value.
	knownCauses = lazy.Regexp(`^(?:Conversion|Out of Range) Error|CSV Error on Line: \d+|(?:Malformed JSON )?in file "[^"\n]*"|duplicate key|` +
		`unterminated quote|Maximum line size of \d+ bytes exceeded|"maximum_object_size" of \d+ bytes exceeded|Overflow in \w+|` +
		`Invalid (?:unicode|string encoding)|No magic bytes found at end of file '[^'\n]*'|File '[^'\n]*' too small to be a Parquet file|` +
		`attached in read-only mode`)
)

// refusalOf words one of DuckDB's errors. What may quote a cell or a line becomes its private text.
func refusalOf(err error) error {
	if _, isEngines := errors.AsType[*embedded.Error](err); !isEngines {
		return err
	}
	message := strings.Join(strings.Fields(advice().ReplaceAllString(err.Error(), "")), " ")
	if aboutNoValue().MatchString(message) {
		return errors.New(message)
	}
	causes := append([]string{"DuckDB found a fault in the data"}, knownCauses().FindAllString(message, 3)...)
	return checks.WithPrivate(errors.New(strings.Join(causes, ": ")), fmt.Sprintf("DuckDB says: %.500s", message))
}

func explainAttach(file string, err error) error {
	if _, missing := os.Stat(file); file != "" && errors.Is(missing, os.ErrNotExist) {
		return fmt.Errorf("there is no database file %s", file)
	}
	if strings.Contains(err.Error(), "Could not set lock") {
		return fmt.Errorf("another program, such as dbt, has %s open for writing, and DuckDB lets no one read it meanwhile; "+
			"run rowcall once that program has finished", file)
	}
	return refusalOf(err)
}
