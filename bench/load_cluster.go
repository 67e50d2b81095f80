package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// cluster is a PostgreSQL of our own, on loopback, which may be crashed at will.
type cluster struct {
	programs, folder, url string
}

// postgresPrograms finds the folder of initdb and pg_ctl, which Debian keeps off the PATH.
func postgresPrograms() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path), nil
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("found no initdb: install the PostgreSQL server, or put its programs on the PATH")
}

// create starts a new cluster, with settings as lines of postgresql.conf. Call remove even if it fails.
func (c *cluster) create(ctx context.Context, settings ...string) (err error) {
	if c.programs, err = postgresPrograms(); err != nil {
		return err
	}
	if c.folder, err = os.MkdirTemp("", "afterword-postgres"); err != nil {
		return err
	}
	password := rand.Text()
	if err := os.WriteFile(filepath.Join(c.folder, "password"), []byte(password), 0o600); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if output, err := exec.CommandContext(ctx, "chown", "-R", "postgres", c.folder).CombinedOutput(); err != nil {
			return fmt.Errorf("PostgreSQL does not run as root, so it needs the user postgres: %w: %s", err, output)
		}
	}
	err = c.run(ctx, "initdb", "--username=bench", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync")
	if err != nil {
		return err
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	c.url = fmt.Sprintf("postgres://bench:%s@127.0.0.1:%d/postgres?sslmode=disable", password, port)
	settings = append(settings, "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''", "port = "+strconv.Itoa(port), "")
	if err := os.WriteFile(filepath.Join(c.folder, "data", "postgresql.auto.conf"), []byte(strings.Join(settings, "\n")), 0o600); err != nil {
		return err
	}
	return c.start(ctx)
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (c *cluster) run(ctx context.Context, program string, args ...string) error {
	line := append([]string{filepath.Join(c.programs, program), "--pgdata", filepath.Join(c.folder, "data")}, args...)
	if os.Geteuid() == 0 {
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	process := exec.CommandContext(ctx, line[0], line[1:]...)
	process.Dir = c.folder
	if output, err := process.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func (c *cluster) start(ctx context.Context) error {
	return c.run(ctx, "pg_ctl", "start", "--wait", "--log=log")
}

// crash stops PostgreSQL with no checkpoint, so that it must recover from its log.
func (c *cluster) crash(ctx context.Context) error {
	return c.run(ctx, "pg_ctl", "stop", "--wait", "--mode=immediate")
}

// pid is the id of the main process, or 0 if there is none.
func (c *cluster) pid() int {
	content, _ := os.ReadFile(filepath.Join(c.folder, "data", "postmaster.pid"))
	line, _, _ := strings.Cut(string(content), "\n")
	pid, _ := strconv.Atoi(line)
	return pid
}

func (c *cluster) remove(ctx context.Context) (err error) {
	if c.folder == "" {
		return nil
	}
	if c.pid() != 0 {
		err = c.crash(context.WithoutCancel(ctx))
	}
	return errors.Join(err, os.RemoveAll(c.folder))
}
