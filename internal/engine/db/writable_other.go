//go:build !unix

package db

// writable leaves the question to SQLite where there is no cheap way to ask.
func writable(string) bool { return true }
