// Package team owns what a shared store adds: tokens, receipts for retried writes, and the webhook's outbox.
package team

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the engine's part for teams. None of its data is exported.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("create_token", "Make a token. Its secret is shown once.", createToken).ForAdmins().OnWholeStore().WithSecretResponse(),
			op.Read("list_tokens", "List the tokens, without their secrets.", listTokens).ForAdmins().OnWholeStore(),
			op.Write("revoke_token", "End a token.", revokeToken).ForAdmins().OnWholeStore(),
			op.Read("whoami", "Describe the caller's token.", whoAmI).OnWholeStore(),
		},
		Forget: func(c *op.Call, id string) error { return cmp.Or(forgetResponses(c), forgetEvents(c, id)) },
	}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

func tokens(tx *db.Tx, condition string, args ...any) ([]wire.Token, error) {
	return db.All(tx, func(row db.Row) (t wire.Token, err error) {
		err = row.Scan(&t.Name, &t.Role, db.JSON{Pointer: &t.Only}, &t.CreatedBy, (*db.Time)(&t.CreatedAt))
		return t, err
	}, `SELECT name, role, projects, created_by, created_at FROM tokens WHERE `+condition+` ORDER BY name`, args...)
}

// Authenticate returns the holder of a token's secret.
func Authenticate(tx *db.Tx, secret string) (op.Principal, error) {
	found, err := tokens(tx, `digest = $1`, digest(secret))
	if err != nil {
		return op.Principal{}, err
	}
	if len(found) == 0 {
		return op.Principal{}, afterword.Errorf(afterword.Unauthorized,
			"the token is wrong or was revoked: check AFTERWORD_TOKEN, or ask an administrator for a new one")
	}
	return op.Principal{Name: found[0].Name, Role: op.Role(found[0].Role), Only: found[0].Only}, nil
}

// manage returns all tokens, to a caller who may see them.
func manage(c *op.Call) ([]wire.Token, error) {
	if err := c.Principal.RequireUnlimited("managing tokens"); err != nil {
		return nil, err
	}
	if c.Writable() {
		if err := c.Lock("tokens"); err != nil {
			return nil, err
		}
	}
	return tokens(c.Tx, `1 = 1`)
}

func checkToken(token wire.Token) error {
	unfit := func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune("-_.@+ ", char)
	}
	if token.Name == "" || len(token.Name) > 100 || strings.ContainsFunc(token.Name, unfit) {
		return afterword.Errorf(afterword.Invalid, "a token's name is 1 to 100 letters, digits, spaces and - _ . @ +; it becomes the author of what the token writes")
	}
	if slices.Contains(token.Only, "") {
		return afterword.Errorf(afterword.Invalid, "an empty project is among the token's limits: name it, or leave --only out for all projects")
	}
	return suggest.OneOf("role", op.Role(token.Role), op.RoleRead, op.RoleWrite, op.RoleAdmin)
}

// limitTo returns what stands for a project among a token's limits. A project with no name or remote is listed under
// its folder, which any caller can claim, so its id is kept instead.
func limitTo(c *op.Call, name string) (string, error) {
	stored, found, err := project.Named(c.Tx, name)
	if found && !stored.Called(name) {
		return stored.ID, err
	}
	return name, err
}

func createToken(c *op.Call, request wire.CreateTokenRequest) (response wire.CreateTokenResponse, err error) {
	token := wire.Token{Name: strings.TrimSpace(request.Name), Role: request.Role, Only: []string{}, CreatedBy: c.Caller.Actor, CreatedAt: c.Now}
	for _, name := range request.Only {
		limit, err := limitTo(c, strings.TrimSpace(name))
		if err != nil {
			return response, err
		}
		token.Only = append(token.Only, limit)
	}
	existing, err := manage(c)
	if err := cmp.Or(err, checkToken(token)); err != nil {
		return response, err
	}
	if slices.ContainsFunc(existing, func(t wire.Token) bool { return strings.EqualFold(t.Name, token.Name) }) {
		return response, afterword.Errorf(afterword.Conflict, "a token named %q exists: to replace it, revoke it first", token.Name)
	}
	secret := "awt_" + strings.ToLower((rand.Text() + rand.Text())[:40])
	err = c.Exec(`INSERT INTO tokens (digest, name, role, projects, created_by, created_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		digest(secret), token.Name, token.Role, db.JSON{Pointer: &token.Only}, token.CreatedBy, db.Time(token.CreatedAt))
	return wire.CreateTokenResponse{Token: token, Secret: secret}, err
}

func listTokens(c *op.Call, _ wire.None) (wire.TokensResponse, error) {
	all, err := manage(c)
	return wire.TokensResponse{Tokens: all}, err
}

func revokeToken(c *op.Call, request wire.RevokeTokenRequest) (response wire.RevokeTokenResponse, err error) {
	existing, err := manage(c)
	if err != nil {
		return response, err
	}
	at := slices.IndexFunc(existing, func(t wire.Token) bool { return strings.EqualFold(t.Name, request.Name) })
	if at < 0 {
		return response, afterword.Errorf(afterword.NotFound, "there is no token named %.100q; `afterword token list` shows their names", request.Name)
	}
	return wire.RevokeTokenResponse{Revoked: existing[at].Name}, c.Exec(`DELETE FROM tokens WHERE name = $1`, existing[at].Name)
}

func whoAmI(c *op.Call, _ wire.None) (wire.Token, error) {
	return wire.Token{Name: c.Principal.Name, Role: string(c.Principal.Role), Only: c.Principal.Only}, nil
}
