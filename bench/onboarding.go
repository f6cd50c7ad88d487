package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// firstConfigs times init, which studies and backtests every table.
func (b *bench) firstConfigs() []scenario {
	return []scenario{{"init/tables", target{under: time.Minute}, func() trial {
		tables := b.fleetOf(1000, steady(4000, 13))
		p := project{bench: b, now: clock, table: tables[0], size: amount(len(tables), "tables"), config: filepath.Join(b.work, "first", "rowcall.yaml")}
		s := p.side("rowcall", p.rowcall("init", "${BENCH_URL}"), func(output) answer {
			guarded := regexp.MustCompile(`id: t\d+-volume`).FindAllString(string(must(os.ReadFile(p.config))), -1)
			if len(guarded) != len(tables) {
				panic(fmt.Errorf("init guarded %d of %d tables", len(guarded), len(tables)))
			}
			return guarded
		})
		s.before = func() { check(os.RemoveAll(filepath.Dir(p.config))) }
		return p.trial(s)
	}}}
}
