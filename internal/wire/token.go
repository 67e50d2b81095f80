package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// Token describes a token, without its secret.
type Token struct {
	Name string `json:"name"`
	Role string `json:"role"` // read, write or admin
	// Only limits it to these projects, each given by its name, remote or id.
	Only      []string  `json:"only"`
	CreatedBy string    `json:"created_by,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// CreateTokenRequest describes a new token.
type CreateTokenRequest struct {
	Name string   `json:"name"`
	Role string   `json:"role"`
	Only []string `json:"only,omitempty"`
}

// CreateTokenResponse holds the secret, which is never shown again.
type CreateTokenResponse struct {
	Token
	Secret string `json:"token"`
}

// CreateToken makes a token for a server.
func CreateToken(ctx context.Context, client *afterword.Client, request CreateTokenRequest) (CreateTokenResponse, error) {
	return call[CreateTokenResponse](ctx, client, "create_token", request)
}

// TokensResponse lists tokens by name.
type TokensResponse struct {
	Tokens []Token `json:"tokens"`
}

// ListTokens returns the store's tokens.
func ListTokens(ctx context.Context, client *afterword.Client) (TokensResponse, error) {
	return call[TokensResponse](ctx, client, "list_tokens", None{})
}

// RevokeTokenRequest names a token.
type RevokeTokenRequest struct {
	Name string `json:"name"`
}

// RevokeTokenResponse names the token that no longer works.
type RevokeTokenResponse struct {
	Revoked string `json:"revoked"`
}

// RevokeToken ends a token at once, on every server.
func RevokeToken(ctx context.Context, client *afterword.Client, request RevokeTokenRequest) (RevokeTokenResponse, error) {
	return call[RevokeTokenResponse](ctx, client, "revoke_token", request)
}
