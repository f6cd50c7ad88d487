package server

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/store"
)

// browser is a tab of a headless Chromium that can reach nothing but loopback.
type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Chromium(t)), chromedp.WindowSize(1280, 2000), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx))
	return browser{t, ctx}
}

const patience = 2 * time.Minute

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	require.NoError(b, chromedp.Do(ctx, steps...))
}

// until waits, through any navigation, for a loaded page on which an expression is true.
func (b browser) until(expression string) {
	b.Helper()
	require.Eventually(b, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && Boolean(`+expression+`)`))
		return holds
	}, patience, 50*time.Millisecond, expression)
}

func (b browser) sees(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))`, selector, text))
}

func (b browser) counts(selector string, n int) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelectorAll(%q).length == %d`, selector, n))
}

// middle returns where an element is, once it has been scrolled into view.
func (b browser) middle(selector string) (x, y float64) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelector(%q)?.checkVisibility() && !document.querySelector("[aria-busy], .changing")`, selector))
	point, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](fmt.Sprintf(`{
		const e = document.querySelector(%q); e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }`, selector)))
	require.NoError(b, err)
	return point[0], point[1]
}

func (b browser) hover(selector string) {
	b.Helper()
	x, y := b.middle(selector)
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
}

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.middle(selector)))
}

// doubleClick makes its second click only once the first has changed the page.
func (b browser) doubleClick(selector, confirmation string) {
	b.Helper()
	x, y := b.middle(selector)
	b.do(chromedp.MouseClickXY(x, y))
	b.sees("#toast", confirmation)
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.counts(".changing", 0)
}

