// Command testserver runs a command, a client's tests, against the real server on a scratch store:
//
//	go run ./clients/testserver COMMAND...
//
// The command gets AFTERWORD_STORE, a write token in AFTERWORD_TOKEN, and a read token in READ_TOKEN.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/server"
	"github.com/afterword/afterword/internal/wire"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("usage: testserver COMMAND [ARGUMENTS]")
	}
	scratch, err := os.MkdirTemp("", "afterword-clients")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	store, err := engine.Open(engine.Options{Store: filepath.Join(scratch, "afterword.db")})
	if err != nil {
		return err
	}
	defer store.Close()
	listening := httptest.NewServer(withFaults(server.New(server.Options{Engine: store})))
	defer listening.Close()

	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	command.Env = append(os.Environ(), "AFTERWORD_STORE="+listening.URL, "AFTERWORD_RUN=", "AFTERWORD_WORKER=")
	owner := afterword.NewClient(store.Transport(op.Owner()), afterword.Caller{})
	for variable, request := range map[string]wire.CreateTokenRequest{
		"AFTERWORD_TOKEN": {Name: "orchestrator", Role: "write"}, "READ_TOKEN": {Name: "reader", Role: "read"},
	} {
		token, err := wire.CreateToken(ctx, owner, request)
		if err != nil {
			return err
		}
		command.Env = append(command.Env, variable+"="+token.Secret)
	}
	return command.Run()
}
