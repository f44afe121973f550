//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/compose-spec/compose-go/v2/cli"
	"github.com/compose-spec/compose-go/v2/types"
	"golang.org/x/sys/unix"
)

func loadCompose(t *testing.T, env ...string) (*types.Project, error) {
	options, err := cli.NewProjectOptions([]string{"../../../docker-compose.yml"}, cli.WithEnv(env), cli.WithProfiles([]string{"demo"}))
	must(t, err)
	return options.LoadProject(t.Context())
}

// published is the least that publishes the ports beyond loopback.
var published = []string{"FAULTLINE_BIND=0.0.0.0", "FAULTLINE_INGEST_TOKENS=a=b", "FAULTLINE_READ_TOKEN=c", "GRAFANA_PASSWORD=d"}

func wantSecretsDemanded(t *testing.T, load func(env ...string) error) {
	t.Helper()
	for i := 1; i < len(published); i++ {
		name, _, _ := strings.Cut(published[i], "=")
		env := slices.Clone(published)
		env[i] = name + "="
		if err := load(env...); err == nil || !strings.Contains(err.Error(), "FAULTLINE_BIND needs "+name) {
			t.Errorf("without %s: %v", name, err)
		}
	}
}

// installed returns a function that runs a program, which only CI must have, with nothing else in its environment.
func installed(t *testing.T, name string) func(env []string, args ...string) ([]byte, error) {
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("this needs " + name)
	}
	must(t, err)
	return func(env []string, args ...string) ([]byte, error) {
		var complaint strings.Builder
		cmd := exec.CommandContext(t.Context(), path, args...)
		cmd.Env, cmd.Stderr = append([]string{"HOME=" + t.TempDir()}, env...), &complaint
		output, err := cmd.Output()
		if err != nil {
			err = fmt.Errorf("%s: %w: %s%s", name, err, output, &complaint)
		}
		return output, err
	}
}

// The library that the other tests use is newer than the Compose that many people have.
func TestInstalledComposeLoadsTheFile(t *testing.T) {
	t.Parallel()
	compose := installed(t, "docker-compose")
	load := func(env ...string) error {
		_, err := compose(env, "--file", "../../../docker-compose.yml", "--env-file", os.DevNull, "--profile", "demo", "config")
		return err
	}
	must(t, errors.Join(load(), load(published...)))
	wantSecretsDemanded(t, load)
}

func TestComposeOpensNothingWithoutChosenSecrets(t *testing.T) {
	project, err := loadCompose(t)
	must(t, err)
	for name, service := range project.Services {
		for _, port := range service.Ports {
			if port.HostIP != "127.0.0.1" || name == "nats" || name == "clickhouse" {
				t.Errorf("%s publishes %s:%s", name, port.HostIP, port.Published)
			}
		}
		if service.Build == nil && !regexp.MustCompile(`:\d+\.\d+`).MatchString(service.Image) || service.HealthCheck == nil && name != "demo" {
			t.Errorf("%s lacks a pinned version or a health check", name)
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == types.VolumeTypeBind && err != nil {
				t.Error(err)
			}
		}
	}
	wantSecretsDemanded(t, func(env ...string) error {
		_, err := loadCompose(t, env...)
		return err
	})
	project, err = loadCompose(t, published...)
	must(t, err)
	if tokens, password := project.Services["faultline"].Environment["FAULTLINE_INGEST_TOKENS"], project.Services["grafana"].Environment["GF_SECURITY_ADMIN_PASSWORD"]; *tokens != "a=b" || *password != "d" {
		t.Errorf("the chosen secrets became %q and %q", *tokens, *password)
	}
}

