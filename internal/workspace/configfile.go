package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/textfile"
)

const maxConfigSize = 256 << 10

// configFile applies what is right in one file to a Config, and gathers all that is wrong with it.
type configFile struct {
	path     string
	trusted  bool                // it is the user's own
	getenv   func(string) string // for the user's file
	userPath string              // for a repository's file: where its refused keys belong

	source   string
	lines    keyLines
	problems []problem
}

type problem struct {
	line int
	text string
}

// read leaves the source empty when there is no such file.
func (f *configFile) read() error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) || !isFolder(filepath.Dir(f.path)) {
		return nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return afterword.Errorf(afterword.Invalid, "%s is not a regular file; remove it", f.path)
	}
	if f.source, _, err = textfile.Read(f.path, maxConfigSize); err != nil {
		return afterword.Errorf(afterword.Invalid, "cannot read the configuration: %v", err)
	}
	return nil
}

// apply returns the file's mistakes.
func (f *configFile) apply(c *Config) error {
	var document map[string]any
	if err := toml.Unmarshal([]byte(f.source), &document); err != nil {
		f.applyDocument(c, salvage(f.source))
		return f.syntaxError(err)
	}
	f.lines = findKeyLines(f.source)
	f.applyDocument(c, document)
	return f.err()
}

func (f *configFile) applyDocument(c *Config, document map[string]any) {
	tuning := tuningSettings(c)
	top, memory := map[string]setter{}, maps.Clone(tuning)
	for name := range tuning {
		top[name] = refuse("belongs in the [memory] table; add a line [memory] above it")
	}
	top["memory"] = f.table([]string{"memory"}, memory)
	top["plugins"] = refuse("is piloop's table: write [memory] in place of [plugins.memory], and leave its other plugins out")
	top["project"] = text(&c.Project)
	memory["project"] = refuse("is a top-level key; move it above the [memory] line")
	if f.trusted {
		top["project"] = refuse("would join all your repositories; set it in a repository's " + ConfigFile)
		memory["project"] = top["project"]
	}
	maps.Copy(top, f.userOnly(c))
	maps.Copy(memory, f.userOnly(c, "memory"))
	f.applyTable(nil, top, document)
}

// userOnly returns the settings that only the user's file may hold, as seen from the table at parent.
func (f *configFile) userOnly(c *Config, parent ...string) map[string]setter {
	settings := userSettings(c, f.getenv)
	settings["prices"] = f.prices(c, slices.Concat(parent, []string{"prices"}))
	settings["webhooks"] = f.webhooks(c, slices.Concat(parent, []string{"webhooks"}))
	if !f.trusted {
		for name := range settings {
			settings[name] = refuse("is not allowed in a repository's file, which arrives with every clone; move it to " + f.userPath)
		}
	}
	settings["token"] = refuse("is not allowed in a file; set AFTERWORD_TOKEN instead")
	return settings
}

func (f *configFile) prices(c *Config, key []string) setter {
	return func(value any) error {
		models, ok := value.(map[string]any)
		if !ok {
			return errors.New(`must hold a table for each model, such as [prices."my-model"]`)
		}
		c.Prices = map[string]Price{}
		for model, fields := range models {
			var price Price
			modelKey := slices.Concat(key, []string{model})
			if err := f.table(modelKey, priceSettings(&price))(fields); err != nil {
				f.report(modelKey, "%s %v", strings.Join(modelKey, "."), err)
			}
			c.Prices[model] = price
		}
		return nil
	}
}

func (f *configFile) webhooks(c *Config, key []string) setter {
	return func(value any) error {
		if fields, ok := value.(map[string]any); ok && len(fields) > 0 && fields["url"] == nil {
			f.report(key, "webhooks needs a url")
		} else if ok && len(fields) > 0 && fields["secret"] == nil {
			f.report(key, "webhooks needs a secret, with which each delivery is signed")
		}
		return f.table(key, webhookSettings(&c.Webhooks))(value)
	}
}

func refuse(reason string) setter {
	return func(any) error { return errors.New(reason) }
}

func (f *configFile) table(key []string, settings map[string]setter) setter {
	return func(value any) error {
		fields, ok := value.(map[string]any)
		if !ok {
			return fmt.Errorf("must be a table, written [%s]", strings.Join(key, "."))
		}
		f.applyTable(key, settings, fields)
		return nil
	}
}

func (f *configFile) applyTable(parent []string, settings map[string]setter, fields map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		key := slices.Concat(parent, []string{name})
		if set, known := settings[name]; !known {
			f.report(key, "unknown key %q; %s", name, advise(parent, name, slices.Sorted(maps.Keys(settings))))
		} else if err := set(fields[name]); err != nil {
			f.report(key, "%s %v", name, err)
		}
	}
}

// advise says what to do about an unknown key.
func advise(parent []string, name string, known []string) string {
	if near := suggest.Nearest(name, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if slices.Contains(parent, "prices") {
		return `a price has input, output, cache_read and cache_write, and a model's name needs quotes: [prices."model-1.5"]`
	}
	return "remove it, or see docs/configuration.md for the keys"
}

func (f *configFile) report(key []string, format string, args ...any) {
	f.problems = append(f.problems, problem{f.lines.of(key), f.place(key) + ": " + fmt.Sprintf(format, args...)})
}

func (f *configFile) place(key []string) string {
	return fmt.Sprintf("%s, line %d", f.path, f.lines.of(key))
}

// err lists the first problems, in the order of the file.
func (f *configFile) err() error {
	const most = 10
	if len(f.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(f.problems, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	var lines []string
	for _, p := range f.problems[:min(len(f.problems), most)] {
		lines = append(lines, p.text)
	}
	return afterword.Errorf(afterword.Invalid, "%s", strings.Join(lines, "\n"))
}

func (f *configFile) syntaxError(err error) error {
	place := f.path
	cause := strings.TrimPrefix(err.Error(), "toml: ") + `; a setting looks like key = "text" or key = 12`
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		place = fmt.Sprintf("%s, line %d", f.path, line)
		if lines := strings.Split(f.source, "\n"); line >= 1 && line <= len(lines) && strings.ContainsAny(lines[line-1], "\u00a0“”‘’") {
			cause = "it has a no-break space or curly quotes, as pasted text does; type them again as plain ones"
		}
	}
	return afterword.Errorf(afterword.Invalid, "%s: not valid TOML: %s", place, cause)
}
