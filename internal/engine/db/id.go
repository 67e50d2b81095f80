package db

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"strings"
)

// NewID returns an id such as "n_k3f5a2b7c4d". Its 55 random bits keep ids apart across stores.
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:11]) }

// DerivedID is [NewID] that gives the same id for the same seed.
func DerivedID(prefix, seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return prefix + "_" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:11])
}
