package tap

import "syscall"

// dieWithParent passes on the one signal that the tap cannot catch.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
