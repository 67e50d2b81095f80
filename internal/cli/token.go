package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

func (a *app) tokenCommand() *cobra.Command {
	token := parent("token", "Create, list and revoke the tokens of a server", a.tokenCreateCommand(), &cobra.Command{
		Use: "list", Short: "List the tokens, without their secrets", Args: noArguments, RunE: a.connected(a.listTokens),
	}, &cobra.Command{
		Use: "revoke NAME", Short: "End a token at once", Args: arguments("NAME"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			response, err := wire.RevokeToken(ctx, a.client, wire.RevokeTokenRequest{Name: args[0]})
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) { p.linef("Revoked %s.", oneLine(response.Revoked)) })
		}),
	})
	token.Example = "  afterword token create ci --role write --only github.com/acme/shop\n  afterword token revoke ci"
	return token
}

func (a *app) tokenCreateCommand() *cobra.Command {
	var request wire.CreateTokenRequest
	command := &cobra.Command{
		Use: "create NAME --role read|write|admin", Short: "Create a token, and print its secret once",
		Long: "Create a token, and print its secret once. NAME becomes the author of all that it writes.",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 && command.Flags().Changed("only") {
				return nil // --only a b
			}
			return arguments("NAME")(command, args)
		},
		RunE: a.connected(func(ctx context.Context, args []string) error {
			request.Name, request.Only = args[0], append(request.Only, args[1:]...)
			for i, project := range request.Only {
				if remote := normalizedRemote(project); remote != "" {
					request.Only[i] = remote
				}
			}
			if request.Only != nil && len(request.Only) == 0 {
				request.Only = []string{""} // an empty variable must not mean all projects
			}
			response, err := wire.CreateToken(ctx, a.client, request)
			if err != nil {
				return err
			}
			a.warnOfUnknownProjects(ctx, response.Only)
			if !a.json {
				fmt.Fprintf(a.stderr, "The secret of %s is shown only now. Its holder sets it as AFTERWORD_TOKEN.\n", oneLine(response.Name))
			}
			return a.print(response, func(p *printer) { p.linef("%s", response.Secret) })
		}),
	}
	command.Flags().StringVar(&request.Role, "role", "", "what it may do: `read|write|admin`")
	command.Flags().StringSliceVar(&request.Only, "only", nil, "limit it to this `PROJECT`: a name, remote or id (repeatable)")
	_ = command.MarkFlagRequired("role")
	complete(command, "role", among("read", "write", "admin"))
	complete(command, "only", a.completeProjects)
	return command
}

// warnOfUnknownProjects catches "shop" for "github.com/acme/shop" before the token's holder is refused.
func (a *app) warnOfUnknownProjects(ctx context.Context, names []string) {
	for _, name := range names {
		caller := a.client.Caller()
		caller.Project, caller.Checkout = name, afterword.Checkout{}
		// The secret must be printed whatever happens here.
		if found, err := a.client.As(caller).Project(ctx); err == nil && found.Project.ID == "" {
			a.warn(fmt.Sprintf("no project is called %q yet; `afterword project` in a checkout shows the name to use", name))
		}
	}
}

func (a *app) listTokens(ctx context.Context, _ []string) error {
	response, err := wire.ListTokens(ctx, a.client)
	if err != nil {
		return err
	}
	return a.print(response, func(p *printer) {
		if len(response.Tokens) == 0 {
			p.linef("No tokens yet. `afterword token create NAME --role write` makes one.")
			return
		}
		var rows [][]string
		for _, token := range response.Tokens {
			projects := "all"
			if len(token.Only) > 0 {
				projects = strings.Join(token.Only, ", ")
			}
			rows = append(rows, []string{token.Name, token.Role, token.CreatedAt.Format(time.DateOnly), projects})
		}
		p.table([]column{{title: "NAME", paint: p.cyan}, {title: "ROLE"}, {title: "CREATED", paint: p.dim}, {title: "PROJECTS"}}, rows)
	})
}
