package secret

import "strings"

// class is what a name says about its value.
type class int

const (
	harmless class = iota
	password       // chosen by a person, so it may look like any word
	key            // issued by a machine
	token          // like a key, but parsers and paginators use the word too
	header         // a scheme, then the credential
)

var nameEndings = [...]struct {
	ending string
	class  class
}{
	{"password", password}, {"passwd", password}, {"passphrase", password},
	{"secret", key}, {"apikey", key}, {"accesskey", key}, {"secretkey", key}, {"privatekey", key},
	{"signingkey", key}, {"encryptionkey", key}, {"accountkey", key}, {"masterkey", key}, {"authkey", key},
	{"licensekey", key}, {"appkey", key}, {"subscriptionkey", key}, {"secretkeybase", key},
	{"token", token}, {"credential", token}, {"credentials", token}, {"amzsignature", token},
	{"authorization", header},
}

// classify reads the end of a name, whatever its style: DB_PASSWORD, clientSecret, X-Api-Key.
func classify(name string) class {
	for _, n := range nameEndings {
		if endsWith(name, n.ending) {
			return n.class
		}
	}
	// Short endings count only as whole words: DB_PASS, but not "bypass" or a test's "PASS".
	last := name[skipBack(name, len(name), isLetter):]
	switch {
	case oneOf(last, "pass", "pwd", "pw") && last != name && !strings.HasPrefix(name, "-"), name == "pwd", name == "Pwd":
		return password
	case oneOf(last, "auth", "sig"), last == "KEY" && last != name:
		return token
	}
	return harmless
}

// endsWith compares without case and separators; ending is in lower case.
func endsWith(name, ending string) bool {
	i := len(name)
	for j := len(ending) - 1; j >= 0; j-- {
		i = skipBack(name, i, func(c byte) bool { return !isAlnum(c) })
		if i == 0 || name[i-1]|0x20 != ending[j] {
			return false
		}
		i--
	}
	return true
}

// isVariable reports whether name is written like an environment variable.
func isVariable(name string) bool {
	return name != "" && isUpper(name[0]) && every(name, func(c byte) bool { return isUpperOrDigit(c) || c == '_' })
}
