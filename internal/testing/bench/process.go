package main

import (
	"net"
	"os/exec"
	"syscall"

	"github.com/prometheus/procfs"
)

// A process is measured through /proc.
type process struct{ *exec.Cmd }

func (p process) stop() {
	_ = p.Process.Signal(syscall.SIGTERM)
	_ = p.Wait()
}

// cpu is user plus system time, in seconds.
func (p process) cpu() float64 {
	return cpuOf(func(stat procfs.ProcStat) bool { return stat.PID == p.Process.Pid })
}

func (p process) childrenCPU() float64 {
	return cpuOf(func(stat procfs.ProcStat) bool { return stat.PPID == p.Process.Pid })
}

func cpuOf(meant func(procfs.ProcStat) bool) (seconds float64) {
	all, _ := procfs.AllProcs()
	for _, proc := range all {
		if stat, err := proc.Stat(); err == nil && meant(stat) {
			seconds += stat.CPUTime()
		}
	}
	return seconds
}

// megabytes returns the resident memory now, and at its peak.
func (p process) megabytes() (now, peak float64) {
	proc, _ := procfs.NewProc(p.Process.Pid)
	status, _ := proc.NewStatus()
	return float64(status.VmRSS) / 1e6, float64(status.VmHWM) / 1e6
}

func freeAddr() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
