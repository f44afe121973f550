// Package disk tells the embedded services how much room they have.
package disk

import "syscall"

// A Level is how full a disk is.
type Level int

// The levels.
const (
	Roomy Level = iota
	// Low is when senders are refused, so that what was accepted can still be stored.
	Low
	// Full is when writes may be failing, which only something else on the disk can cause.
	Full
)

// LevelOf looks at the disk that holds dir. One that will not say counts as roomy.
func LevelOf(dir string) Level {
	var stat syscall.Statfs_t
	if syscall.Statfs(dir, &stat) != nil || stat.Blocks == 0 {
		return Roomy
	}
	switch free, size := stat.Bavail*uint64(stat.Bsize), stat.Blocks*uint64(stat.Bsize); {
	case free < 4<<20:
		return Full
	case free < min(256<<20, size/10):
		return Low
	}
	return Roomy
}
