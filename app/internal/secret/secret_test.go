package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestKeysAndCredentialsAreKnownByTheirPaths(t *testing.T) {
	for want, names := range map[bool]string{
		true: `.ssh/id_ed25519 /home/ada/.ssh/work .aws/credentials .git-credentials .env fw/.env.local prod.env .netrc .docker/config.json
			keys/secure_boot_signing_key.pem flash_encryption_key.bin signing.pem tls/server.KEY esphome/secrets.yaml arduino_secrets.h .bash_history
			priv.pem private.der`,
		false: `main.c .env.example secrets.example.yaml .ssh/id_ed25519.pub .ssh/config ca.pem public_key.pem signing_public_key.der keypad.c keymap.bin
			keyboard.kicad_sch design_key_matrix.hex environment.md config.json .envoy/a.c credentials.c`,
	} {
		for name := range strings.FieldsSeq(names) {
			if Path(name) != want {
				t.Errorf("%s: got %v", name, !want)
			}
		}
	}
}

func TestAPrivateKeyIsKnownByItsContent(t *testing.T) {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	quoted, _ := json.Marshal(key)
	for text, want := range map[string]bool{
		key: true, "const char *key = " + string(quoted) + ";": true,
		strings.ReplaceAll(key, "PRIVATE KEY", "CERTIFICATE"): false, `#define BEGIN "-----BEGIN PRIVATE KEY-----"`: false,
	} {
		if Content([]byte(text)) != want {
			t.Errorf("%s: got %v", text, !want)
		}
	}
}

func TestAFinderSeesWhatChangesInFoldersThatItKnows(t *testing.T) {
	dir, finder := t.TempDir(), Finder{}
	put := func(name, content string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"fw/deep/main.c", "fw/deploy", "fw/.env", "node_modules/a/.env"} {
		put(name, "")
	}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, time.Time{}, time.Unix(1, 0)) })
	expect := func(want string) {
		t.Helper()
		if got := filepath.ToSlash(strings.ReplaceAll(strings.Join(finder.Below(t.Context(), dir), " "), dir, "")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("/fw/.env")
	put("fw/deploy", "PuTTY-User-Key-File-3: dummy")
	put("fw/deep/boot.key", "")
	expect("/fw/.env /fw/deploy /fw/deep/boot.key")
}

func TestAFileWithTheExtensionEnvCountsIfItSetsVariables(t *testing.T) {
	for text, want := range map[string]bool{
		"# Staging\nexport DB=postgres://a:b@c\n": true, "\uFEFFA = b": true, `{"api_token": "x"}`: true,
		"{\n    \"IDF_TARGET\": \"esp32\"\n}\n": false,
	} {
		dir, finder := t.TempDir(), Finder{}
		path := filepath.Join(dir, "config.env")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if File(path) != want || len(finder.Below(t.Context(), dir)) > 0 != want || !Named(".env", []byte(text)) || !Named(".ssh/a.env", []byte(text)) {
			t.Errorf("%q is misjudged", text)
		}
	}
}
