package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // registers the driver
)

type sqlite struct{ path string }

func connectSQLite(path string) (*Store, error) {
	location := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("_txlock=immediate&_busy_timeout=%d", patience.Milliseconds()),
	}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(4)
	return newStore(db, sqlite{path}), nil
}

// openEmpty returns the stand-in for a store that does not exist.
func openEmpty(ctx context.Context) (*Store, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, failure(err)
	}
	db.SetMaxOpenConns(1) // another connection would be another database
	s := newStore(db, sqlite{})
	s.absent = true
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(failure(err), db.Close())
	}
	return s, nil
}

func (sqlite) placeholders(statement string) string { return statement }

func (sqlite) schema(migration string) string { return migration }

func (e sqlite) version(ctx context.Context, db *sql.DB) (version int64, err error) {
	if _, err := os.Stat(e.path); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	err = db.QueryRowContext(ctx, versionQuery).Scan(&version)
	if err != nil && strings.Contains(err.Error(), "no such table") {
		return 0, nil
	}
	return version, err
}

// create turns on WAL, which the file remembers. Were every connection to ask for it, those that
// start together would get SQLITE_BUSY with no wait.
func (sqlite) create(ctx context.Context, db *sql.DB) (string, error) {
	_, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return "sqlite3", err
}

func (sqlite) begin(ctx context.Context, db *sql.DB) (*sql.Tx, error) { return db.BeginTx(ctx, nil) }

func (e sqlite) tryLock(_ context.Context, key int64) (func(), error) {
	folder := e.path + "-locks"
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	if key != migrationLock {
		removeLeftLocks(folder)
	}
	lock := flock.New(filepath.Join(folder, lockName(key)), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return func() {
		_ = lock.Unlock()
		if key != migrationLock { // any other key serves once, so nobody waits on its file
			_ = os.Remove(lock.Path())
		}
	}, nil
}

func lockName(key int64) string { return strconv.FormatInt(key, 16) }

// removeLeftLocks clears up after processes that were killed before their claim was stored.
// Claims are made within a write, so no file is between being created and being locked.
func removeLeftLocks(folder string) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if file.Name() == lockName(migrationLock) {
			continue
		}
		lock := flock.New(filepath.Join(folder, file.Name()), flock.SetFlag(os.O_RDONLY))
		if free, _ := lock.TryLock(); free {
			_, _ = lock.Unlock(), os.Remove(lock.Path())
		}
	}
}

func (e sqlite) abandoned(ctx context.Context, _ session, key int64) (bool, error) {
	unlock, err := e.tryLock(ctx, key)
	if unlock != nil {
		unlock()
	}
	return unlock != nil, failure(err)
}
