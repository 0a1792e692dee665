package cli

import "runtime/debug"

const release = "0.1.0"

// version is the release and, if it was built in a checkout, the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return release + " (" + setting.Value[:min(len(setting.Value), 12)] + ")"
			}
		}
	}
	return release
}