func (b browser) holds(selector, value string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelector(%q).value == %q`, selector, value))
}

func (b browser) undo() {
	b.Helper()
	b.click("[data-undo]")
	b.sees("#toast", "Undone")
}

func (b browser) retype(selector, text string) {
	b.Helper()
	b.click(selector)
	b.until(`document.activeElement.select() ?? true`)
	b.do(chromedp.KeyEvent(text))
}

func TestTheFormCreatesACheckOfEachRule(t *testing.T) {
	b, f := newBrowser(t), newLedger(t)
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), `ALTER TABLE orders ADD "net, in cents" INT`, "ALTER TABLE orders ADD amount INT")
	link, err := f.SignInPath(t.Context())
	require.NoError(t, err)
	b.do(chromedp.Navigate(f.url+link), chromedp.Navigate(f.url+"/tables/orders"))
	reader := f.as(store.Reporter)
	forms := map[string]struct{ typed, saved string }{
		"time_distribution_size": {`{min: 1, group_by: "channel, amount"}`, `{"interval": "daily", "min": 1, "group_by": ["channel", "amount"]}`},
		"volumetric":             {`{bounds: "inferred"}`, `{"bounds": "inferred", "window": 1}`},
		"weekday_median":         {`{limit: 30}`, `{"limit": 30, "weeks": 4}`},
		"freshness":              {`{max_age: "6h"}`, `{"max_age": "6h"}`},
		"reconcile": {
			`{"against.table": "copy", "against.filter": "amount > 0", "against.sum": "amount", sum: "amount", max_difference: 0.5}`,
			`{"against": {"table": "copy", "filter": "amount > 0", "sum": "amount"}, "sum": "amount", "max_difference": 0.5, "interval": "daily", "lookback": 7}`,
		},
		"nulls":      {`{columns: 'channel, "net, in cents"', max: 2}`, `{"columns": ["channel", "\"net, in cents\""], "max": 2, "window": 1}`},
		"share":      {`{condition: "amount > 0", min: 99.5}`, `{"condition": "amount > 0", "min": 99.5, "window": 1}`},
		"duplicates": {`{key: "created_at, channel"}`, `{"key": ["created_at", "channel"], "max": 0, "window": 1}`},
		"schema":     {`{}`, `{}`},
	}
	saved := func(id string) string {
		text, _ := json.Marshal(reader.want(200, "GET /api/quality-checks/"+id).JSON["properties"])
		return string(text)
	}
	for _, rule := range rules.Names() {
		b.click("[data-opens]")
		b.until(fmt.Sprintf(`Object.entries({field: "created_at", id: %q, rule: %[1]q, ...%s}).every(([name, value]) => {
			const input = Object.assign(document.querySelector("dialog form").elements[name], {value});
			return input.checkVisibility() && input.dispatchEvent(new Event("input", {bubbles: true})) })`, rule, forms[rule].typed))
		b.click("dialog .primary")
		b.sees("#toast", "Created "+rule)
		assert.JSONEq(t, forms[rule].saved, saved(rule))
	}

	b.do(chromedp.Navigate(f.url + "/tables/orders?check=reconcile"))
	b.retype(`.columns [name="against.field"]`, "created_at"+kb.Enter)
	b.sees("#toast", "Saved reconcile")
	assert.Contains(t, saved("reconcile"), `{"field":"created_at","filter":"amount \u003e 0","sum":"amount","table":"copy"}`)
	b.undo()
	assert.JSONEq(t, forms["reconcile"].saved, saved("reconcile"))
}

func TestAnIncidentExplainsOnRequest(t *testing.T) {
	b, f := newBrowser(t), newShops(t, "files", "")
	link, err := f.SignInPath(t.Context())
	require.NoError(t, err)
	f.as(store.Author).want(200, "POST /api/runs", `{"checks": ["shops"]}`)
	b.do(chromedp.Navigate(f.url+link), chromedp.Navigate(f.url+"/anomalies/1"))
	b.sees(".failing", `shop = "`+markup+`": 0 rows`)
	b.sees(".parts h3", markup)
	b.click(".explain button")
	b.sees(".explain", "120 rows, against 140 expected")
	b.sees(".explain p", `shop = "`+markup+`": nothing, against 20 expected`)
	b.retype(".explain input", "shops"+kb.Enter)
	b.sees(".explain [data-state=refused]", `"shops"`)
	assert.Contains(t, f.as(store.Reporter).want(200, "GET /anomalies/1/explanation?by=email").Text, "needs the role author")
}

func TestInABrowser(t *testing.T) {
	b, f := newBrowser(t), newFixture(t)
	f.measure("orders", 3)
	link, err := f.SignInPath(t.Context())
	require.NoError(t, err)
	b.do(chromedp.Navigate(f.url + link))
	colleague := f.as(store.Author)
	step := func(name, path string, test func(*testing.T, browser)) {
		t.Run(name, func(t *testing.T) {
			b := browser{t, b.ctx}
			b.do(chromedp.Navigate(f.url + path))
			test(t, b)
		})
	}

	step("hover and focus", "/", func(_ *testing.T, b browser) {
		b.hover(".square:nth-last-child(2)")
		b.sees("#tip", "Mon 30 Mar 2026Anomalies0Total rows290  ▲ 3.6%")
		b.do(chromedp.MouseClickXY(1, 1), chromedp.Focus(".heatmap [tabindex='0']"))
		b.sees("#tip", "Tue 31 Mar 2026Anomalies0Total rows—")
		b.do(chromedp.KeyEvent(kb.ArrowLeft + kb.ArrowLeft))
		b.sees("#tip", "Sun 29 Mar 2026")
	})
	step("search", "/", func(_ *testing.T, b browser) {
		b.retype("[name=q]", "sala")
		b.counts(".card", 1)
		b.until(`location.search == "?q=sala"`)
	})
	step("timeframes", "/tables/orders", func(_ *testing.T, b browser) {
		b.counts(".square", 30)
		b.hover(".plot .outside")
		b.sees("#tip", "Tue 10 Mar 2026Rows2Allowed5 to 15")
		b.click("#timeframes a:last-child")
		b.counts(".square", 365)
		b.sees("#groups", "DayWeekMonth")
		b.counts(".plot [role=img]", 6)
		b.click("#groups a:last-child")
		b.counts(".plot [role=img]", 1)
		b.click("#timeframes a:first-child")
		b.counts(".square", 7)
		b.counts("#groups a", 1)
		b.do(chromedp.Focus("#date"), chromedp.KeyEvent("0"), chromedp.Sleep(500*time.Millisecond), chromedp.KeyEvent("312"+kb.Enter))
		b.until(`location.search.includes("timeframe=week") && location.search.includes("date=2026-03-12")`)
		b.counts(".plot .outside", 1)
		b.until(`history.back() ?? true`)
		b.until(`!location.search.includes("date")`)
		b.holds("#date", "2026-03-31")
	})
	step("a refused edit", "/tables/orders", func(t *testing.T, b browser) {
		b.retype("[name=filter]", `chanel == "app"`)
		b.sees("[data-state=refused]", "chanel")
		b.click(".check .primary")
		b.sees("[data-state=refused]", "Not saved")
		assert.Equal(t, shopConfig, f.file())
		b.click("#timeframes a:first-child")
		b.counts(".square", 7)
		b.holds("[name=filter]", `chanel == "app"`)
		b.click("[type=reset]")
		b.holds("[name=filter]", `channel == "web"`)
	})
	step("an edit", "/tables/orders", func(t *testing.T, b browser) {
		b.retype("[name=min]", "1")
		b.sees("[data-state=valid]", "Valid")
		assert.Equal(t, shopConfig, f.file())
		b.click(".check .primary")
		b.sees("figcaption", "from 1 to 15")
		b.sees(".sql", "FROM")
		assert.Equal(t, strings.Replace(shopConfig, "min: 5", "min: 1", 1), f.file())
		b.undo()
		assert.Equal(t, shopConfig, f.file())
	})
	step("an edit after a colleague's", "/tables/orders", func(t *testing.T, b browser) {
		b.retype("[name=tags]", "sales, us")
		colleague.want(200, "PUT /api/quality-checks/per-day", `{"tags": ["sales", "eu"]}`)
		b.click(".check .primary")
		b.sees("#toast", "Someone else has set tags to sales, eu")
		b.click(".check .primary")
		b.sees("#toast", "Saved per-day")
		assert.Contains(t, f.file(), "tags: [sales, eu, us]")
	})
	step("a draft", "/tables/orders?check=idea", func(t *testing.T, b browser) {
		b.sees(".backtest", "failed on 2 of the last 30 days")
		b.retype("[name=limit]", "90")
		b.click("[data-backtest]")
		b.sees(".backtest", "failed on 1 of the last 30 days")
		b.until(`window.confirm = () => true`)
		b.click("[data-delete]")
		b.sees("#toast", "Deleted idea")
		b.undo()
		assert.Equal(t, "draft", colleague.want(200, "GET /api/quality-checks/idea").JSON["status"])
	})
	step("a new check", "/tables/orders", func(_ *testing.T, b browser) {
		b.click("[data-opens]")
		b.retype("dialog [name=field]", "created_at")
		b.retype("dialog [name=max]", "77"+kb.Enter)
		b.sees("figcaption", "Daily rows by created_at, at most 77")
	})
	status := func(id string) any { return colleague.want(200, "GET /api/anomalies/"+id).JSON["status"] }
	step("working an anomaly", "/tables/orders", func(t *testing.T, b browser) {
		b.retype("[name=description]", "half typed")
		b.click(`[data-run="/api/runs"]`)
		b.sees("#toast", "Ran 2 checks: 1 fail, 1 pass")
		b.doubleClick(".anomaly [data-act]", "Acknowledged anomaly 1")
		assert.Equal(t, "acknowledged", status("1"))
		b.holds("[name=description]", "half typed")
		b.retype("[data-assign] input", "kim"+kb.Enter)
		b.counts("[data-assign] [value=kim]", 1)
		b.click(".anomaly [data-act*=Resolved]")
		b.sees("#toast", "Resolved")
		b.undo()
		assert.Equal(t, "acknowledged", status("1"))

		colleague.want(200, "PUT /api/anomalies/1", `{"status": "active"}`)
		b.click(".anomaly [data-act*=Discarded]")
		b.sees("#toast", "Nothing was changed")
		assert.Equal(t, "active", status("1"))
	})
	step("settings", "/tables/salaries", func(_ *testing.T, b browser) {
		b.click(".heading summary")
		b.click("input[data-act*=track_volume]")
		b.click(".untracked button")
		b.counts(".untracked", 0)
		b.click(".heading summary")
		b.click(".menu [data-run]")
		b.sees("#toast", "Counted 3 rows in salaries")
		b.click(".square.bad")
		b.sees("h1", "Incident 2 of salaries")
	})
	step("a list", "/anomalies", func(t *testing.T, b browser) {
		b.doubleClick("[data-act*=Discarded]", "Discarded anomaly 2")
		assert.Equal(t, []any{"active", "discarded"}, []any{status("1"), status("2")})
		b.undo()
	})
	step("on the spot", "/?q=orders", func(t *testing.T, b browser) {
		b.click(".problem [data-act*=Acknowledged]")
		b.sees(".problem .badge", "acknowledged")
		b.click(".problem [data-act*=Accepted]")
		b.sees("#toast", "would fit")
		b.undo()
		assert.Equal(t, "acknowledged", status("1"))
		b.click(".problem summary")
		b.retype("[name=reason]", "backfill"+kb.Enter)
		b.sees(".problem .badge", "muted")
		b.click(".problem [data-act*=Ended]")
		b.sees("#toast", "Ended mute 1")
		b.undo()
		assert.Equal(t, []any{"2026-03-31T12:00:00Z"}, colleague.want(200, "GET /api/mutes").pluck("until"))

		for answer, message := range map[string]string{
			`new Response("<html>", {status: 502})`: "The server answered 502.", `Promise.reject(new TypeError())`: "The server did not answer.",
		} {
			b.until(`window.fetch = async () => ` + answer)
			b.click(".problem [data-act]")
			b.sees("#toast", message)
		}
	})
	step("the report", "/", func(t *testing.T, b browser) {
		path := filepath.Join(t.TempDir(), "report.html")
		require.NoError(t, os.WriteFile(path, []byte(f.report(pages.ReportOptions{}).Text), 0o644))
		b.do(chromedp.Navigate("file://" + path))
		b.until(`!document.querySelector(".sheet").checkVisibility()`)
		b.click(`h2 [href="#table-orders"]`)
		b.hover("#table-orders .anomalous")
		b.sees("#tip", "Tue 10 Mar 2026Rows2")
	})
}
