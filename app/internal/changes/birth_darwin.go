package changes

import "golang.org/x/sys/unix"

// birthOf returns when a file was made, or 0.
func birthOf(path string) int64 {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return 0
	}
	return st.Btim.Nano()
}
