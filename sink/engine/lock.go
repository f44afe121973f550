package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// ErrLocked means that a living process holds the directory.
var ErrLocked = errors.New("is in use by another faultline process")

// Lock creates dir, private to the user, and holds it until the file is closed
// or the process dies. It waits up to patience for a holder that is on its way out.
func Lock(ctx context.Context, dir string, patience time.Duration) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, "faultline.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	err = pause.Backoff{First: 50 * time.Millisecond, Longest: 50 * time.Millisecond, Patience: patience}.Retry(ctx, func() (bool, error) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		return patience > 0 && errors.Is(err, syscall.EWOULDBLOCK), err
	})
	if err == nil {
		return file, nil
	}
	file.Close()
	if !errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s %w; stop it, or choose another --data-dir", dir, ErrLocked))
}
