package api

import "context"

// The routes by which the page works its native window.
var (
	Dress  = route[DressRequest, Empty]("dress")
	Notify = route[NotifyRequest, Empty]("notify")
	Act    = route[ActRequest, Empty]("act")
)

// DressRequest gives the theme and language that the page is showing, for the menus to match.
type DressRequest struct {
	Light    bool   `json:"light"`
	Language string `json:"language"`
}

// NotifyRequest is a system notification, which leads to a thread.
type NotifyRequest struct {
	Thread string `json:"thread"`
	Title  string `json:"title"`
	Body   string `json:"body"`
}

// ActRequest names one of the actions of the package desktop.
type ActRequest struct {
	Action string `json:"action"`
}

// Busy reports whether closing the server would interrupt work.
func (s *Server) Busy() bool { return s.current().busy() }

func inWindow[In any](s *Server, route Route[In, Empty], do func(Desktop, In) error) {
	handle(s, route, func(_ context.Context, in In) (Empty, error) {
		if s.options.Desktop == nil {
			return Empty{}, errNoWindow
		}
		return Empty{}, do(s.options.Desktop, in)
	})
}

func (s *Server) routeWindow() {
	inWindow(s, Dress, func(window Desktop, in DressRequest) error { return window.Dress(in.Light, in.Language) })
	inWindow(s, Notify, func(window Desktop, in NotifyRequest) error { return window.Notify(in.Thread, in.Title, in.Body) })
	inWindow(s, Act, func(window Desktop, in ActRequest) error { return window.Act(in.Action) })
}
