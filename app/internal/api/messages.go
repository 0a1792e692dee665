package api

import (
	"fanout/app/internal/config"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Empty is the request or response of a route that needs none.
type Empty struct{}

// Problem is the body of every response whose status is not 200.
type Problem struct {
	// Message is for the user: what failed, and what to do.
	Message say.Text `json:"message"`
	Code    Code     `json:"code"`
}

func (p *Problem) Error() string { return p.Message.String() }

// Say makes it a say.Sayer.
func (p *Problem) Say() say.Text { return p.Message }

// Code sorts Problems by what a client can do about them.
type Code string

// The codes.
const (
	CodeInvalid   Code = "invalid"   // the request was wrong
	CodeModel     Code = "model"     // a model must be set up or chosen
	CodeBusy      Code = "busy"      // threads are working; repeat with force to stop them
	CodeReplaces  Code = "replaces"  // a saved key or address would be lost; repeat without keep
	CodeForbidden Code = "forbidden" // the token, host or origin was wrong
	CodeFailed    Code = "failed"
)

// AppState is everything outside the threads.
type AppState struct {
	// Project is nil until one is open.
	Project *ProjectInfo `json:"project"`
	// Recent lists project folders, latest first.
	Recent []string `json:"recent"`
	// Native is set in the window, where the routes pick and openUrl work.
	Native    bool       `json:"native"`
	Providers []Provider `json:"providers"`
	// Models are the known models of the providers that are ready; Plan the enabled ones.
	Models []llm.Info `json:"models"`
	Plan   []string   `json:"plan"`
	// TypeModels has, by a helper type's name, the model that it would get in a new thread, if that is the one it names.
	TypeModels map[string]string `json:"typeModels"`
	// Defaults are the settings of a new thread. No Model means that none is set up.
	Defaults helpers.Settings `json:"defaults"`
	// Limits are the caps on a helper's run that are in force where its type sets none.
	Limits helpers.Limits `json:"limits"`
	// Budget is the one in force for new threads, in US dollars.
	Budget float64 `json:"budget"`
	// TabMode is the most permission that a tab may have.
	TabMode    tool.Mode         `json:"tabMode"`
	Appearance config.Appearance `json:"appearance"`
	Catalog    helpers.Catalog   `json:"catalog"`
	// Problem says why the settings could not be read.
	Problem string `json:"problem,omitempty"`
}

// ProjectInfo describes the open project.
type ProjectInfo struct {
	Dir  string `json:"dir"`
	Name string `json:"name"`
	// Demo marks the example board with its scripted model.
	Demo bool `json:"demo"`
	// Setup is the command that prepares the environment of the agents' commands.
	Setup string `json:"setup"`
	// Orphans, for a project with no threads, are folders that have some and have gone. It may be one of them, moved.
	Orphans []string `json:"orphans,omitempty"`
}

// Provider is a vendor or a compatible server.
type Provider struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Ready bool   `json:"ready"`
	// KeySource is environment, keyring or file; empty with no key.
	KeySource string `json:"keySource"`
	BaseURL   string `json:"baseUrl"`
}

// Tick is a position in the feed. The route wait returns when the feed is
// elsewhere than at the given Tick, or after 25 seconds.
type Tick struct {
	Tick int64 `json:"tick"`
}

// SyncRequest asks for what has changed. Each cursor comes from the last
// SyncResponse, and is zero for everything.
type SyncRequest struct {
	// Epoch names one opening of one project. If it is out of date, the cursors count as zero.
	Epoch string `json:"epoch"`
	// App is negative for a client that never wants the AppState.
	App     int64 `json:"app"`
	Threads int64 `json:"threads"`
	// Thread asks for that thread's timeline: its changed rows, or with Rows zero its last page.
	Thread string `json:"thread,omitempty"`
	Rows   int64  `json:"rows,omitempty"`
	// Family leaves out all threads but that one and those below it.
	Family bool `json:"family,omitempty"`
}

// SyncResponse holds whole, current values, so applying one twice is harmless.
type SyncResponse struct {
	Epoch         string `json:"epoch"`
	Tick          int64  `json:"tick"`
	AppCursor     int64  `json:"appCursor"`
	ThreadsCursor int64  `json:"threadsCursor"`
	// TreeCursor moves whenever the route tree may answer differently.
	TreeCursor int64 `json:"treeCursor"`
	// App is absent if it has not changed; Timeline if no thread of this project was named.
	App      *AppState         `json:"app,omitempty"`
	Threads  []helpers.Thread  `json:"threads"`
	Timeline *helpers.Timeline `json:"timeline,omitempty"`
}

