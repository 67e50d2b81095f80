package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/mcp"
	"github.com/afterword/afterword/internal/server"
	"github.com/afterword/afterword/internal/server/dashboard"
	"github.com/afterword/afterword/internal/wire"
)

type serveOptions struct {
	server.Options
	address, certificate, key string
}

func (a *app) serveCommand() *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use: "serve", Short: "Serve the store to a team: the API, MCP and the dashboard", Args: noArguments,
		Long: `Serve the store that AFTERWORD_STORE names, behind tokens. Several servers can share one PostgreSQL database.
The first line of standard output has the URL. Logs are JSON, on standard error.`,
		Example: `  afterword token create ci --role write && afterword serve
  AFTERWORD_STORE=postgres://afterword@db/afterword afterword serve --addr :7463 --tls-cert cert.pem --tls-key key.pem`,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(command.Context())
			defer stop()
			return a.serve(ctx, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.address, "addr", "127.0.0.1:7463", "listen on `HOST:PORT`")
	flags.StringSliceVar(&options.Hosts, "host", nil, "a `NAME` that clients call this server by (repeatable)")
	flags.StringVar(&options.certificate, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&options.key, "tls-key", "", "the certificate's key, in a PEM `FILE`")
	flags.Float64Var(&options.Rate, "rate", 1000, "allow each token `N` requests a second; 0 for no limit")
	flags.DurationVar(&options.Timeout, "timeout", server.DefaultTimeout, "give each request this `DURATION`")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

// untilInterrupted ends the context at the first signal. A second one ends the process at once.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func (a *app) serve(ctx context.Context, options serveOptions) (err error) {
	if !(options.Rate >= 0) || options.Timeout <= 0 {
		return afterword.Errorf(afterword.Invalid, "--rate must be 0 or more, and --timeout positive")
	}
	if err := a.openWorkspace(); err != nil {
		return err
	}
	options.Version, options.Logger, options.MCP = version(), slog.New(slog.NewJSONHandler(a.stderr, nil)), mcp.Handler
	options.Dashboard = dashboard.Handler()
	warn := func(message string) { options.Logger.Warn(message) }
	if options.Engine, err = connect.Engine(a.workspace, connect.Options{Getenv: a.getenv, Warn: warn}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Engine.Close()) }()
	tokens, err := wire.ListTokens(ctx, afterword.NewClient(options.Engine.Transport(op.Owner()), afterword.Caller{}))
	if err != nil && afterword.ErrorCode(err) != afterword.Unavailable {
		return err
	}
	listener, encryption, listenErr := options.listen()
	if listenErr != nil {
		return listenErr
	}
	scheme := "https"
	if encryption == nil {
		scheme = "http"
	}
	fmt.Fprintf(a.stdout, "listening on %s://%s\n", scheme, listener.Addr())
	if err != nil {
		warn(err.Error() + "; requests get 503 until it is back")
	} else if len(tokens.Tokens) == 0 {
		warn("no one can get in yet: run `afterword token create NAME --role write` on this store")
	}
	if options.AnyAddress && encryption == nil {
		warn("tokens and notes cross the network unencrypted, unless a proxy in front adds TLS: see --tls-cert")
	}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if sender := connect.Webhook(a.workspace, options.Engine, warn); sender != nil {
		background.Go(func() { sender.Run(ctx) })
	}
	return server.Run(ctx, listener, encryption, options.Options)
}

// listen also adds the names that the address and the certificate imply to those that the server answers to.
func (o *serveOptions) listen() (net.Listener, *tls.Config, error) {
	host, _, err := net.SplitHostPort(o.address)
	if err != nil {
		return nil, nil, afterword.Errorf(afterword.Invalid, "--addr is %q, but must be HOST:PORT, such as 127.0.0.1:7463", o.address)
	}
	var encryption *tls.Config
	if o.certificate != "" {
		pair, err := tls.LoadX509KeyPair(o.certificate, o.key)
		if err != nil {
			return nil, nil, afterword.Errorf(afterword.Invalid, "cannot use --tls-cert and --tls-key: %v", err)
		}
		encryption, o.Hosts = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, append(o.Hosts, pair.Leaf.DNSNames...)
	}
	listener, err := net.Listen("tcp", o.address)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	if o.AnyAddress = !listener.Addr().(*net.TCPAddr).IP.IsLoopback(); o.AnyAddress {
		own, _ := os.Hostname() // without it, --host still works
		o.Hosts = append(o.Hosts, host, own)
	}
	return listener, encryption, nil
}
