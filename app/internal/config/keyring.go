package config

import (
	"os"
	"runtime"
	"strings"
	"sync"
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
	// reads are shared by all who want one entry, so the user sees one prompt.
	reads singleflight.Group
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

// get returns "" if the entry cannot be read in time. The read goes on, so it
// serves the next call once the user has unlocked the keyring.
func (k *keyring) get(account string) string {
	if k == nil {
		return ""
	}
	read := k.reads.DoChan(account, func() (any, error) {
		if key, cached := k.cache.Load(account); cached {
			return key, nil
		}
		key, err := k.vault.get(keyringService, account)
		if err != nil {
			return "", err
		}
		k.cache.Store(account, key)
		return key, nil
	})
	select {
	case result := <-read:
		return result.Val.(string)
	case <-time.After(keyringWait):
		return ""
	}
}

// set reports whether the key was stored in time. One that is stored late is removed again.
func (k *keyring) set(account, key string) bool {
	if k == nil {
		return false
	}
	result, abandoned := make(chan error), make(chan struct{})
	go func() {
		err := k.vault.set(keyringService, account, key)
		select {
		case result <- err:
		case <-abandoned:
			if err == nil {
				_ = k.vault.remove(keyringService, account)
			}
		}
	}()
	select {
	case err := <-result:
		return err == nil
	case <-time.After(keyringWait):
		close(abandoned)
		return false
	}
}

// remove does its best: without its record, Fanout never reads the entry again.
func (k *keyring) remove(account string) {
	if k == nil {
		return
	}
	k.cache.Delete(account)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = k.vault.remove(keyringService, account)
	}()
	select {
	case <-done:
	case <-time.After(keyringWait):
	}
}
