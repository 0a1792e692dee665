package config

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	system "github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"
)

// The places that a key can come from.
const (
	FromEnvironment = "environment"
	FromKeyring     = "keyring"
	FromFile        = "file"
)

var vendorVariables = map[string]string{"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"}

// ServiceVariables names the keys of distributors and search engines. Each is
// stored like a provider's, under its variable's name.
func ServiceVariables() []string {
	return []string{"DIGIKEY_CLIENT_ID", "DIGIKEY_CLIENT_SECRET", "MOUSER_API_KEY", "BRAVE_API_KEY"}
}

// SecretVariables names the environment variables that hold keys.
func SecretVariables() []string {
	return append(slices.Sorted(maps.Values(vendorVariables)), ServiceVariables()...)
}

// KeyVariable names the environment variable for a provider's key, or is "" if it has none.
func KeyVariable(provider string) string {
	if slices.Contains(ServiceVariables(), provider) {
		return provider
	}
	return vendorVariables[provider]
}

// Variable reads the environment, with a service's stored key standing in for its unset variable.
func (s *Store) Variable(name string) string {
	if !slices.Contains(ServiceVariables(), name) {
		return strings.TrimSpace(s.Getenv(name))
	}
	key, _ := s.Key(name)
	return key
}

// keyFile is the content of keys.json.
type keyFile struct {
	Version int                  `json:"version"`
	Keys    map[string]keyRecord `json:"keys"`
}

// keyRecord holds either a key or the id of a keyring entry. Each stored key
// gets a new id, so an entry never changes and can be cached.
type keyRecord struct {
	Key     string `json:"key,omitempty"`
	Keyring string `json:"keyring,omitempty"`
}

func (s *Store) keysPath() string { return filepath.Join(s.dirs.Config, "keys.json") }

// account names a keyring entry. It depends on the folder, so that not even a
// copy of a FANOUT_HOME can read or delete the original's keys.
func (s *Store) account(provider, id string) string {
	resolved, _ := filepath.EvalSymlinks(s.dirs.Config)
	sum := sha256.Sum256([]byte(cmp.Or(resolved, s.dirs.Config)))
	return fmt.Sprintf("%s-%x-%s", provider, sum[:6], id)
}

func (s *Store) find(provider string) (record keyRecord, source string) {
	if variable := KeyVariable(provider); variable != "" {
		if key := strings.TrimSpace(s.Getenv(variable)); key != "" {
			return keyRecord{Key: key}, FromEnvironment
		}
	}
	var file keyFile
	if s.readJSON(s.keysPath(), &file) != nil {
		return keyRecord{}, "" // SetKey reports the damage, once the user is asked for a key.
	}
	switch record = file.Keys[provider]; {
	case record.Keyring != "":
		return record, FromKeyring
	case record.Key != "":
		return record, FromFile
	}
	return record, ""
}

// KeySource says where a provider's key is, or "" if it has none. Unlike Key
// it never asks the keyring, which may show a prompt.
func (s *Store) KeySource(provider string) string {
	_, source := s.find(provider)
	return source
}

// Key returns a provider's key from the environment, the keyring or the key
// file. An empty key with the source FromKeyring means that the keyring is
// locked, absent or has lost the key.
func (s *Store) Key(provider string) (key, source string) {
	record, source := s.find(provider)
	if key = record.Key; source == FromKeyring {
		key = s.keyring.get(s.account(provider, record.Keyring))
	}
	s.seen.Store(key, true)
	return key, source
}

// Secrets is SeenSecrets after reading the keys of these providers, and of every service and MCP server. It may wait for the keyring.
func (s *Store) Secrets(providers []string) []string {
	for _, name := range slices.Concat(providers, ServiceVariables()) {
		s.Key(name)
	}
	for _, server := range s.Saved().MCP {
		_, _ = s.MCPValues(server.Key) // what cannot be read reaches no server either
	}
	return s.SeenSecrets()
}

// SeenSecrets returns the keys that this process could give away: those in its
// environment, and those that it has read or stored. It never asks the keyring.
func (s *Store) SeenSecrets() (secrets []string) {
	for _, variable := range SecretVariables() {
		secrets = append(secrets, strings.TrimSpace(s.Getenv(variable)))
	}
	for key := range s.seen.Range {
		secrets = append(secrets, key.(string))
	}
	// The longest come first, since one may hold another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return secrets
}

