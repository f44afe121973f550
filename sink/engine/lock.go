package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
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
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		switch {
		case err == nil:
			return file, nil
		case !errors.Is(err, syscall.EWOULDBLOCK):
			err = fmt.Errorf("locking %s: %w", dir, err)
		case ctx.Err() != nil:
			err = ctx.Err()
		case time.Now().After(deadline):
			err = fmt.Errorf("%s %w; stop it, or choose another --data-dir", dir, ErrLocked)
		default:
			continue
		}
		file.Close()
		return nil, err
	}
}
