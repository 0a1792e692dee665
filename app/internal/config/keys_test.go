package config

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

// fakeVault blocks every call while locked is open, as a keyring does behind its prompt.
type fakeVault struct {
	mu      sync.Mutex
	entries map[string]string
	reads   int
	locked  chan struct{}
}

func (f *fakeVault) do(action func()) {
	if f.locked != nil {
		<-f.locked
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	action()
}

func (f *fakeVault) open(home string) *Store {
	if f.entries == nil {
		f.entries = map[string]string{}
	}
	store := openIn(home)
	store.keyring = &keyring{vault: vault{
		get: func(_, account string) (key string, err error) {
			if f.do(func() { key, f.reads = f.entries[account], f.reads+1 }); key == "" {
				err = errors.New("not found")
			}
			return key, err
		},
		set:    func(_, account, key string) error { f.do(func() { f.entries[account] = key }); return nil },
		remove: func(_, account string) error { f.do(func() { delete(f.entries, account) }); return nil },
	}}
	return store
}

func wantKey(t *testing.T, store *Store, key, source string) {
	t.Helper()
	if gotKey, gotSource := store.Key("openai"); gotKey != key || gotSource != source {
		t.Errorf("got %q from %q, want %q from %q", gotKey, gotSource, key, source)
	}
}

func setKey(t *testing.T, store *Store, key, source string) {
	t.Helper()
	if got, err := store.SetKey("openai", key); err != nil || got != source {
		t.Fatalf("stored in %q (%v), want %q", got, err, source)
	}
}

func TestWithoutAKeyringKeysGoToAPrivateFileAndTheEnvironmentWins(t *testing.T) {
	home := t.TempDir()
	store := openIn(home)
	setKey(t, store, "stored", FromFile)
	wantMode(t, store.keysPath(), 0o600)
	wantKey(t, openIn(home), "stored", FromFile)
	wantKey(t, openIn(home, "OPENAI_API_KEY", "exported\n"), "exported", FromEnvironment)
	setKey(t, store, "", "")
	wantKey(t, store, "", "")
}

func TestKeyringHoldsOneEntryPerKeyAndIsAskedOnlyForThose(t *testing.T) {
	var vault fakeVault
	home := t.TempDir()
	setKey(t, openIn(home), "secret-0", FromFile)
	writer, reader := vault.open(home), vault.open(home)
	wantKey(t, reader, "secret-0", FromFile)
	reader.Key("anthropic")
	for _, key := range []string{"secret-1", "secret-2"} {
		setKey(t, writer, key, FromKeyring)
		writer.KeySource("openai")
		wantKey(t, reader, key, FromKeyring)
		wantKey(t, reader, key, FromKeyring)
	}
	if file := read(t, writer.keysPath()); vault.reads != 2 || len(vault.entries) != 1 || strings.Contains(file, "secret") {
		t.Errorf("%d reads, entries %v, file %s", vault.reads, vault.entries, file)
	}
	if setKey(t, writer, "", ""); len(vault.entries) != 0 {
		t.Errorf("left %v", vault.entries)
	}
}

func TestACopiedHomeCannotReadOrRemoveTheOriginalsKey(t *testing.T) {
	var vault fakeVault
	home, copied := t.TempDir(), t.TempDir()
	setKey(t, vault.open(home), "secret", FromKeyring)
	must(t, os.CopyFS(copied, os.DirFS(home)))
	wantKey(t, vault.open(copied), "", FromKeyring)
	setKey(t, vault.open(copied), "", "")
	wantKey(t, vault.open(home), "secret", FromKeyring)
}

func TestALockedKeyringDoesNotHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var vault fakeVault
		store, other := vault.open(t.TempDir()), vault.open(t.TempDir())
		setKey(t, store, "early", FromKeyring)

		vault.locked = make(chan struct{})
		wantKey(t, store, "", FromKeyring)
		wantKey(t, store, "", FromKeyring)
		setKey(t, other, "late", FromFile)

		close(vault.locked)
		synctest.Wait()
		wantKey(t, store, "early", FromKeyring)
		if vault.reads != 1 || len(vault.entries) != 1 {
			t.Errorf("%d prompts to read, and entries %v; want one of each", vault.reads, vault.entries)
		}
	})
}

func TestKeyringIsUsedOnlyOnABusThatIsAlreadyThere(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("D-Bus is for Linux")
	}
	for bus, want := range map[string]bool{"": false, "autolaunch:": false, "unix:path=" + t.TempDir() + "/bus": true} {
		t.Setenv("DBUS_SESSION_BUS_ADDRESS", bus)
		if got := systemKeyring(environment("FANOUT_KEYRING", "", "DBUS_SESSION_BUS_ADDRESS", bus)) != nil; got != want {
			t.Errorf("with bus %q, keyring in use: %v", bus, got)
		}
		if systemKeyring(environment("DBUS_SESSION_BUS_ADDRESS", bus)) != nil {
			t.Error("FANOUT_KEYRING=off was ignored")
		}
	}
}
