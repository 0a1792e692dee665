package config

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"fanout/helpers/say"
)

// MCPServer is an MCP server that the user entered in Settings.
type MCPServer struct {
	Name string `json:"name"`
	// Command is a whole command line. A server has that or a URL.
	Command string `json:"command,omitempty"`
	URL     string `json:"url,omitempty"`
	// Values are the variables of a Command, or the headers for a URL.
	Values []MCPValue `json:"values,omitempty"`
	Off    bool       `json:"off,omitempty"`
	// Key names the stored key that holds the secret Values. It changes when they do.
	Key string `json:"key,omitempty"`
}

// MCPValue is a variable or a header. Once saved, a secret one has no Value.
type MCPValue struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Secret bool   `json:"secret,omitempty"`
}

// MCPValues returns a server's secret values by name. It may wait for the keyring.
func (s *Store) MCPValues(key string) (values map[string]string, err error) {
	if key == "" {
		return nil, nil
	}
	if stored, _ := s.Key(key); json.Unmarshal([]byte(stored), &values) != nil {
		return nil, say.Errorf("its secret values cannot be read; unlock the keyring, or enter them again in Settings")
	}
	for _, value := range values {
		for _, form := range SecretForms(value) {
			s.seen.Store(form, true)
		}
	}
	return values, nil
}

// SecretForms returns a value and, for one such as "Bearer TOKEN", the token.
func SecretForms(value string) []string {
	if words := strings.Fields(value); len(words) == 2 {
		return []string{value, words[1]}
	}
	return []string{value}
}

// SaveMCP puts a server in the place of the one named former, or adds it. A
// secret with no Value keeps the one that it had.
func (s *Store) SaveMCP(former string, server MCPServer) error {
	saved, err := s.Settings()
	if err != nil {
		return err
	}
	old, _ := saved.withMCP(former)
	if server, err = s.storeSecrets(old, server); err != nil {
		return err
	}
	err = s.Update(func(saved *Settings) { _, saved.MCP = saved.withMCP(former, server) })
	switch {
	case server.Key == old.Key:
		return err
	case err != nil:
		return errors.Join(err, s.dropKey(server.Key))
	}
	return s.dropKey(old.Key)
}

// withMCP returns the server with a name, if any, and the list with others in its place or at the end.
func (s Settings) withMCP(name string, others ...MCPServer) (MCPServer, []MCPServer) {
	if i := slices.IndexFunc(s.MCP, func(server MCPServer) bool { return server.Name == name }); i >= 0 {
		return s.MCP[i], slices.Concat(s.MCP[:i], others, s.MCP[i+1:])
	}
	return MCPServer{}, slices.Concat(s.MCP, others)
}

// storeSecrets moves a server's secret values into a key.
func (s *Store) storeSecrets(old, server MCPServer) (MCPServer, error) {
	server.Values, server.Key = slices.Clone(server.Values), old.Key
	// Switching a server off must work while the keyring is locked.
	if slices.Equal(server.Values, old.Values) {
		return server, nil
	}
	known, _ := s.MCPValues(old.Key) // a value that is needed and missing is reported below
	secrets := map[string]string{}
	for i, value := range server.Values {
		if !value.Secret {
			// A secret is never shown, so it cannot become a plain value by itself.
			if value.Value == "" && slices.Contains(old.Values, MCPValue{Name: value.Name, Secret: true}) {
				return server, say.Errorf("enter the value of %s again, or keep it a secret", value.Name)
			}
			continue
		}
		secrets[value.Name], server.Values[i].Value = cmp.Or(value.Value, known[value.Name]), ""
		if secrets[value.Name] == "" {
			return server, say.Errorf("enter a value for %s", value.Name)
		}
	}
	if len(secrets) == 0 {
		server.Key = ""
	}
	if len(secrets) == 0 || maps.Equal(secrets, known) {
		return server, nil
	}
	data, _ := json.Marshal(secrets) // strings always can be
	server.Key = "mcp/" + rand.Text()[:10]
	_, err := s.SetKey(server.Key, string(data))
	return server, err
}

// RemoveMCP forgets a server and its secret values.
func (s *Store) RemoveMCP(name string) error {
	var old MCPServer
	if err := s.Update(func(saved *Settings) { old, saved.MCP = saved.withMCP(name) }); err != nil {
		return err
	}
	return s.dropKey(old.Key)
}

func (s *Store) dropKey(key string) (err error) {
	if key != "" {
		_, err = s.SetKey(key, "")
	}
	return err
}
