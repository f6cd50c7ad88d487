// Package clickhouse connects to ClickHouse, by its native protocol or over HTTP.
package clickhouse

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	_ "time/tzdata" // the driver loads the server's zone, which a bare image lacks

	"github.com/ClickHouse/ch-go/proto"
	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects/clickhouse"
	"github.com/rowcall/rowcall/internal/lazy"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// Engine is ClickHouse.
var Engine = &engine.Engine{
	Dialect:     clickhouse.Dialect,
	Schemes:     []string{"clickhouse", "clickhouses", "clickhouse+http", "clickhouse+https", "http", "https"},
	ListTables:  listTables,
	Identify:    "SELECT concat(toString(serverUUID()), currentDatabase()), 0, 0 WHERE notEmpty(serverUUID())",
	Address:     address,
	Refusal:     regexp.MustCompile(`(?i)\bcode:? (19[2-5]|497|516)\b|HTTP 40[13]\b`),
	Open:        open,
	FromProfile: fromProfile,
}

func address(s *engine.Settings) (string, error) {
	options, err := ch.ParseDSN(dsn(*s.URL))
	if err != nil {
		return "", err
	}
	return strings.ToLower(strings.Join(options.Addr, ",")) + "/" + cmp.Or(options.Auth.Database, "default"), nil
}

type conn struct {
	engine.Pool
	source   *engine.Settings
	overHTTP bool

	mutex   sync.Mutex
	session ch.Settings // sent with every statement; nil until the user's own have been read
}

func open(s *engine.Settings) (engine.Conn, error) {
	options, err := ch.ParseDSN(dsn(*s.URL))
	if err != nil {
		return nil, err
	}
	options.Auth.Password = cmp.Or(s.Password, options.Auth.Password)
	connectTimeout := cmp.Or(options.DialTimeout, s.ConnectTimeout, engine.CloudConnectTimeout)
	options.DialTimeout = min(connectTimeout, s.Timeout) // the native handshake heeds no context
	options.ReadTimeout = s.Timeout + engine.CancelGrace
	options.ClientInfo = options.ClientInfo.Append(ch.ClientInfo{Comment: []string{"rowcall"}})
	c := &conn{source: s, overHTTP: options.Protocol == ch.HTTP}
	maps.Copy(options.Settings, wholeResults)
	if c.overHTTP {
		options.Settings["wait_end_of_query"] = 1 // so that an error comes as a status, not amid rows
		options.TransportFunc = func(t *http.Transport) (http.RoundTripper, error) { return summaryReader{t}, nil }
	}
	c.Pool = engine.NewPool(ch.Connector(options), connectTimeout, s)
	return c, nil
}

// dsn spells a URL as the driver wants it: with its own schemes, a port, and secure=true for TLS.
func dsn(u url.URL) string {
	parameters := u.Query()
	secure, _ := strconv.ParseBool(cmp.Or(parameters.Get("secure"), strconv.FormatBool(parameters.Has("secure"))))
	if secure = secure || strings.HasSuffix(u.Scheme, "s"); secure {
		parameters.Set("secure", "true")
	}
	var port string
	switch overHTTP := strings.Contains(u.Scheme, "http"); {
	case overHTTP && secure:
		u.Scheme, port = "https", "8443"
	case overHTTP:
		u.Scheme, port = "http", "8123"
	case secure:
		u.Scheme, port = "clickhouse", "9440"
	default:
		u.Scheme, port = "clickhouse", "9000"
	}
	if u.Port() == "" && u.Host != "" {
		u.Host = net.JoinHostPort(u.Hostname(), port)
	}
	u.RawQuery = parameters.Encode()
	return u.String()
}

func (c *conn) Query(ctx context.Context, sql string) ([][]any, error) {
	return engine.Collect(ctx, c, sql)
}

func (c *conn) Scan(ctx context.Context, sql string, take engine.Take) (engine.Cost, error) {
	session, err := c.sessionSettings(ctx)
	if err != nil {
		return engine.Cost{}, err
	}
	return c.send(ctx, sql, session, take)
}

