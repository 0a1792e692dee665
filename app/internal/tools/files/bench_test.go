package files

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/helpers/tool"
)

// BenchmarkSearch gives the time for each file, which must not grow with the project.
func BenchmarkSearch(b *testing.B) {
	project, made := b.TempDir(), 0
	source := []byte(strings.Repeat("static int counter = 0;\n", 20))
	for _, size := range []int{20_000, 200_000} {
		for ; made < size; made++ {
			dir := filepath.Join(project, fmt.Sprintf("module%d/driver%d", made/2000, made/50))
			if made%50 == 0 {
				_ = os.MkdirAll(dir, 0o755)
			}
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("file%d.c", made)), source, 0o644); err != nil {
				b.Fatal(err)
			}
		}
		for _, each := range New(Options{}).Tools() {
			pattern, ok := map[string]string{"glob": "**/*.h", "grep": "watchdog"}[each.Name]
			if !ok {
				continue
			}
			arguments, _ := json.Marshal(args{"pattern": pattern})
			b.Run(fmt.Sprint(each.Name, "/", size), func(b *testing.B) {
				for b.Loop() {
					action, err := each.Prepare(b.Context(), tool.Env{Project: project}, arguments)
					if err == nil {
						_, err = action.Run(b.Context())
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/file")
			})
		}
	}
}
