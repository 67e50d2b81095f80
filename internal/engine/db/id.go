package db

import (
	"crypto/rand"
	"strings"
)

// NewID returns an id such as "n_k3f5a2b7c4d". Its 55 random bits keep ids apart across stores.
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:11]) }
