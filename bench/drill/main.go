// Command drill leaves rowcall alone with a made-up warehouse for seven weeks, and prints what it told Slack.
// Run it from the repository's root:
//
//	go run ./bench/drill
//	go run ./bench/drill -seed 2 -suggest -v
//
// It calls `rowcall init` once and edits nothing. Then, under ROWCALL_NOW, it loads the tables and calls `rowcall run`
// twice a day. It starts its own Postgres, unless ROWCALL_TEST_POSTGRES_URL names one, and drops its database at the end.
//
// It exits 1 if a target is missed.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/rowcall/rowcall/internal/testenv"
)

// drill is one seed's seven weeks.
type drill struct {
	program   string
	folder    string
	warehouse *warehouse
	details   *log.Logger

	lock  sync.Mutex
	inbox []string // what Slack has received since the last run
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	seed := flag.Uint64("seed", 1, "decides the rows, the hours of loads and the days of incidents")
	suggest := flag.Bool("suggest", false, "call rowcall suggest --write after init")
	program := flag.String("rowcall", "", "drill this `program` (default: build ./cmd/rowcall)")
	isVerbose := flag.Bool("v", false, "also print the config and every message")
	if flag.Parse(); flag.NArg() > 0 {
		return errors.New("there are no arguments")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	d := &drill{details: log.New(io.Discard, "", 0)}
	if *isVerbose {
		d.details = log.Default()
	}
	if d.folder, err = os.MkdirTemp("", "rowcall-drill-"); err != nil {
		return err
	}
	defer os.RemoveAll(d.folder)
	if *program == "" {
		*program = filepath.Join(d.folder, "rowcall")
		if text, err := exec.CommandContext(ctx, "go", "build", "-o", *program, "./cmd/rowcall").CombinedOutput(); err != nil {
			return fmt.Errorf("building rowcall: %w: %s", err, text)
		}
	}
	if d.program, err = filepath.Abs(*program); err != nil {
		return err
	}
	defer testenv.StopAll()
	if d.warehouse, err = newWarehouse(ctx, *seed); err != nil {
		return err
	}
	defer d.warehouse.drop()
	slack := httptest.NewServer(d)
	defer slack.Close()

	if err := d.onboard(ctx, slack.URL, *suggest); err != nil {
		return err
	}
	scores, err := d.watch(ctx)
	if err != nil {
		return err
	}
	if !report(os.Stdout, scores) {
		return errors.New("a target was missed")
	}
	return nil
}

// ServeHTTP stands in for Slack.
func (d *drill) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a message that was cut short still counts
	d.lock.Lock()
	defer d.lock.Unlock()
	d.inbox = append(d.inbox, string(body))
}

func (d *drill) messages() (received []string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	received, d.inbox = d.inbox, nil
	return received
}

// onboard does all that the user does: init, and a route to Slack.
func (d *drill) onboard(ctx context.Context, slack string, suggest bool) error {
	if err := d.warehouse.advance(ctx, opening); err != nil {
		return err
	}
	commands := [][]string{{"init", d.warehouse.url}}
	if suggest {
		commands = append(commands, []string{"suggest", "--write"})
	}
	for _, args := range commands {
		text, err := d.rowcall(ctx, opening, args...)
		if err != nil {
			return err
		}
		d.details.Printf("%s", text)
	}
	path := filepath.Join(d.folder, "rowcall.yaml")
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	d.details.Printf("%s", config)
	return os.WriteFile(path, fmt.Appendf(config, "\nnotify: [{slack: %q}]\n", slack), 0o644)
}

func (d *drill) watch(ctx context.Context) ([]score, error) {
	scores := make([]score, len(d.warehouse.tables))
	for i, t := range d.warehouse.tables {
		scores[i].table = t
	}
	for _, now := range runTimes() {
		if err := d.warehouse.advance(ctx, now); err != nil {
			return nil, err
		}
		text, err := d.rowcall(ctx, now, "run", "--format=json")
		var printed struct{ Results []result }
		// A run that finds bad data exits above 0, and its report is what counts.
		if unread := json.Unmarshal(text, &printed); unread != nil {
			return nil, errors.Join(err, unread)
		}
		messages := d.messages()
		for _, message := range messages {
			d.details.Println(now.Format("Mon Jan 2 15:04"), message)
		}
		for i := range scores {
			scores[i].add(now, printed.Results, messages)
		}
	}
	return scores, nil
}

func (d *drill) rowcall(ctx context.Context, now time.Time, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, d.program, args...)
	command.Dir, command.Stderr = d.folder, &stderr
	command.Env = append(os.Environ(), "ROWCALL_NOW="+now.Format(time.RFC3339), "WAREHOUSE_URL="+d.warehouse.url)
	text, err := command.Output()
	if err != nil {
		err = fmt.Errorf("rowcall %s at %s: %w: %s", args[0], now.Format(time.DateTime), err, &stderr)
	}
	return text, err
}
