package dialects

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks"
)

func TestGuessTimeFormat(t *testing.T) {
	for values, want := range map[string]string{
		"1774828800|1774828800.5": "unix", "1774828800000": "unix_ms", "1774828800000000": "unix_us", "1774828800000000000": "unix_ns",
		"20260330|20240229": "%Y%m%d", "2026-03-30": "%Y-%m-%d", "2026-03-30|2026-03-30 12:00+01": "iso",
		"1|2|3": "", "20260231": "", "4915112345678": "", "30.03.2026": "", "": "", "1774828800|x": "",
	} {
		format, misfits := GuessTimeFormat(strings.Split(values, "|"))
		assert.Equal(t, want, format, values)
		assert.Empty(t, misfits, values)
	}
	format, misfits := GuessTimeFormat([]string{"20260330", "0", "20260331", "0", "20260401"})
	assert.Equal(t, "%Y%m%d", format)
	assert.Equal(t, []string{"0"}, misfits)
}

func TestLateDaysAreThoseOfTheCalendar(t *testing.T) {
	late := regexp.MustCompile(whole(timeFormats[checks.ISO].lateDays()))
	for month := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC); month.Year() < 2200; month = month.AddDate(0, 1, 0) {
		for _, day := range []string{"29", "30", "31"} {
			text := month.Format("2006-01-") + day
			_, err := time.Parse(time.DateOnly, text)
			assert.Equal(t, err == nil, late.MatchString(text), text)
		}
	}
}

func TestAMarkOfZerosLeavesAmountsAlone(t *testing.T) {
	relation := &Relation{Dialect: &Dialect{Fold: strings.Clone}, Columns: []Column{{Name: "day", Type: Integer}, {Name: "amount", Type: Integer}}}
	columns := relation.Configured(&checks.Table{
		ColumnFormats: []checks.ColumnFormat{{Column: "day", Format: checks.DateDigits}}, NullValues: []string{"00000000", "NA"},
	}).Columns
	assert.Equal(t, Date, columns[0].Type)
	assert.Equal(t, []Expr{Int(0)}, columns[0].marks())
	assert.Empty(t, columns[1].Conversion())
}
