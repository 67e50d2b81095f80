package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// writeNotices gathers the licences of Go and of each module that is linked in on any system. Most require that they go with a binary.
func writeNotices(path string) error {
	folders, err := linkedModules()
	if err != nil {
		return err
	}
	notices := "Afterword's binary includes the following software, each under its own terms.\n"
	licence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		files, err := os.ReadDir(folders[module])
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return file.IsDir() || !licence.MatchString(file.Name()) })
		if len(files) == 0 {
			return fmt.Errorf("%s has no licence file in %s", module, folders[module])
		}
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(folders[module], file.Name()))
			if err != nil {
				return err
			}
			notices += fmt.Sprintf("\n======== %s: %s ========\n\n%s\n", module, file.Name(), strings.TrimSpace(string(text)))
		}
	}
	return os.WriteFile(path, []byte(notices), 0o644)
}

// linkedModules maps each module's path and version to its folder.
func linkedModules() (map[string]string, error) {
	const template = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}={{.Dir}}{{end}}{{else}}Go={{.Root}}{{end}}`
	folders := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", template, "./cmd/afterword")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		output, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("listing the modules for %s: %w", system, err)
		}
		for line := range strings.Lines(string(output)) {
			if module, folder, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
				folders[module] = folder
			}
		}
	}
	return folders, nil
}
