package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/rowcall/rowcall/internal/yamltext"
)

// errChanged makes an edit start again.
var errChanged = errors.New("the file changed meanwhile")

// lock excludes other goroutines and processes. The kernel releases it when its process ends.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	held := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if _, err := held.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = held.Unlock() }, nil
}

// file is a writable config file as it was read.
type file struct {
	path string // with links followed, so that they stay links
	info fs.FileInfo
	data []byte
}

func openFile(name, text string) (*file, error) {
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	f := &file{path: path}
	for _, name := range []string{filepath.Dir(path), path} {
		if f.info, err = os.Stat(name); err != nil {
			return nil, err
		}
		// Root may write anything, but the mode says what the owner wants.
		if f.info.Mode()&0o222 == 0 {
			return nil, fmt.Errorf("%w: %s has the mode %s", ErrReadOnly, name, f.info.Mode())
		}
	}
	// A rename needs only the folder's permission, so the file's own is tried here.
	probe, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, classify(err)
	}
	_ = probe.Close()
	if f.data, err = yamltext.ReadFile(path); err != nil {
		return nil, err
	}
	if document, err := yamltext.Decode(f.data); err != nil || document.Text != text {
		return nil, errChanged
	}
	return f, nil
}

// classify marks the errors of a file that cannot be replaced. A file that is mounted alone gives EBUSY.
func classify(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EBUSY) {
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}

// replace puts data in the file's place at one stroke, unless the file has changed since it was read.
func (f *file) replace(ctx context.Context, data []byte) error {
	if bytes.Equal(data, f.data) {
		return nil
	}
	// Configs in different folders may include the same file.
	unlock, err := lock(ctx, f.path)
	if err != nil {
		return err
	}
	defer unlock()
	if !f.unchanged() {
		return errChanged
	}
	// The name is hidden from include's wildcards, and fixed, so that killed edits leave at most one.
	folder := filepath.Dir(f.path)
	temporary := filepath.Join(folder, "."+filepath.Base(f.path)+".tmp")
	_ = os.Remove(temporary)
	err = f.writeCopy(temporary, data)
	if err == nil && !f.unchanged() {
		err = errChanged
	}
	if err == nil {
		err = os.Rename(temporary, f.path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return classify(err)
	}
	// The edit is in place. Not every file system can sync a folder, and failing now would deny that.
	if dir, err := os.Open(folder); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

func (f *file) unchanged() bool {
	data, err := yamltext.ReadFile(f.path)
	return err == nil && bytes.Equal(data, f.data)
}

func (f *file) writeCopy(path string, data []byte) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	keepOwner(out, f.info)
	return errors.Join(err, out.Chmod(f.info.Mode().Perm()), out.Sync(), out.Close())
}
