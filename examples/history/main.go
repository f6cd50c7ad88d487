// Command history makes a demo with months of history up to now. It loads a made-up shop's warehouse day by day,
// with some mishaps, and has the real sweep and runner look at it each morning.
//
//	go run ./examples/history && rowcall serve -c examples/history/demo
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

//go:embed rowcall.yaml
var config []byte

// marker names the file by which a folder is known to hold an earlier demo, and so may be replaced.
const marker = ".rowcall-demo"

func main() {
	out := flag.String("out", filepath.Join("examples", "history", "demo"), "the `folder` to make")
	days := flag.Int("days", 70, "how many days of history")
	flag.Parse()
	log.SetFlags(0)
	log.Printf("Making %d days of history…", *days)
	if err := generate(context.Background(), *out, *days, time.Now().UTC().Truncate(time.Second)); err != nil {
		log.Fatal(err)
	}
	log.Printf("Done. Open it with: rowcall serve -c %s", *out)
}

func generate(ctx context.Context, folder string, days int, now time.Time) error {
	if err := reset(folder); err != nil {
		return err
	}
	loaded, err := checks.Load(folder)
	if err != nil {
		return err
	}
	location, err := loaded.StoreLocation(os.LookupEnv)
	if err != nil {
		return err
	}
	history, err := store.Open(ctx, location)
	if err != nil {
		return err
	}
	defer history.Close()
	r := &runner.Runner{Config: loaded, Env: os.LookupEnv, Store: history}

	loadedUntil := now.AddDate(0, 0, -days-35)
	for ago := days; ago >= 0; ago-- {
		clock := now.Truncate(24*time.Hour).AddDate(0, 0, -ago).Add(6 * time.Hour)
		if clock.After(now) {
			clock = now
		}
		if err := load(folder, loadedUntil, clock, now, ago); err != nil {
			return err
		}
		if loadedUntil = clock; ago == 24 || ago == 23 { // the server was down
			continue
		}
		if err := look(ctx, r, clock); err != nil {
			return err
		}
	}
	return errors.Join(load(folder, loadedUntil, now, now, 0), triage(ctx, history, now))
}

func reset(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, marker)); err == nil {
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
	}
	if err := os.Mkdir(folder, 0o755); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists and holds no demo; name another folder with -out", folder)
	} else if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(folder, marker), nil, 0o644), os.WriteFile(filepath.Join(folder, checks.FileName), config, 0o644))
}

// look does a morning's work: a sweep, and a run of the checks that the sweep does not evaluate.
func look(ctx context.Context, r *runner.Runner, clock time.Time) error {
	swept, err := r.Sweep(ctx, checks.Selector{}, clock, false)
	if err != nil {
		return err
	}
	var rest checks.Selector
	for _, check := range r.Config.Active(checks.Selector{}) {
		if !check.Rule.IsSwept {
			rest.Checks = append(rest.Checks, check.ID)
		}
	}
	ran, err := r.Run(ctx, rest, checks.Moment{Clock: clock})
	if err != nil {
		return err
	}
	return errors.Join(swept.Err, ran.Err)
}

// triage does what a team would have: it closes the old anomalies, and has begun on last week's.
func triage(ctx context.Context, history *store.Store, now time.Time) error {
	open, err := history.Anomalies(ctx, store.AnomalyQuery{Statuses: []checks.AnomalyStatus{checks.AnomalyActive}})
	for _, anomaly := range open {
		change := lifecycle.Change{Now: anomaly.RaisedAt.Add(3 * time.Hour), By: "on-call", Status: checks.AnomalyResolved}
		switch age := now.Sub(anomaly.RaisedAt).Hours() / 24; {
		case age < 4:
			continue
		case age < 12:
			change.Status, change.Assignee = checks.AnomalyAcknowledged, new("on-call")
		case anomaly.Severity == checks.SeverityWarn:
			change.Status = checks.AnomalyDiscarded
		}
		if _, err := history.ChangeAnomalies(ctx, change, store.Audience{}, anomaly.ID); err != nil {
			return err
		}
	}
	return err
}
