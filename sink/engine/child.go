package engine

import (
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/ebitengine/purego"
)

// childCommand is the first argument of a process that Start has launched.
const childCommand = "clickhouse-engine"

// RunIfChild becomes ClickHouse, and never returns, in a process that Start has
// launched. A program that calls Start must call this first.
func RunIfChild() {
	if len(os.Args) < 3 || os.Args[1] != childCommand {
		return
	}
	// The parent holds the other end of standard input, however it dies.
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}()
	syscall.Umask(0o077)
	if err := runClickHouse(os.Args[2], append([]string{"clickhouse"}, os.Args[3:]...)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func runClickHouse(libraryPath string, args []string) error {
	library, err := purego.Dlopen(libraryPath, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return err
	}
	var run func(argc int32, argv []*byte) uintptr
	var resultError func(result uintptr) string
	purego.RegisterLibFunc(&run, library, "chdb_query_cmdline")
	purego.RegisterLibFunc(&resultError, library, "chdb_result_error")
	argv := make([]*byte, len(args)+1)
	for i, arg := range args {
		if argv[i], err = syscall.BytePtrFromString(arg); err != nil {
			return err
		}
	}
	if text := resultError(run(int32(len(args)), argv)); text != "" {
		return fmt.Errorf("%s", text)
	}
	return nil
}
