package hub

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

const (
	sha1Digits   = 2 * sha1.Size
	sha256Digits = 2 * sha256.Size
)

// checksum is what Hugging Face gives as a file's ETag: the SHA-256 of a large file, or the
// git object id of a small one. It is empty if the hub gave neither.
type checksum string

// checksumOf ignores the ETag of a storage server that the hub redirected to: that is a hash of another kind.
func checksumOf(response *http.Response, hubHost string) checksum {
	tag := firstHeader(response, "X-Linked-Etag")
	if tag == "" && response.StatusCode < http.StatusBadRequest && response.Request.URL.Host == hubHost {
		tag = response.Header.Get("Etag")
	}
	tag = strings.ToLower(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`))
	if !isHex(tag, sha1Digits) && !isHex(tag, sha256Digits) {
		return ""
	}
	return checksum(tag)
}

func (c checksum) matches(path string) (bool, error) {
	if c == "" {
		return true, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	hash := sha256.New()
	if len(c) == sha1Digits {
		hash = sha1.New()
		hash.Write(fmt.Appendf(nil, "blob %d\x00", sizeOf(path)))
	}
	_, err = io.Copy(hash, f)
	return checksum(hex.EncodeToString(hash.Sum(nil))) == c, err
}

// firstHeader returns a header of the earliest response that has it, in a chain of redirects.
func firstHeader(response *http.Response, name string) (value string) {
	for ; response != nil; response = response.Request.Response {
		value = cmp.Or(response.Header.Get(name), value)
	}
	return value
}

func isHex(s string, digits int) bool {
	_, err := hex.DecodeString(s)
	return err == nil && len(s) == digits
}
