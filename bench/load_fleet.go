package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// replica is one `afterword serve`.
type replica struct {
	process *exec.Cmd
	host    string
}

func startReplica(ctx context.Context, binary string, box *sandbox) (*replica, error) {
	log, err := os.CreateTemp(box.root, "serve-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	r := &replica{process: exec.CommandContext(ctx, binary, "serve", "--addr", "127.0.0.1:0", "--rate", "0")}
	r.process.Dir, r.process.Env, r.process.Stderr = box.repository, box.env, log
	stdout, err := r.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := r.process.Start(); err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	var found bool
	if _, r.host, found = strings.Cut(strings.TrimSpace(line), "http://"); !found {
		r.kill()
		said, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("the server did not start: %s%s", line, said)
	}
	return r, nil
}

// kill gives the server no chance to finish its requests. Killing it again does nothing.
func (r *replica) kill() {
	_ = r.process.Process.Kill()
	_ = r.process.Wait()
}

// While the network is faulty, it loses one in loseEvery of the answers to writes.
const loseEvery = 5

// network is what all the clients share between them and the servers.
type network struct {
	http.RoundTripper
	replicas []*replica
	// faulty makes it lose answers to writes that were done. A kill alone seldom falls between a commit and its answer.
	faulty                atomic.Bool
	writes, lost, retries atomic.Int64
}

// route stands in for a load balancer: it keeps one client on a server until that fails it.
type route struct {
	*network
	replica int
}

func (r *route) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Host = r.replicas[r.replica%len(r.replicas)].host
	response, err := r.network.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusOK && r.loses(request) {
		_, _ = io.Copy(io.Discard, response.Body)
		response, err = nil, errors.Join(errors.New("the answer was lost"), response.Body.Close())
		r.lost.Add(1)
	}
	if err != nil || response.StatusCode == http.StatusServiceUnavailable {
		r.retries.Add(1)
		r.replica++
	}
	return response, err
}

func (n *network) loses(request *http.Request) bool {
	writes := request.URL.Path == "/v1/remember" || request.URL.Path == "/v1/append_journal"
	return writes && n.faulty.Load() && n.writes.Add(1)%loseEvery == 1
}

// cpuOf adds up the CPU time of a process and of its children, living or ended. Without Linux's /proc it is zero.
func cpuOf(pid int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	wanted := strconv.Itoa(pid)
	for _, path := range paths {
		content, _ := os.ReadFile(path) // the process may have ended
		stat := string(content)
		// After the name, which may hold spaces, come the state and the parent; the four times are the 12th to the 15th.
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
		if len(fields) < 15 || fields[1] != wanted && !strings.HasPrefix(stat, wanted+" ") {
			continue
		}
		for _, field := range fields[11:15] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}
