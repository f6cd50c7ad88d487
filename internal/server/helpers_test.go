package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

var now = time.Date(2026, 3, 31, 6, 0, 0, 0, time.UTC)

const shopConfig = `# Kept by the data team.
sources:
  shop: duckdb:shop.duckdb
  ledger: duckdb:ledger.duckdb
templates:
  daily: {rule: time_distribution_size, field: created_at, interval: daily}
tables:
  orders:
    source: shop
    checks:
      - id: per-day
        template: daily
        min: 5 # agreed with sales
        max: 15
        lookback: 30
        filter: channel == "web"
        tags: [sales]
      - {id: idea, rule: weekday_median, field: created_at, status: draft}
  salaries:
    source: ledger
    checks:
      - {id: salaries-many, rule: volumetric, comparison: absolute_value, min: 100, tags: [payroll]}
`

// fixture is a server on a shop that had 10 orders on each day of March, but 2 on the 10th and 20 on the 20th.
type fixture struct {
	testing.TB
	*Server
	url, dir string
	clock    *atomic.Pointer[time.Time]
}

func newFixture(t testing.TB) *fixture {
	dir := t.TempDir()
	testenv.Exec(t, "duckdb:"+filepath.Join(dir, "shop.duckdb"), `CREATE TABLE orders AS
		SELECT make_timestamp(2026, 3, day, 12, 0, 0) AS created_at, 'web' AS channel FROM range(1, 31) days (day), range(20) orders (n)
		WHERE n < CASE day WHEN 10 THEN 2 WHEN 20 THEN 20 ELSE 10 END`)
	testenv.Exec(t, "duckdb:"+filepath.Join(dir, "ledger.duckdb"), "CREATE TABLE salaries AS FROM range(3)")
	require.NoError(t, os.WriteFile(filepath.Join(dir, checks.FileName), []byte(shopConfig), 0o644))
	return serve(t, dir)
}

func serve(t testing.TB, dir string) *fixture {
	config, err := checks.Load(dir)
	require.NoError(t, err)
	history, err := store.Open(t.Context(), cmp.Or(string(config.Store), filepath.Join(dir, "history.db")))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, history.Close()) })
	log := slog.New(slog.DiscardHandler)
	noEnv := func(string) (string, bool) { return "", false }
	clock := &atomic.Pointer[time.Time]{}
	clock.Store(&now)
	s := New(live.Follow(&runner.Runner{Config: config, Env: noEnv, Store: history}, log), history, func() time.Time { return *clock.Load() }, log)
	listening := httptest.NewServer(s.handler(t.Context()))
	t.Cleanup(listening.Close)
	return &fixture{t, s, listening.URL, dir, clock}
}

// at sets the server's clock.
func (f *fixture) at(t time.Time) { f.clock.Store(&t) }

// report returns what rowcall report would write.
func (f *fixture) report(options pages.ReportOptions) answer {
	report, err := pages.Report(f.Context(), f.config.Current(f.Context()).Runner, f.now(), options)
	require.NoError(f, err)
	var text strings.Builder
	require.NoError(f, report.Write(&text))
	return answer{Text: text.String()}
}

func (f *fixture) file() string {
	text, err := os.ReadFile(filepath.Join(f.dir, checks.FileName))
	require.NoError(f, err)
	return string(text)
}

func (f *fixture) write(text string) {
	require.NoError(f, os.WriteFile(filepath.Join(f.dir, checks.FileName), []byte(text), 0o644))
}

// client makes requests with some headers, and holds each exchange with the API against its OpenAPI file.
type client struct {
	*fixture
	header http.Header
}

func (f *fixture) as(role store.Role, sources ...string) client {
	_, secret, err := f.store.CreateToken(f.Context(), testenv.Name(), role, sources, now)
	require.NoError(f, err)
	return client{f, http.Header{"Authorization": {"Bearer " + secret}}}
}

func (f *fixture) stranger() client { return client{f, http.Header{}} }

// having returns a client whose requests depend on the version that an answer had.
func (c client) having(seen answer) client {
	require.NotEmpty(c, seen.Header.Get("ETag"))
	c.header = c.header.Clone()
	c.header.Set("If-Match", seen.Header.Get("ETag"))
	return c
}

type answer struct {
	Status int
	Header http.Header
	Text   string
	JSON   map[string]any
}

// pluck returns one key of each item of a list.
func (a answer) pluck(key string) (values []any) {
	for _, item := range a.JSON["items"].([]any) {
		values = append(values, item.(map[string]any)[key])
	}
	return values
}

// want makes a request, such as "GET /api/tables", and requires a status.
func (c client) want(status int, line string, body ...string) answer {
	c.Helper()
	got := c.do(line, body...)
	require.Equal(c, status, got.Status, "%s: %.500s", line, got.Text)
	return got
}

func (c client) do(line string, body ...string) answer {
	c.Helper()
	method, path, _ := strings.Cut(line, " ")
	newRequest := func() *http.Request {
		r, err := http.NewRequestWithContext(c.Context(), method, c.url+path, strings.NewReader(strings.Join(body, "")))
		require.NoError(c, err)
		if r.Header = c.header.Clone(); r.Header.Get("Content-Type") == "" {
			r.Header.Set("Content-Type", "application/json")
		}
		return r
	}
	response, err := http.DefaultTransport.RoundTrip(newRequest())
	require.NoError(c, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(c, err)
	got := answer{Status: response.StatusCode, Header: response.Header, Text: string(text)}
	_ = json.Unmarshal(text, &got.JSON)
	if _, isBenchmark := c.TB.(*testing.B); !isBenchmark {
		c.conforms(newRequest(), got)
	}
	return got
}

var contract = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	document, err := openapi3.NewLoader().LoadFromData(openAPI)
	if err != nil {
		panic(err)
	}
	router, err := legacy.NewRouter(document) // also validates the document
	if err != nil {
		panic(err)
	}
	return document, router
})

func (c client) conforms(r *http.Request, got answer) {
	c.Helper()
	_, router := contract()
	route, parameters, err := router.FindRoute(r)
	if err != nil {
		return
	}
	input := &openapi3filter.RequestValidationInput{
		Request: r, PathParams: parameters, Route: route,
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
	}
	if r.ContentLength == 0 {
		input.Options.ExcludeRequestBody = true
	}
	if got.Status < 300 {
		require.NoError(c, openapi3filter.ValidateRequest(c.Context(), input))
		require.NotNil(c, route.Operation.Responses.Status(got.Status), "%s answers %d", route.Path, got.Status)
	}
	require.NoError(c, openapi3filter.ValidateResponse(c.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: got.Status, Header: got.Header, Body: io.NopCloser(bytes.NewReader([]byte(got.Text))),
	}))
}

// measure stores a count of a table for each of so many days before today.
func (f *fixture) measure(table string, days int) {
	for ago := days; ago > 0; ago-- {
		at := now.AddDate(0, 0, -ago)
		require.NoError(f, f.store.Record(f.Context(), &store.Batch{Now: at, At: at, Origin: store.Sweep, Counts: []checks.Count{{
			Series: checks.Series{Relation: fmt.Sprint("shop:shop.main.", table)}, Table: table, Whole: true, At: at, Rows: int64(300 - 10*ago),
		}}}))
	}
}
