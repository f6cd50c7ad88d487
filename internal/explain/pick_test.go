package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
)

func TestSuitable(t *testing.T) {
	column := func(name string, kind d.Type, values int64) compiler.Spread {
		return compiler.Spread{Key: compiler.Key{Column: d.Column{Name: name, Type: kind}}, Rows: 10_000, Filled: 10_000, Values: values, Longest: 8}
	}
	long, addresses := column("reason", d.String, 9), column("reply_to", d.String, 9)
	long.Longest, addresses.WithAt = 200, 10_000
	columns := []compiler.Spread{
		column("is_test", d.Bool, 2), column("priority", d.Integer, 5), column("eventName", d.String, 30), column("USER_COUNTRY", d.String, 12),
		long, addresses, column("tenant", d.String, 1), column("sku", d.String, 4000), column("weight", d.Integer, 200), column("ratio", d.Float, 3),
	}
	for _, name := range []string{"customer_id", "orderID", "First Name", "surname", "email_1", "ship_address", "postcode", "created_by", "notes", "load_date"} {
		columns = append(columns, column(name, d.String, 12))
	}
	var names []string
	for _, c := range Suitable(columns) {
		names = append(names, c.Name)
	}
	assert.Equal(t, []string{"USER_COUNTRY", "eventName", "is_test", "priority"}, names)
}
