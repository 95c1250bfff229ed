package engine_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/testdata/must"
)

// A package or a type that outgrows these has taken on a second job: split that off.
const (
	mostPackageLines = 3500
	mostEngineLines  = 1000
	mostMethods      = 30
)

func TestNoPackageOrTypeOutgrowsItsLimit(t *testing.T) {
	files := token.NewFileSet()
	lines := map[string]int{}
	methods := map[string]int{}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		folder := filepath.ToSlash(must.Get(filepath.Rel("..", filepath.Dir(path))))
		lines[folder] += files.File(file.Pos()).LineCount()
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv != nil {
				methods[folder+"."+typeName(function.Recv.List[0].Type)]++
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if n := lines["engine"]; n == 0 || n >= mostEngineLines {
		t.Errorf("engine has %d lines", n)
	}
	for folder, n := range lines {
		if n > mostPackageLines {
			t.Errorf("%s has %d lines, and the limit is %d", folder, n, mostPackageLines)
		}
	}
	for name, n := range methods {
		if n > mostMethods {
			t.Errorf("%s has %d methods, and the limit is %d", name, n, mostMethods)
		}
	}
}

// typeName is that of a receiver, without its star and type parameters.
func typeName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