// RowsRequest asks for the page of rows before an index.
type RowsRequest struct {
	Thread string `json:"thread"`
	Before int    `json:"before"`
}

// RowsResponse is a page of rows.
type RowsResponse struct {
	Rows []helpers.Row `json:"rows"`
}

// DetailRequest names a tool call.
type DetailRequest struct {
	Thread string `json:"thread"`
	Call   string `json:"call"`
}

// Changes are the settings to change; the rest stay.
type Changes struct {
	Model  *string     `json:"model,omitempty"`
	Effort *llm.Effort `json:"effort,omitempty"`
	Mode   *tool.Mode  `json:"mode,omitempty"`
	Spec   *string     `json:"spec,omitempty"`
	Budget *float64    `json:"budget,omitempty"`
}

// NewRequest creates a top-level thread, with a first message if Text is set.
// A repeat with the same Key returns the same thread.
type NewRequest struct {
	Key         string   `json:"key"`
	Text        string   `json:"text,omitempty"`
	Attachments []Staged `json:"attachments,omitempty"`
	Changes     Changes  `json:"changes"`
}

// ThreadRequest names a thread: by id or, as in every request, by a helper's name.
type ThreadRequest struct {
	Thread string `json:"thread"`
}

// SendRequest types into a thread. A repeat with the same Key does nothing.
type SendRequest struct {
	Thread      string   `json:"thread"`
	Key         string   `json:"key"`
	Text        string   `json:"text"`
	Attachments []Staged `json:"attachments,omitempty"`
	// Budget, if given, replaces the usual one for this message.
	Budget *float64 `json:"budget,omitempty"`
}

// ConfigureRequest changes a thread's settings or, with no Thread, the defaults.
type ConfigureRequest struct {
	Thread  string  `json:"thread,omitempty"`
	Changes Changes `json:"changes"`
}

// AnswerRequest answers one of a thread's open requests.
type AnswerRequest struct {
	Thread  string         `json:"thread"`
	Request string         `json:"request"`
	Answer  helpers.Answer `json:"answer"`
}

// StopRequest stops a thread and, with All, its helpers.
type StopRequest struct {
	Thread string `json:"thread"`
	All    bool   `json:"all,omitempty"`
	// Force allows it to cut a flash command short.
	Force bool `json:"force,omitempty"`
}

// SpecRequest names a spec and, for the route implement, the thread to tie to it.
type SpecRequest struct {
	Path   string `json:"path"`
	Thread string `json:"thread,omitempty"`
	Key    string `json:"key,omitempty"`
}

// Text is a response that is one text.
type Text struct {
	Text string `json:"text"`
}

// OpenRequest opens a project folder or, with Demo, a fresh copy of the example.
type OpenRequest struct {
	Dir  string `json:"dir,omitempty"`
	Demo bool   `json:"demo,omitempty"`
	// Force stops the work in the project that is open now.
	Force bool `json:"force,omitempty"`
}

// Folder is a folder's path; empty for a cancelled pick, or to list the home folder.
type Folder struct {
	Dir string `json:"dir"`
}

// Listing is a folder and the folders in it, as absolute paths.
type Listing struct {
	Dir     string   `json:"dir"`
	Parent  string   `json:"parent"`
	Folders []string `json:"folders"`
}

// ConnectRequest checks a provider and, if it answers, stores it. A Provider other
// than anthropic, openai and local adds a compatible server of that name.
type ConnectRequest struct {
	// Provider may be empty for a server, which then gets a name that is free.
	Provider string `json:"provider"`
	Key      string `json:"key,omitempty"`
	BaseURL  string `json:"baseUrl,omitempty"`
	// Keep refuses, with CodeReplaces, to overwrite a saved key or address.
	Keep bool `json:"keep,omitempty"`
}

// ProviderRequest names a provider.
type ProviderRequest struct {
	Provider string `json:"provider"`
}

// PlanRequest sets the enabled models. None means all.
type PlanRequest struct {
	Models []string `json:"models"`
}

// SetupRequest sets the open project's set-up command.
type SetupRequest struct {
	Command string `json:"command"`
}

// URLRequest opens a link in the user's browser.
type URLRequest struct {
	URL string `json:"url"`
}
