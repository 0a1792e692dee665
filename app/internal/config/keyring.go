package config

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	system "github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"
)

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
