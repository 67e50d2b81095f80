package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/afterword/afterword"
)

// grace is how long the requests in flight have to finish when a server stops.
const grace = 30 * time.Second

// Run serves until the context ends, and then lets the requests in flight finish. With a TLS configuration it serves HTTPS.
func Run(ctx context.Context, listener net.Listener, encryption *tls.Config, options Options) error {
	options.fillDefaults()
	httpServer := &http.Server{
		Handler: New(options), TLSConfig: encryption, ErrorLog: slog.NewLogLogger(options.Logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: options.Timeout, WriteTimeout: options.Timeout + grace,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() {
		if encryption != nil {
			failed <- httpServer.ServeTLS(listener, "", "")
		} else {
			failed <- httpServer.Serve(listener)
		}
	}()
	sweep := time.NewTicker(10 * time.Minute)
	defer sweep.Stop()
	for {
		select {
		case err := <-failed:
			return err
		case <-sweep.C:
			if err := options.Engine.ExpireReceipts(ctx); err != nil && ctx.Err() == nil {
				options.Logger.Warn("old receipts were not deleted", "error", err)
			}
		case <-ctx.Done():
			options.Logger.Info("stopping")
			deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
			defer cancel()
			if err := httpServer.Shutdown(deadline); err != nil {
				return errors.Join(afterword.Errorf(afterword.Internal, "requests were still running after %s, and were cut off", grace), httpServer.Close())
			}
			return nil
		}
	}
}
