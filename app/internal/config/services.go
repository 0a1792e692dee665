package config

import (
	"slices"
	"strings"
)

// ServiceVariables names the keys of distributors and search engines. Each is
// stored like a provider's, under its variable's name.
func ServiceVariables() []string {
	return []string{"DIGIKEY_CLIENT_ID", "DIGIKEY_CLIENT_SECRET", "MOUSER_API_KEY", "BRAVE_API_KEY"}
}

// Variable reads the environment, with a service's stored key standing in for its unset variable.
func (s *Store) Variable(name string) string {
	if !slices.Contains(ServiceVariables(), name) {
		return strings.TrimSpace(s.getenv(name))
	}
	key, _ := s.Key(name)
	return key
}
