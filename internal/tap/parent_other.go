//go:build !linux

package tap

import "syscall"

// Only Linux can do it. Elsewhere the command sees its input close.
func dieWithParent() *syscall.SysProcAttr { return nil }
