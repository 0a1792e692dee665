// Command typecheck checks the program's types as built for another system, in a tenth of the time that compiling it takes.
//
// Usage: typecheck GOOS TAGS
package main

import (
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	loaded, err := packages.Load(&packages.Config{
		// With the syntax of every dependency, none of them has to be compiled.
		Mode:       packages.LoadAllSyntax,
		Env:        append(os.Environ(), "GOOS="+os.Args[1], "CGO_ENABLED=0"),
		BuildFlags: []string{"-tags", os.Args[2]},
	}, "./...")
	if err != nil {
		log.Fatal(err)
	} else if packages.PrintErrors(loaded) > 0 {
		os.Exit(1)
	}
}
