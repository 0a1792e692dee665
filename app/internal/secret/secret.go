// Package secret recognises files that hold keys or credentials.
package secret

import (
	"bytes"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// stores are folders in which anything may be a credential.
	stores = regexp.MustCompile(`/(\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.password-store|\.mozilla|\.thunderbird|\.pki|\.local/share/keyrings|library/keychains|` +
		`\.config/(gcloud|gh|glab-cli|rclone|sops|op|google-chrome|chromium)|microsoft/(credentials|protect))/|/(\.docker/config|\.codex/auth)\.json$`)
	names = regexp.MustCompile(`/(\.env(\..+|rc)?|.+\.env|[._]netrc|\.git-credentials|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.vault-token|\.htpasswd|\.\w+_history|` +
		`\.?credentials(\.(json|toml|ya?ml|ini|csv|h|tfrc\.json))?|\.claude\.json|` +
		`id_(rsa|dsa|ecdsa|ed25519)(_sk)?|ssh_host_\w+_key|[^/]+\.(key|p8|pk8|p12|pfx|jks|keystore|ppk|kdbx)|` +
		`([^/]*[._-])?secrets?\.(ya?ml|json|toml|ini|conf|txt|py|h|hpp)|` +
		`[^/]*(priv|signing|secure_?boot|encrypt|hmac|aes)[^/]*key[^/]*\.(pem|der|bin|hex)|[^/]*(priv(ate)?|signing|key)\.(pem|der))$`)
	harmless = regexp.MustCompile(`[._-](example|sample|template|dist|pub)(\.\w+)?$|pub(lic)?[._-]?key[^/]*$|/\.ssh/(config|known_hosts|authorized_keys)$`)
	// A key's heading counts only with a key after it, since source code that parses keys has the heading too.
	privateKey = regexp.MustCompile(`PRIVATE KEY( BLOCK)?-----(?s:.{0,200}?)[A-Za-z0-9+/]{40}|PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[A-Z0-9]{50}`)
)

// Path reports whether a file is a secret by its name or its folder. An absolute path tells most, as the project may lie inside a key store.
func Path(name string) bool {
	name = path.Join("/", strings.ToLower(filepath.ToSlash(name)))
	return (names.MatchString("/"+path.Base(name)) || stores.MatchString(name)) && !harmless.MatchString(name)
}

// Content reports whether data holds a private key, whatever its file is called.
func Content(data []byte) bool {
	for _, mark := range []string{"PRIVATE KEY", "PuTTY-User-Key", "AGE-SECRET-KEY"} {
		if at := bytes.Index(data, []byte(mark)); at >= 0 && privateKey.Match(data[at:]) {
			return true
		}
	}
	return false
}
