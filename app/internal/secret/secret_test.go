package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"
)

func TestKeysAndCredentialsAreKnownByTheirPaths(t *testing.T) {
	for want, names := range map[bool]string{
		true: `.ssh/id_ed25519 /home/ada/.ssh/work .aws/credentials .git-credentials .env fw/.env.local prod.env .netrc .docker/config.json
			keys/secure_boot_signing_key.pem flash_encryption_key.bin signing.pem tls/server.KEY esphome/secrets.yaml arduino_secrets.h .bash_history`,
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
