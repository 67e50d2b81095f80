// Package e2e drives the real agent clients against a mock model. Its tests are behind the build
// tag e2e, and .ci/agents.sh installs the clients and runs them.
package e2e
