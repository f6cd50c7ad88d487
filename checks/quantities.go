package checks

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lazy"
)

const (
	numberPattern   = `^[+-]?(\d+(_\d+)*(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?$`
	durationPattern = `^(0|(\d+(\.\d+)? ?[smhdw] ?)+)$`
	maxDigits       = 18 // on either side of the point, so that a bound fits every engine's integers
	maxDuration     = 36_500 * 24 * time.Hour
)

var (
	numberSyntax   = lazy.Regexp(numberPattern)
	durationSyntax = lazy.Regexp(durationPattern)
)

func parseNumber(text string) (rules.Number, error) {
	if text == "" {
		return "", errEmpty
	}
	if len(text) > 100 || !numberSyntax().MatchString(text) {
		return "", errors.New("must be a number such as 1500, 1_500, 1.5e3 or -12.5, without a unit or commas")
	}
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(text, "_", ""))
	decimals, _ := value.FloatPrec()
	plain := value.FloatString(decimals)
	if whole, _, _ := strings.Cut(strings.TrimPrefix(plain, "-"), "."); len(whole) > maxDigits || decimals > maxDigits {
		return "", fmt.Errorf("has more than the limit of %d digits before or after the point", maxDigits)
	}
	return rules.Number(plain), nil
}

func number() form[rules.Number] {
	describe := func() schema { return schema{"type": []string{"number", "string"}, "pattern": numberPattern} }
	return scalar(describe, parseNumber).shownAs(func(n rules.Number) any { return json.Number(n) })
}

func wholeNumber(least, most int) form[int] {
	describe := func() schema {
		return schema{"type": []string{"integer", "string"}, "pattern": numberPattern, "minimum": least, "maximum": most}
	}
	return scalar(describe, func(text string) (int, error) {
		plain, _ := parseNumber(text)
		value, err := strconv.Atoi(string(plain))
		if err != nil || value < least || value > most {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return value, nil
	})
}

var durationUnits = map[byte]time.Duration{'w': 7 * 24 * time.Hour, 'd': 24 * time.Hour, 'h': time.Hour, 'm': time.Minute, 's': time.Second}

// ParseDuration reads a duration as a config spells it, such as 90s, 1.5h or 1d12h.
// Its error continues a sentence that starts with the name of the key or flag.
func ParseDuration(text string) (time.Duration, error) {
	if !durationSyntax().MatchString(text) {
		return 0, errors.New("must be a duration such as 90s, 15m, 3h, 2d, 1w or 1d12h")
	}
	var total float64
	for rest := strings.ReplaceAll(text, " ", ""); rest != "" && rest != "0"; {
		end := strings.IndexAny(rest, "smhdw")
		amount, _ := strconv.ParseFloat(rest[:end], 64)
		total, rest = total+amount*float64(durationUnits[rest[end]]), rest[end+1:]
	}
	if total > float64(maxDuration) {
		return 0, fmt.Errorf("is longer than the limit of %s", english.Duration(maxDuration))
	}
	return time.Duration(total).Round(time.Millisecond), nil
}

func duration(mayBeZero bool) form[time.Duration] {
	describe := func() schema {
		return schema{"anyOf": []schema{{"type": "string", "pattern": durationPattern}, {"const": 0}}}
	}
	return scalar(describe, func(text string) (time.Duration, error) {
		d, err := ParseDuration(text)
		if err == nil && d == 0 && !mayBeZero {
			err = errors.New("must be longer than 0s")
		}
		return d, err
	}).shownAs(func(d time.Duration) any { return english.Duration(d) })
}