// SetKey stores a key in the system keyring, else in a file that only the user
// can read, and says which. An empty key removes the stored one.
func (s *Store) SetKey(provider, key string) (source string, err error) {
	if s.seen.Store(key, true); key == "" {
		return "", s.swap(provider, keyRecord{})
	}
	// The folder must exist before its path is resolved for an account name.
	if err := s.locked(func() error { return s.readJSON(s.keysPath(), new(keyFile)) }); err != nil {
		return "", err
	}
	record, source := keyRecord{Key: key}, FromFile
	if id := rand.Text()[:10]; s.keyring.set(s.account(provider, id), key) {
		record, source = keyRecord{Keyring: id}, FromKeyring
	}
	if err := s.swap(provider, record); err != nil {
		s.discard(provider, record)
		return "", err
	}
	return source, nil
}

// swap replaces a provider's record. The keyring is used outside the lock, as it can be slow.
func (s *Store) swap(provider string, record keyRecord) error {
	var old keyRecord
	err := s.locked(func() error {
		var file keyFile
		if err := s.readJSON(s.keysPath(), &file); err != nil {
			return err
		}
		if old = file.Keys[provider]; old == record {
			return nil
		}
		if file.Keys == nil {
			file.Keys = map[string]keyRecord{}
		}
		file.Version, file.Keys[provider] = version, record
		if record == (keyRecord{}) {
			delete(file.Keys, provider)
		}
		return WriteJSON(s.keysPath(), file)
	})
	if err == nil {
		s.discard(provider, old)
	}
	return err
}

func (s *Store) discard(provider string, record keyRecord) {
	if record.Keyring != "" {
		s.keyring.remove(s.account(provider, record.Keyring))
	}
}

const (
	keyringService = "Fanout"
	// keyringWait bounds every call: a keyring waits for ever on an unanswered prompt.
	keyringWait = 5 * time.Second
)

// vault is the part of a system keyring that Fanout uses.
type vault struct {
	get    func(service, account string) (string, error)
	set    func(service, account, key string) error
	remove func(service, account string) error
}

// keyring puts time limits and a cache around a vault. Nil is no keyring.
type keyring struct {
	vault vault
	// calls are shared by all who want the same, so the user sees one prompt.
	calls singleflight.Group
	cache sync.Map
}

func systemKeyring(getenv func(string) string) *keyring {
	if getenv("FANOUT_KEYRING") == "off" {
		return nil
	}
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		// The D-Bus library reads the process's environment, and launches a bus if it finds no address.
		const variable = "DBUS_SESSION_BUS_ADDRESS"
		if bus := getenv(variable); bus == "" || bus != os.Getenv(variable) || strings.Contains(bus, "autolaunch:") {
			return nil
		}
	}
	return &keyring{vault: vault{get: system.Get, set: system.Set, remove: system.Delete}}
}

// call returns what do returns, or nil if there is no keyring or that takes too long. The call then goes on.
func (k *keyring) call(name string, do func() any) any {
	if k == nil {
		return nil
	}
	select {
	case result := <-k.calls.DoChan(name, func() (any, error) { return do(), nil }):
		return result.Val
	case <-time.After(keyringWait):
		return nil
	}
}

// get returns "" if the entry cannot be read in time. A late read serves the next call, once the user has unlocked the keyring.
func (k *keyring) get(account string) string {
	key, _ := k.call("get "+account, func() any {
		if key, cached := k.cache.Load(account); cached {
			return key
		}
		key, err := k.vault.get(keyringService, account)
		if err != nil {
			return nil
		}
		k.cache.Store(account, key)
		return key
	}).(string)
	return key
}

// set reports whether the key was stored in time. One that is stored late is removed again.
func (k *keyring) set(account, key string) bool {
	// settled goes to whichever comes first: the stored key, or the end of the wait.
	var settled atomic.Bool
	k.call("set "+account, func() any {
		if k.vault.set(keyringService, account, key) == nil && settled.Swap(true) {
			k.remove(account)
		}
		return nil
	})
	return settled.Swap(true)
}

// remove does its best: without its record, Fanout never reads the entry again.
func (k *keyring) remove(account string) {
	k.call("remove "+account, func() any {
		k.cache.Delete(account)
		return k.vault.remove(keyringService, account)
	})
}
