package mcp

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const (
	maxName = 64
	maxSlug = 30
)

// slug is a server's part of its tools' names. It has no double underscore, so
// that a helper type's mcp__server never covers another server.
func slug(name string) string {
	plain := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || !fitsName(r) }), "_")
	if plain == "" || len(plain) > maxSlug {
		return marked(plain, name, maxSlug)
	}
	return plain
}

// rename makes distinct names valid, at most limit long and still distinct.
// One that is fit already never changes, whatever else there is.
func rename(names []string, limit int, fits func(rune) bool) map[string]string {
	renamed, wanted := map[string]string{}, map[string]int{}
	for _, name := range names {
		renamed[name] = strings.Map(func(r rune) rune {
			if fits(r) {
				return r
			}
			return '_'
		}, name)
		wanted[renamed[name]]++
	}
	taken := map[string]bool{}
	for _, name := range names {
		if plain := renamed[name]; plain == "" || len(plain) > limit || plain != name && wanted[plain] > 1 {
			for seed := name; renamed[name] == plain || wanted[renamed[name]] > 0 || taken[renamed[name]]; seed += "+" {
				renamed[name] = marked(plain, seed, limit)
			}
			taken[renamed[name]] = true
		}
	}
	return renamed
}

// marked cuts a name, and ends it with a mark of the original.
func marked(plain, original string, limit int) string {
	sum := sha256.Sum256([]byte(original))
	return strings.TrimLeft(fmt.Sprintf("%s_%x", strings.TrimRight(plain[:min(len(plain), limit-7)], "_"), sum[:3]), "_")
}

func fitsName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
