package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A process is measured through /proc.
type process struct{ *exec.Cmd }

func (p process) stop() {
	_ = p.Process.Signal(syscall.SIGTERM)
	_ = p.Wait()
}

func readProc(pid int, file string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return string(text)
}

// cpuSeconds is user plus system time, which Linux counts in hundredths.
func cpuSeconds(pid int) float64 {
	_, stat, _ := strings.Cut(readProc(pid, "stat"), ") ")
	fields := strings.Fields(stat)
	if len(fields) < 13 {
		return 0
	}
	user, _ := strconv.ParseFloat(fields[11], 64)
	system, _ := strconv.ParseFloat(fields[12], 64)
	return (user + system) / 100
}

func (p process) cpu() float64 { return cpuSeconds(p.Process.Pid) }

func (p process) childrenCPU() (seconds float64) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Process.Pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for _, field := range strings.Fields(string(text)) {
			pid, _ := strconv.Atoi(field)
			seconds += cpuSeconds(pid)
		}
	}
	return seconds
}

// megabytes reads VmRSS, the memory now, or VmHWM, its peak.
func (p process) megabytes(measure string) float64 {
	_, rest, _ := strings.Cut(readProc(p.Process.Pid, "status"), measure+":")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib * 1024 / 1e6
}

func freeAddr() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
