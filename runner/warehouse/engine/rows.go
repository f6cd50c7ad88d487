package engine

import (
	"context"
	"database/sql"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// Take is handed a row, whose values are nil, a string or a time.Time. The slice is used again for the next.
type Take func(row []any)

// Into returns a Take that keeps the rows.
func Into(rows *[][]any) Take {
	return func(row []any) { *rows = append(*rows, slices.Clone(row)) }
}

// Collect is a Conn's Query, given its Scan.
func Collect(ctx context.Context, c Conn, statement string) ([][]any, error) {
	var rows [][]any
	if _, err := c.Scan(ctx, statement, Into(&rows)); err != nil {
		return nil, err
	}
	return rows, nil
}

// scanRows reads and closes a result set.
func scanRows(rows *sql.Rows, take Take) error {
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	row, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range row {
		targets[i] = &row[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, value := range row {
			row[i] = plain(value)
		}
		take(row)
	}
	return rows.Err()
}

// plain turns a driver's value into nil, a string or a time.Time.
func plain(value any) any {
	if pointer := reflect.ValueOf(value); pointer.Kind() == reflect.Pointer {
		if pointer.IsNil() {
			return nil
		}
		// Some values, such as big numbers, print only through their pointers.
		target := pointer.Elem().Interface()
		_, pointerPrints := value.(fmt.Stringer)
		if _, targetPrints := target.(fmt.Stringer); targetPrints || !pointerPrints {
			return plain(target)
		}
	}
	switch v := value.(type) {
	case nil, string, time.Time:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case []byte:
		return string(v)
	case big.Int:
		return v.String()
	case float32:
		return strconv.FormatFloat(float64(v), 'f', -1, 32)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// Texts returns the rows of a catalog, in which NULL is as good as empty.
func Texts(rows [][]any) [][]string {
	all := make([][]string, len(rows))
	for i, row := range rows {
		all[i] = make([]string, len(row))
		for j, value := range row {
			all[i][j], _ = value.(string)
		}
	}
	return all
}
