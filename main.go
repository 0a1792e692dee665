// Command fanout is an agent, with helpers, for people who build electronics and firmware.
package main

import (
	"os"

	"fanout/app"
	"fanout/frontend"
)

func main() { os.Exit(app.Main(frontend.Files())) }
