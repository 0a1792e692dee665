package config

import (
	"path/filepath"
	"sync"
	"sync/atomic"

	"fanout/helpers/text"
)

// Settings is the content of settings.json. It holds no keys.
type Settings struct {
	Version int `json:"version"`
	// Model and Effort were used last, and are the choice for new threads.
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	// Plan lists the enabled models by full id. Empty means all.
	Plan    []string `json:"plan,omitempty"`
	Servers []Server `json:"servers,omitempty"`
	// MCP lists the MCP servers that every project has.
	MCP []MCPServer `json:"mcp,omitempty"`
	Preferences
	Window Window `json:"window,omitzero"`
	// Recent lists project folders.
	Recent []string `json:"recent,omitempty"`
	// Projects is keyed by absolute folder. It is never nil.
	Projects map[string]Project `json:"projects,omitempty"`
	// Models is keyed by full model id. It is never nil.
	Models map[string]Override `json:"models,omitempty"`
}

// Window is how the window was left.
type Window struct {
	Width     int  `json:"width,omitempty"`
	Height    int  `json:"height,omitempty"`
	Maximised bool `json:"maximised,omitempty"`
	// Zoom is in per cent. Zero means 100.
	Zoom int `json:"zoom,omitempty"`
	// Light is the theme that was showing, which is the best guess until the page has loaded.
	Light bool `json:"light,omitempty"`
}

// Server is the address of a provider.
type Server struct {
	Name    string `json:"name"`
	BaseURL string `json:"baseUrl"`
}

// Project holds the user's choices for one project.
type Project struct {
	// Setup is run before the agent's commands, to prepare their environment.
	Setup string `json:"setup,omitempty"`
	// Trusted is the Digest of the project's own settings that the user agreed to.
	Trusted string `json:"trusted,omitempty"`
}

// Override corrects what is known of a model. Prices are in US dollars per
// million tokens; nil keeps the known price.
type Override struct {
	Window     int      `json:"window,omitempty"`
	MaxOutput  int      `json:"maxOutput,omitempty"`
	Input      *float64 `json:"input,omitempty"`
	Output     *float64 `json:"output,omitempty"`
	CacheRead  *float64 `json:"cacheRead,omitempty"`
	CacheWrite *float64 `json:"cacheWrite,omitempty"`
}

// Store reads and writes settings and keys. Any number of goroutines and
// processes may use the same folders.
type Store struct {
	dirs    Dirs
	getenv  func(string) string
	keyring *keyring
	writing sync.Mutex
	// seen has each key that has been read or stored.
	seen     sync.Map
	encoding atomic.Pointer[text.Encoding]
}

// Open returns the store in dirs. It does no I/O.
func Open(dirs Dirs, getenv func(string) string) *Store {
	return &Store{dirs: dirs, getenv: getenv, keyring: systemKeyring(getenv)}
}

// Dirs returns the store's folders.
func (s *Store) Dirs() Dirs { return s.dirs }

// Getenv reads the app's own environment.
func (s *Store) Getenv(name string) string { return s.getenv(name) }

func (s *Store) settingsPath() string { return filepath.Join(s.dirs.Config, "settings.json") }

// Settings reads the settings as they are on disk now. The caller owns the
// result, which holds the defaults if there is an error.
func (s *Store) Settings() (Settings, error) {
	var settings Settings
	err := s.readJSON(s.settingsPath(), &settings)
	if err != nil {
		settings = Settings{}
	}
	settings.Version = version
	if settings.Projects == nil {
		settings.Projects = map[string]Project{}
	}
	if settings.Models == nil {
		settings.Models = map[string]Override{}
	}
	return settings, err
}

// Saved is Settings for a caller that can do with the defaults. The page and `fanout doctor` report the damage.
func (s *Store) Saved() Settings {
	settings, _ := s.Settings()
	return settings
}

// Update changes the settings in one step. A file that cannot be read is left
// as it is. The change must not call Update or SetKey.
func (s *Store) Update(change func(*Settings)) error {
	return s.locked(func() error {
		settings, err := s.Settings()
		if err != nil {
			return err
		}
		change(&settings)
		settings.Version = version
		return WriteJSON(s.settingsPath(), settings)
	})
}

// UpdateProject changes the choices for one project.
func (s *Store) UpdateProject(dir string, change func(*Project)) error {
	return s.Update(func(saved *Settings) {
		choices := saved.Projects[dir]
		change(&choices)
		saved.Projects[dir] = choices
	})
}
