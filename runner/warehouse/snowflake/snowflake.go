// Package snowflake connects to Snowflake.
package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/lib/pq/pqerror"
	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/rowcall/rowcall/dialects/snowflake"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// Engine is Snowflake.
var Engine = &engine.Engine{
	Dialect:     snowflake.Dialect,
	Schemes:     []string{"snowflake"},
	Concurrency: 8,
	ListTables:  listTables,
	Address:     address,
	Refusal:     regexp.MustCompile(`\b(3901\d\d|390318|390422|003001)\b`),
	Open:        open,
	FromProfile: fromProfile,
}

func address(s *engine.Settings) (string, error) {
	parameters := s.URL.Query()
	return strings.ToLower(path.Join(s.URL.Host, parameters.Get("account"), s.URL.Path, parameters.Get("database"), parameters.Get("schema"))), nil
}

// quietDriver stops the driver from probing cloud metadata addresses, loading a native library and
// logging to standard error. The first two have no switch but the environment.
var quietDriver = sync.OnceValue(func() error {
	return errors.Join(
		os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"),
		os.Setenv("SF_DISABLE_MINICORE", "true"),
		gosnowflake.GetLogger().SetLogLevel("OFF"),
	)
})

type conn struct{ engine.Pool }

func open(s *engine.Settings) (engine.Conn, error) {
	if err := quietDriver(); err != nil {
		return nil, err
	}
	config, err := driverConfig(s)
	if err != nil {
		return nil, err
	}
	connector := gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, *config)
	return conn{engine.NewPool(connector, config.LoginTimeout, s)}, nil //nolint:staticcheck // deprecated, with no successor
}

func (c conn) Query(ctx context.Context, sql string) ([][]any, error) {
	return engine.Collect(ctx, c, sql)
}

func (c conn) Scan(ctx context.Context, sql string, take engine.Take) (engine.Cost, error) {
	return engine.Cost{}, refusalOf(c.Each(ctx, sql, take, nil))
}

// refusalOf returns any other error as it is.
func refusalOf(err error) error {
	refusal, ok := errors.AsType[*gosnowflake.SnowflakeError](err)
	if !ok {
		return err
	}
	// The 90000s tell of the session, and the 100000s of running on rows. The driver's own errors have no SQLSTATE.
	switch onRows, onSession := refusal.Number/100_000 == 1, refusal.Number/10_000 == 9; {
	case refusal.Number == 630: // the statement's time-out, or the queue's
		return engine.Mark(engine.ErrTimeout, err)
	case !onRows && (onSession || refusal.SQLState == "" || engine.IsAboutSession(refusal.SQLState)):
		return refusal
	}
	code := fmt.Sprintf("error %06d, SQLSTATE %s", refusal.Number, refusal.SQLState)
	return engine.Withheld(pqerror.Code(refusal.SQLState).Name(), code, refusal) // the standard names these states
}

func driverConfig(s *engine.Settings) (*gosnowflake.Config, error) {
	parameters := s.URL.Query()
	key, err := readKey(s, parameters.Get("privateKey"))
	if err != nil {
		return nil, err
	}
	parameters.Del("privateKey") // the driver panics on one that is not RSA
	if s.Token != "" {
		parameters.Set("token", s.Token)
	}
	// The driver's CleanupTimeout stays unset: it would abort a cancelled statement in the background, which a
	// process that exits never gets to. The Warehouse limits the wait instead.
	seconds := strconv.Itoa(int(math.Ceil(cmp.Or(s.ConnectTimeout, engine.CloudConnectTimeout).Seconds())))
	defaults := map[string]string{
		"loginTimeout":           seconds,
		"externalBrowserTimeout": seconds,
		"maxRetryCount":          "3",
		"application":            "rowcall",
		// Without these, every connection asks for the browser or the second factor again.
		"clientStoreTemporaryCredential": "true",
		"clientRequestMfaToken":          "true",
	}
	if key != nil {
		defaults["authenticator"] = "snowflake_jwt"
	} else if parameters.Has("token") {
		defaults["authenticator"] = "programmatic_access_token"
	}
	for name, value := range defaults {
		parameters.Set(name, cmp.Or(parameters.Get(name), value))
	}

	config, err := gosnowflake.ParseDSN(fmt.Sprintf("%s:%s@%s%s?%s", url.QueryEscape(s.URL.User.Username()), url.QueryEscape(s.Password),
		s.URL.Host, strings.TrimSuffix(s.URL.EscapedPath(), "/"), parameters.Encode()))
	if err != nil {
		return nil, err
	}
	if config.ConnectionDiagnosticsEnabled {
		return nil, errors.New("connectionDiagnosticsEnabled is refused: with it the driver ends the process with status 0, as if every check had passed")
	}
	config.PrivateKey = key
	config.Params = sessionParameters(s, config.Params)
	return config, nil
}

// sessionParameters adds rowcall's session parameters to those of the URL, of which only QUERY_TAG overrides them.
func sessionParameters(s *engine.Settings, given map[string]*string) map[string]*string {
	const longestTimeout = 7 * 24 * 60 * 60
	seconds := strconv.Itoa(min(int(math.Ceil(s.Timeout.Seconds())), longestTimeout))
	session := map[string]*string{"QUERY_TAG": &s.QueryTag}
	for name, value := range given {
		session[strings.ToUpper(name)] = value
	}
	for name, value := range map[string]string{
		"STATEMENT_TIMEOUT_IN_SECONDS":        seconds,
		"STATEMENT_QUEUED_TIMEOUT_IN_SECONDS": seconds,
		"ABORT_DETACHED_QUERY":                "true",
		"ROWS_PER_RESULTSET":                  "0", // any other value cuts results short in silence
		"DATE_INPUT_FORMAT":                   "AUTO",
		"TIMESTAMP_INPUT_FORMAT":              "AUTO",
		"CLIENT_TELEMETRY_ENABLED":            "false",
	} {
		session[name] = &value
	}
	return session
}
