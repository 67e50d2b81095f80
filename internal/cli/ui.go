package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/server"
	"github.com/afterword/afterword/internal/server/dashboard"
)

type uiOptions struct {
	port uint16
	open bool
}

func (a *app) uiCommand() *cobra.Command {
	var options uiOptions
	command := &cobra.Command{
		Use: "ui", Short: "Show the dashboard in a browser", Args: noArguments, SuggestFor: []string{"dashboard", "web"},
		Long: `Serve the dashboard on the loopback until you press Ctrl-C, and print a link that signs one browser in.
When the store is a server, print the address of its dashboard.`,
		Example: "  afterword ui --open\n  afterword ui --port 7464   # behind ssh -L 7464:127.0.0.1:7464",
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(command.Context())
			defer stop()
			if err := a.openWorkspace(); err != nil {
				return err
			}
			if connect.IsServer(a.workspace) {
				return a.pointToServer(options)
			}
			return a.serveDashboard(ctx, options)
		},
	}
	command.Flags().Uint16Var(&options.port, "port", 0, "listen on this `PORT`, not on any free one")
	command.Flags().BoolVar(&options.open, "open", false, "also open the link in your browser")
	return command
}

func (a *app) pointToServer(options uiOptions) error {
	address, err := url.Parse(a.workspace.Config.Store)
	if err != nil {
		return afterword.Errorf(afterword.Invalid, "the store must be a URL such as https://afterword.example.com")
	}
	address.User = nil
	return a.offerLink(address.JoinPath("/").String(), "The store is a server, which has its own dashboard. Sign in there with your token.", options)
}

func (a *app) serveDashboard(ctx context.Context, options uiOptions) (err error) {
	store, err := connect.Engine(a.workspace, connect.Options{Getenv: a.getenv, Warn: a.warn})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	caller := connect.Caller(a.workspace, a.connectOptions())
	found, err := afterword.NewClient(store.Transport(op.Owner()), caller).Project(ctx)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(options.port))))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	defer listener.Close()

	link := dashboard.NewLink(afterword.Caller{Project: cmp.Or(found.Project.ID, found.Project.Name), Actor: caller.Actor, Settings: caller.Settings})
	if err := a.offerLink(link.URL("http://"+listener.Addr().String()), "The link works once. Press Ctrl-C to stop.", options); err != nil {
		return err
	}
	return server.Run(ctx, listener, nil, server.Options{Engine: store, Version: version(), Authenticate: link.Authenticate, Dashboard: link.Handler()})
}

// offerLink keeps standard output to the link alone, for scripts.
func (a *app) offerLink(link, advice string, options uiOptions) error {
	if err := a.print(map[string]string{"url": link}, func(p *printer) { p.linef("%s", link) }); err != nil {
		return err
	}
	if !a.json {
		fmt.Fprintln(a.stderr, advice)
	}
	if !options.open {
		return nil
	}
	opener := browserCommand(link)
	if err := opener.Start(); err != nil {
		a.warn("open the link yourself, since no browser could be started: " + err.Error())
		return nil
	}
	go func() { _ = opener.Wait() }() // the link is printed, however the opener fares
	return nil
}

func browserCommand(link string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", link)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	}
	return exec.Command("xdg-open", link)
}
