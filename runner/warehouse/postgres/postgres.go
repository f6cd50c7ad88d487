// Package postgres connects to PostgreSQL.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lib/pq"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects/postgres"
	"github.com/rowcall/rowcall/internal/pgconfig"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// Engine is Postgres.
var Engine = &engine.Engine{
	Dialect:     postgres.Dialect,
	Schemes:     []string{"postgres", "postgresql"},
	ListTables:  listTables,
	Identify:    identify,
	Address:     address,
	Refusal:     regexp.MustCompile(`\b(28000|28P01|42501)\)`),
	Open:        open,
	FromProfile: fromProfile,
}

const identify = `SELECT concat_ws('/', system_identifier, current_database(), current_setting('search_path')),
(extract(epoch FROM pg_postmaster_start_time()) * 1e6)::bigint, (extract(epoch FROM now()) * 1e6)::bigint FROM pg_control_system()`

var searchPath = regexp.MustCompile(`search[_-]path=(\S+)`)

// address ends in the search path, if the URL sets one.
func address(s *engine.Settings) (string, error) {
	config, err := pgconfig.Read(*s.URL)
	name := fmt.Sprintf("%s:%d/%s", strings.ToLower(config.Host), config.Port, cmp.Or(config.Database, config.User))
	if found := searchPath.FindStringSubmatch(config.Options + " search_path=" + config.Runtime["search_path"]); found != nil {
		name += "/" + found[1]
	}
	return name, err
}

// watchClient makes the server stop a statement whose client has gone.
const watchClient = "client_connection_check_interval"

type conn struct {
	engine.Pool
	prelude   string
	unwatched atomic.Bool // the server refuses watchClient, as on Windows
}

func open(s *engine.Settings) (engine.Conn, error) {
	config, err := pgconfig.Read(*s.URL)
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(s.Password, config.Password)
	s.Secrets = append(s.Secrets, config.Password) // it may come from PGPASSWORD
	config.ApplicationName = cmp.Or(config.ApplicationName, s.QueryTag)
	connectTimeout := cmp.Or(s.ConnectTimeout, config.ConnectTimeout, 20*time.Second)
	config.ConnectTimeout = min(connectTimeout, s.Timeout) // the handshake heeds no context
	for _, file := range []*string{&config.SSLCert, &config.SSLKey, &config.SSLRootCert} {
		if !config.SSLInline && *file != "system" {
			*file = s.Path(*file)
		}
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, err
	}
	// Statements that are sent together are one transaction. So this takes one round trip, and sets nothing
	// that outlives it on a connection that PgBouncer lends to others. Compiling a scan costs more than it saves.
	prelude := fmt.Sprintf("SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = %d; SET LOCAL jit = off;",
		min(s.Timeout.Milliseconds()+1, math.MaxInt32))
	return &conn{Pool: engine.NewPool(connector, connectTimeout, s), prelude: prelude}, nil
}

func (c *conn) Query(ctx context.Context, sql string) ([][]any, error) {
	return engine.Collect(ctx, c, sql)
}

var plannedRows = regexp.MustCompile(`\.\.[\d.]+ rows=(\d+) width=`)

func (c *conn) Estimate(ctx context.Context, sql string) (int64, error) {
	plan, err := c.Query(ctx, "EXPLAIN "+sql)
	if found := plannedRows.FindStringSubmatch(fmt.Sprint(plan)); found != nil {
		return strconv.ParseInt(found[1], 10, 64)
	}
	return 0, err
}

func (c *conn) Scan(ctx context.Context, sql string, take engine.Take) (none engine.Cost, err error) {
	prelude, watched := c.prelude, !c.unwatched.Load()
	if watched {
		prelude = "SET LOCAL " + watchClient + " = 1000; " + prelude
	}
	err = c.Each(ctx, prelude+"\n"+sql, take, nil)
	refusal, ok := errors.AsType[*pq.Error](err)
	switch {
	case !ok:
		return none, err
	case watched && strings.Contains(refusal.Message, watchClient):
		if err := c.checkVersion(ctx); err != nil {
			return none, err
		}
		c.unwatched.Store(true)
		return c.Scan(ctx, sql, take)
	}
	code := "SQLSTATE " + string(refusal.Code)
	full := fmt.Errorf("%s (%s)", refusal.Message, code)
	if engine.IsAboutSession(string(refusal.Code)) {
		return none, full
	}
	return none, engine.Withheld(refusal.Code.Name(), code, full)
}

// checkVersion need only follow a refusal of watchClient, which came with Postgres 14.
func (c *conn) checkVersion(ctx context.Context) error {
	older, err := c.Pool.Query(ctx, "SELECT current_setting('server_version') WHERE current_setting('server_version_num')::int < 140000")
	if len(older) > 0 {
		return engine.ConnectFailed(fmt.Errorf("the server runs Postgres %s, and rowcall needs 14 or later", older[0][0]))
	}
	return err
}

func fromProfile(p *engine.Profile) checks.Source {
	host, port := p.Required("host"), cmp.Or(p.Text("port"), "5432")
	address := url.URL{
		Scheme: "postgres", Host: net.JoinHostPort(host, port), Path: "/" + p.Required("dbname", "database"),
		User: url.UserPassword(p.Required("user"), p.Text("password", "pass")),
	}
	parameters := map[string]string{
		"role": p.Text("role"), "connect_timeout": p.Text("connect_timeout"), "sslmode": p.Text("sslmode"),
		"sslcert": p.File(p.Text("sslcert")), "sslkey": p.File(p.Text("sslkey")), "sslrootcert": p.Text("sslrootcert"),
	}
	if roots := parameters["sslrootcert"]; roots != "system" {
		parameters["sslrootcert"] = p.File(roots)
	}
	if strings.HasPrefix(host, "/") { // a socket's folder
		address.Host, parameters["host"], parameters["port"] = "", host, port
	}
	return engine.SourceAt(address, parameters)
}
