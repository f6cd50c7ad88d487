package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

//go:embed peers.py
var peersScript string

// A peer's first package names its virtual environment.
var (
	// Later 1.12 releases need a package that has no wheel, and whose build downloads from outside PyPI.
	dbtPackages  = []string{"dbt-core==1.12.0", "dbt-postgres==1.11.0"}
	sodaPackages = []string{"soda-postgres==4.28.0"}
	gxPackages   = []string{"great-expectations==1.24.1", "psycopg2-binary==2.9.13", "sqlalchemy==2.1.10"}
)

const uvVersion = "0.13.8"

// noReporting turns off the peers' usage reports. None looks for a newer version in the commands used here.
var noReporting = []string{
	"DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false", "SODA_CORE_TELEMETRY_ENABLED=false", "GX_ANALYTICS_ENABLED=false",
}

// installed returns a program from a cached virtual environment of the packages.
func (b *bench) installed(packages []string, program string) string {
	cache := filepath.Join(must(os.UserCacheDir()), "rowcall-bench")
	name, version, _ := strings.Cut(packages[0], "==")
	b.versions[name] = version
	return filepath.Join(ensure(filepath.Join(cache, name+"-"+version), func(venv string) {
		uv := ensure(filepath.Join(cache, "uv-"+uvVersion), func(folder string) {
			b.command("python3", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--target", folder, "uv=="+uvVersion)
		}) + "/bin/uv"
		b.command(uv, "venv", "--no-python-downloads", "--python", "python3", venv)
		b.command(append([]string{"nice", uv, "pip", "install", "--only-binary", ":all:", "--compile-bytecode", "--python", venv}, packages...)...)
	}), "bin", program)
}

// peerProcess gives a peer the connection and its zone in libpq's variables.
func (p project) peerProcess(args ...string) process {
	u := must(url.Parse(p.table.url))
	password, _ := u.User.Password()
	return process{args: args, env: slices.Concat(noReporting, []string{
		"PGHOST=" + u.Hostname(), "PGPORT=" + u.Port(), "PGUSER=" + u.User.Username(), "PGPASSWORD=" + password,
		"PGDATABASE=" + u.Path[1:], "PGTZ=" + p.table.zone,
	})}
}

// peers sets rowcall beside dbt test, Soda and Great Expectations, each sending so many of the textbook queries at once.
// They tell how many segments fail in each check, and not which.
func (b *bench) peers(t table, workers int) trial {
	p := b.project(suite, t.inSession(t.zone)) // date_trunc is about twice as fast in the session's zone as in a named one
	return p.trial(append([]side{p.judging("run")}, p.peerSides(workers)...)...).comparing(ids)
}

func (p project) peerSides(workers int) []side {
	queries := map[string]string{}
	for _, q := range p.questions {
		queries[q.id] = q.sql
	}
	return []side{p.dbt(workers), p.scripted("Soda", "soda", sodaPackages, queries, workers), p.scripted("GX", "gx", gxPackages, queries, workers)}
}

// scripted is a tool of peers.py.
func (p project) scripted(name, tool string, packages []string, questions any, workers int) side {
	script, file := p.write("peers.py", peersScript), p.write(tool+".json", string(must(json.Marshal(questions))))
	return p.side(name, p.peerProcess(p.installed(packages, "python"), script, tool, p.table.name, file, strconv.Itoa(workers)), lines)
}

const dbtProfile = `bench:
  target: bench
  outputs:
    bench:
      type: postgres
      host: "{{ env_var('PGHOST') }}"
      port: "{{ env_var('PGPORT') | int }}"
      user: "{{ env_var('PGUSER') }}"
      password: "{{ env_var('PGPASSWORD') }}"
      dbname: "{{ env_var('PGDATABASE') }}"
      schema: public
      threads: %d
`

// dbt has a singular test for each question, in a project that it has already parsed.
func (p project) dbt(threads int) side {
	folder := filepath.Dir(p.write("dbt/dbt_project.yml", "name: bench\nprofile: bench\nflags: {send_anonymous_usage_stats: false}\n"))
	p.write("dbt/profiles.yml", fmt.Sprintf(dbtProfile, threads))
	for _, q := range p.questions {
		p.write("dbt/tests/"+q.id+".sql", q.sql)
	}
	dbt := func(command string) process {
		return p.peerProcess(p.installed(dbtPackages, "dbt"), command, "--project-dir", folder, "--profiles-dir", folder,
			"--quiet", "--log-level-file=none", "--no-populate-cache", "--no-version-check")
	}
	p.execute(dbt("parse"))
	test := dbt("test")
	test.badData = 1
	results := filepath.Join(folder, "target", "run_results.json")
	s := p.side("dbt", test, func(output) (found answer) {
		var run struct {
			Results []struct {
				ID       string `json:"unique_id"`
				Failures *int
				Message  string
			}
		}
		check(json.Unmarshal(must(os.ReadFile(results)), &run))
		for _, r := range run.Results {
			if r.Failures == nil {
				panic(fmt.Errorf("%s: %s", r.ID, r.Message))
			}
			found = append(found, slices.Repeat(answer{strings.TrimPrefix(r.ID, "test.bench.")}, *r.Failures)...)
		}
		return found
	})
	s.before = func() { check(os.RemoveAll(results)) }
	return s
}