func (c *conn) send(ctx context.Context, sql string, session ch.Settings, take engine.Take) (engine.Cost, error) {
	id, read := "rowcall-"+rand.Text(), &progress{}
	err := c.Each(ch.Context(read.watch(engine.WithoutDeadline(ctx)), ch.WithSettings(session), ch.WithQueryID(id)), sql, take, nil)
	if err != nil && c.overHTTP && (ctx.Err() != nil || errors.Is(err, engine.ErrUnreachable)) && !errors.Is(err, engine.ErrConnect) {
		c.kill(id)
	}
	return read.cost(), refusalOf(err)
}

var errForbidden = errors.New("the user may not do that")

// kill stops a statement. Over HTTP, hanging up does so only under a setting that not every user may send.
func (c *conn) kill(id string) {
	ctx, cancel := context.WithTimeout(context.Background(), engine.CancelGrace)
	defer cancel()
	_, _ = c.Pool.Query(engine.WithoutDeadline(ctx), "KILL QUERY WHERE query_id = '"+id+"' ASYNC") // the server's time-out remains
}

var quotesNoValue = lazy.Regexp(`^(UNKNOWN_(TABLE|DATABASE|IDENTIFIER|FUNCTION|SETTING)|SYNTAX_ERROR|NO_COMMON_TYPE|` +
	`ILLEGAL_(FINAL|TYPE_OF_ARGUMENT)|ACCESS_DENIED|AUTHENTICATION_FAILED|` +
	`(QUOTA|MEMORY_LIMIT|SET_SIZE_LIMIT)_EXCEEDED|TOO_MANY_(ROWS|BYTES|ROWS_OR_BYTES|SIMULTANEOUS_QUERIES)|` +
	`QUERY_WAS_CANCELLED|INDEX_NOT_USED|ALL_CONNECTION_TRIES_FAILED|ALL_REPLICAS_ARE_STALE|REPLICA_IS_NOT_IN_QUORUM)$`)

// refusalOf returns any other error as it is.
func refusalOf(err error) error {
	refusal, ok := errors.AsType[*ch.Exception](err)
	if !ok {
		if answer, ok := errors.AsType[*ch.HTTPError](err); ok { // whose text is the whole response
			return engine.Withheld("", fmt.Sprint("HTTP ", answer.StatusCode), err)
		}
		return err
	}
	kind, code := proto.Error(refusal.Code), fmt.Sprint("code ", refusal.Code)
	full := fmt.Errorf("%s (%s)", strings.TrimSpace(refusal.Message), code)
	switch {
	case kind == proto.ErrTimeoutExceeded || kind == proto.ErrTooSlow:
		return engine.Mark(engine.ErrTimeout, full)
	case kind == proto.ErrReadonly || kind == proto.ErrSettingConstraintViolation:
		return engine.Mark(errForbidden, full)
	case quotesNoValue().MatchString(kind.String()):
		return full
	case !kind.IsAError():
		return engine.Withheld("", code, full)
	}
	return engine.Withheld(kind.String(), code, full)
}

func fromProfile(p *engine.Profile) checks.Source {
	address := url.URL{
		Scheme: "clickhouse+http", Host: cmp.Or(p.Text("host"), "localhost"),
		User: url.UserPassword(cmp.Or(p.Text("user"), "default"), p.Text("password")),
	}
	port, driver := p.Text("port"), p.Text("driver")
	if port != "" {
		address.Host = net.JoinHostPort(address.Host, port)
	}
	if driver == "native" || driver == "" && (port == "9000" || port == "9440") {
		address.Scheme = "clickhouse"
	}
	parameters := map[string]string{"connect_timeout": p.Text("connect_timeout")}
	if isTrue(p, "secure", false) {
		if address.Scheme += "s"; !isTrue(p, "verify", true) {
			parameters["skip_verify"] = "true"
		}
	}
	if p.Text("client_cert") != "" {
		p.Fail("rowcall cannot sign in to ClickHouse with client_cert")
	}
	return engine.SourceAt(address, parameters)
}

func isTrue(p *engine.Profile, key string, ifAbsent bool) bool {
	switch strings.ToLower(p.Text(key)) {
	case "":
		return ifAbsent
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	}
	p.Fail(key + " must be true or false")
	return ifAbsent
}
