package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/engine/enginetest"
)

// goExports lists the public packages, from the compiler's own description of them.
func goExports(t *testing.T) listing {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}", ".", "./local")
	list.Dir, list.Stderr = repository, os.Stderr
	l := listing{}
	for line := range strings.Lines(string(enginetest.Must(list.Output())(t))) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(fields[2]) })
		scope := enginetest.Must(compiled.Import(fields[1]))(t).Scope()
		for _, name := range scope.Names() {
			if token.IsExported(name) {
				l.addObject(fields[0]+"."+name, scope.Lookup(name))
			}
		}
	}
	return l
}

func (l listing) addObject(name string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		l.addf("%s const %s = %s", name, spell(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		l.addType(name, object.Type())
	default:
		l.addf("%s %s", name, spell(object.Type()))
	}
}

func (l listing) addType(name string, t types.Type) {
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		// An interface is one line, since a new method breaks whoever implements it.
		l.addf("%s type %s", name, spell(t.Underlying()))
	} else {
		l.addf("%s type struct", name)
		for field := range fields.Fields() {
			if field.Exported() && field.Embedded() {
				l.addf("%s.%s %s, embedded", name, field.Name(), spell(field.Type()))
			} else if field.Exported() {
				l.addf("%s.%s %s", name, field.Name(), spell(field.Type()))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if !method.Obj().Exported() {
			continue
		}
		if types.NewMethodSet(t).Lookup(nil, method.Obj().Name()) != nil {
			l.addf("%s.%s %s, on a value too", name, method.Obj().Name(), spell(method.Type()))
		} else {
			l.addf("%s.%s %s", name, method.Obj().Name(), spell(method.Type()))
		}
	}
}

// spell leaves out the names of parameters, which may change.
func spell(t types.Type) string {
	text := strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), "afterword.", "")
	return regexp.MustCompile(`(\(|, )\w+ `).ReplaceAllString(text, "$1")
}

// environment lists the variables that the product reads, by a literal name or a constant.
func environment(t *testing.T) listing {
	return findInSource(t, "internal", `[gG]etenv\("(\w+)"\)|\w += "(AFTERWORD_[A-Z_]+)"`)
}

// findInSource lists what a pattern's groups match in the product's code, without its tests and their helpers.
func findInSource(t *testing.T, folder, pattern string) listing {
	l, wanted := listing{}, regexp.MustCompile(pattern)
	check(t, filepath.WalkDir(filepath.Join(repository, folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || strings.HasSuffix(filepath.Dir(path), "test") {
			return err
		}
		for _, match := range wanted.FindAllStringSubmatch(readText(t, path), -1) {
			l[strings.Join(match[1:], "")] = true
		}
		return nil
	}))
	return l
}