// isolate runs the test again in namespaces of its own, where the services' names and
// ports are free and resolve to loopback. It returns true on the inside.
func isolate(t *testing.T) bool {
	if os.Getenv(isolatedBinary) == "" {
		inside := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
		inside.Env = append(os.Environ(), isolatedBinary+"="+binary)
		inside.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWNET}
		output, err := inside.CombinedOutput()
		if errors.Is(err, syscall.EPERM) && os.Getenv("CI") == "" {
			t.Skip("this needs the right to make a network namespace")
		}
		if err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return false
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	must(t, err)
	loopback, err := unix.NewIfreq("lo")
	must(t, err)
	loopback.SetUint16(unix.IFF_UP)
	hosts := filepath.Join(t.TempDir(), "hosts")
	must(t, errors.Join(
		unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback),
		os.WriteFile(hosts, []byte("127.0.0.1 localhost nats clickhouse faultline\n"), 0o600),
		unix.Mount(hosts, "/etc/hosts", "", unix.MS_BIND, ""),
		unix.Mount("tmpfs", "/srv", "tmpfs", 0, "")))
	return true
}

func environment(service types.ServiceConfig) (env []string) {
	for name, value := range service.Environment {
		env = append(env, name+"="+*value)
	}
	return env
}

func TestFaultlineRunsAsComposeRunsIt(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	t.Parallel()
	if !isolate(t) {
		return
	}
	project, err := loadCompose(t)
	must(t, err)
	services := project.Services
	mounted := func(service string, at string) {
		for _, volume := range services[service].Volumes {
			if volume.Type == types.VolumeTypeBind {
				text, err := os.ReadFile(volume.Source)
				must(t, errors.Join(err, os.MkdirAll(filepath.Dir(at), 0o700), os.WriteFile(at, text, 0o600)))
			}
		}
	}

	mounted("nats", "/srv/nats.conf")
	nats := newProcess(t, os.Args[0], "nats", "/srv/nats.conf")
	nats.env = append(environment(services["nats"]), fmt.Sprintf("NATS_STORE=%q", t.TempDir()))
	nats.start()

	dataDir := t.TempDir()
	mounted("clickhouse", filepath.Join(dataDir, "clickhouse", "users.d", "grafana.xml"))
	must(t, os.WriteFile(filepath.Join(dataDir, "clickhouse", "password"), []byte(*services["clickhouse"].Environment["CLICKHOUSE_PASSWORD"]), 0o600))
	store := newClickHouse(t, dataDir, "127.0.0.1:9000", environment(services["clickhouse"])...)

	mounted("faultline", services["faultline"].Volumes[0].Target)
	for _, name := range []string{"faultline", "demo"} {
		// env -i: nothing but what the file gives.
		args := slices.Concat([]string{"env", "-i"}, environment(services[name]), []string{binary}, services[name].Command)
		newProcess(t, args...).start()
		eventually(t, func() string {
			output, err := run(t, nil, services["faultline"].HealthCheck.Test[2:]...)
			return unless(err == nil, output)
		})
	}

	// The relay in front of the embedded engine knows only that engine's own users.
	grafana := fmt.Sprintf("clickhouse://grafana:%s@%s/faultline?max_execution_time=65",
		*services["grafana"].Environment["FAULTLINE_GRAFANA_DB_PASSWORD"], store.engineAddr())
	eventually(t, func() string {
		output, _ := run(t, nil, "sql", "--clickhouse-url", grafana, "SELECT sum(calls) > 0 FROM calls(since = now() - 86400, until = now(), step = 0)")
		return unless(output == "1\n", output)
	})
	_, pinned, _ := strings.Cut(services["clickhouse"].Image, ":")
	if tested, _ := run(t, nil, "sql", "--clickhouse-url", grafana, "SELECT version()"); !strings.HasPrefix(tested, pinned+".") {
		t.Errorf("Compose pins ClickHouse %s, and the tests run %s", pinned, tested)
	}
	if output, err := run(t, nil, "sql", "--clickhouse-url", grafana, "TRUNCATE TABLE observations"); err == nil || !strings.Contains(output, "privileges") {
		t.Errorf("Grafana's user could write: %s", output)
	}
}
