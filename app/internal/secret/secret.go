// Package secret recognises files that hold keys or credentials.
package secret

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fanout/helpers/whole"
)

// Stores are the files and folders, under a home folder, in which anything may be a credential.
var Stores = strings.Fields(`.ssh .gnupg .pki .password-store .local/share/keyrings .local/share/kwalletd Library/Keychains
	Microsoft/Credentials Microsoft/Protect .aws .azure .kube .docker/config.json .config/gcloud .config/gh .config/glab-cli
	.config/op .config/rclone .config/sops .config/git/credentials .cargo/credentials .cargo/credentials.toml .codex/auth.json
	.claude/.credentials.json .mozilla .thunderbird .config/chromium .config/google-chrome .Xauthority`)

// headSize is how much of a file File reads. A file that is a key is far smaller.
const headSize = 64 << 10

var (
	stores = strings.Fields(strings.ToLower("/" + strings.Join(Stores, "/ /") + "/"))
	// Every name that names matches has one of the hints, which rule out most names many times faster.
	hints = strings.Fields(".env rc credentials pass .cnf token _history .claude id_ key .p .jks .kdbx secret .der")
	names = regexp.MustCompile(`^(\.env(\..+|rc)?|.+\.env|[._]netrc|\.git-credentials|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.vault-token|\.htpasswd|\.\w+_history|` +
		`\.?credentials(\.(json|toml|ya?ml|ini|csv|h|tfrc\.json))?|\.claude\.json|` +
		`id_(rsa|dsa|ecdsa|ed25519)(_sk)?|ssh_host_\w+_key|.+\.(key|p8|pk8|p12|pfx|jks|keystore|ppk|kdbx)|` +
		`(.*[._-])?secrets?\.(ya?ml|json|toml|ini|conf|txt|py|h|hpp)|` +
		`.*(priv|signing|secure_?boot|encrypt|hmac|aes).*key.*\.(pem|der|bin|hex)|.*(priv(ate)?|signing|key)\.(pem|der))$`)
	harmless   = regexp.MustCompile(`[._-](example|sample|template|dist|pub)(\.\w+)?$|pub(lic)?[._-]?key[^/]*$|/\.ssh/(config|known_hosts|authorized_keys)$`)
	assignment = regexp.MustCompile(`(?im)^\x{FEFF}?[ \t#]*((export|set)\s+)?[\w.$:-]+\s*[=:]|(token|secret|passw\w*|key)"\s*:`)
	// A key's heading counts only with a key after it, since source code that parses keys has the heading too.
	// Each starts with plain text, which regexp finds as fast as bytes.Index does.
	privateKeys = []*regexp.Regexp{
		regexp.MustCompile(`PRIVATE KEY( BLOCK)?-----(?s:.{0,200}?)[A-Za-z0-9+/]{40}`),
		regexp.MustCompile(`PuTTY-User-Key-File-\d: `),
		regexp.MustCompile(`AGE-SECRET-KEY-1[A-Z0-9]{50}`),
	}
)

// Path reports whether a file is a secret by its name or its folder. An absolute path tells most, as the project may lie inside a key store.
func Path(name string) bool {
	name = strings.ToLower(filepath.ToSlash(name))
	base := path.Base(name)
	return (hasAny(base, hints) && names.MatchString(base) || hasAny("/"+name+"/", stores)) && !harmless.MatchString("/"+name)
}

// Named is Path for a file whose content is at hand. Build tools use the extension .env for
// other things than variables, so such a name counts only if the file sets one.
func Named(name string, data []byte) bool {
	stem, dotenv := strings.CutSuffix(strings.ToLower(name), ".env")
	if dotenv && filepath.Base(name) != filepath.Ext(name) && !Path(stem) {
		return Path(name) && (assignment.Match(data) || bytes.IndexByte(data, 0) >= 0)
	}
	return Path(name)
}

func hasAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Content reports whether data holds a private key, whatever its file is called.
func Content(data []byte) bool {
	return slices.ContainsFunc(privateKeys, func(key *regexp.Regexp) bool { return key.Match(data) })
}

// File reports whether a regular file is a secret: by its path, by where that leads, or by how it starts.
func File(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	target, _ := filepath.EvalSymlinks(name)
	start := head(name)
	return Named(name, start) || Named(target, start) || Content(start)
}

// head is nil for a file that cannot be read.
func head(name string) []byte {
	data, _ := whole.Read(name, headSize)
	return data
}
