package faillog

import (
	"path"
	"slices"
	"strings"
)

const maxFiles = 10

var (
	// filePath is a path with a source file's extension.
	filePath = newPattern(`(?:[A-Za-z]:[\\/])?[\pL\pN_@+./\\~-]*[\pL\pN_]\.(?:go|mod|pyi?|pyx|[cm]?[jt]sx?|vue|svelte|es6|coffee|rs|java|kts?|scala|sbt|groovy|gradle|clj[sc]?|[ch]|cc|cpp|cxx|hpp|hh|mm?|swift|cs|fs|csproj|rb|rake|erb|php|exs?|[eh]rl|hs|ml|lua|p[lm]|R|jl|dart|zig|sh|bash|bats|psm?1|sql|proto|tf|tex|s?css|sass|less|html|md|rst|org|json|ya?ml|toml|xml|cmake|txt|vim|el)\b`)
	// workspace is the folder that a CI service checks a repository out to.
	workspace = newPattern(`(?i)(?:file://)?(?:/(?:home|Users)/runner/work/[^/\s]+/[^/\s]+|/__w/[^/\s]+/[^/\s]+|\b[a-z]:[\\/]a[\\/][^\\/\s]+[\\/][^\\/\s]+|/(?:home|Users)/travis/(?:build|gopath/src/[^/\s]+)/[^/\s]+/[^/\s]+|\B/builds/[^/\s]+/[^/\s]+|/github/workspace|/home/circleci/(?:project|repo)|/home/vsts/work/\d+/s|/var/(?:lib/jenkins|jenkins_home)/workspace/[^/\s]+|\B/(?:usr/src/)?app)[\\/]`)
	pathEnd   = newPattern(`[\w./-]$`)
	// libraryFrame is a frame of the JVM or a test framework, whose file has no folder to tell it by.
	libraryFrame = newPattern(`^at (?:app//)?(?:java[x.]|jdk\.|sun\.|scala\.|kotlinx?\.|clojure\.|junit\.|org\.(?:junit|apache|gradle|springframework|scalatest|mockito|assertj|hamcrest|testng)\.)`)
	diffHeader   = newPattern(`^(?:diff --git|---|\+\+\+) [ab]/`)
	// foreign is a path that is not the project's own.
	foreign = newPattern(`^(?:[/~]|\.\./|[A-Za-z]:|internal/(?:modules|process)/\S+js$|(?:testing|runtime|reflect)/\w+\.go$|[\w-]+\.(?:com|org|io|net|dev)/)|(?:^|/)(?:node_modules|site-packages|vendor|\.venv|\.tox|\.cargo)/|^(?:Node|Next|Vue)\.js$`)
)

// filesIn lists the project's files that the lines name, in order of appearance.
func filesIn(lines []string, root string) []string {
	files := []string{}
	for _, text := range lines {
		if libraryFrame.matches(text) {
			continue
		}
		text = relativize(text, root)
		for _, at := range filePath.regexp().FindAllStringIndex(text, -1) {
			name := path.Clean(strings.ReplaceAll(text[at[0]:at[1]], `\`, "/"))
			if diffHeader.matches(text) {
				name = strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/")
			}
			if len(files) < maxFiles && isFile(name, text[:at[0]], text[at[1]:]) && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	// A file that is named both with and without its folder is one file.
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		return slices.ContainsFunc(files, func(other string) bool { return strings.HasSuffix(other, "/"+name) })
	})
}

// isFile tells a file from a URL, or from code such as `res.json()` or `self.c`.
func isFile(name, before, after string) bool {
	if foreign.matches(name) || strings.HasSuffix(before, "node:") {
		return false
	}
	located := len(after) > 1 && (after[0] == ':' || after[0] == '(') && (isDigit(after[1]) || after[1] == ':' || after[1] == '[' || after[1] == '(')
	if located || strings.Contains(name, "/") && !strings.HasPrefix(after, "/") {
		return true
	}
	isCode := after != "" && strings.ContainsRune("(.[/-", rune(after[0]))
	return !isCode && len(path.Ext(name)) > 2 && strings.Count(name, ".") <= 2
}

// relativize removes the checkout's folder from the paths in text.
func relativize(text, root string) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	if root = strings.TrimRight(root, `/\`); root != "" {
		text = cutFolder(cutFolder(cutFolder(text, "file://"+root+"/"), root+"/"), root+`\`)
	}
	return workspace.regexp().ReplaceAllString(text, "")
}

// cutFolder removes folder wherever a path starts with it, and not from the middle of one.
func cutFolder(text, folder string) string {
	parts := strings.Split(text, folder)
	var out strings.Builder
	for i, part := range parts {
		if i > 0 && (parts[i-1] == "" && i > 1 || pathEnd.matches(parts[i-1])) {
			out.WriteString(folder)
		}
		out.WriteString(part)
	}
	return out.String()
}
