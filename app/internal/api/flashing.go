package api

import (
	"fmt"

	"fanout/helpers"
	"fanout/helpers/say"
)

// DownRequest stops the running task tree. Force allows it to cut a flash command short.
type DownRequest struct {
	Force bool `json:"force,omitempty"`
}

func stop(open *session, in StopRequest) (Empty, error) {
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return Empty{}, err
	}
	if !in.Force {
		err = open.spareFlash(func(t helpers.Thread) bool { return t.ID == found.ID }, in.All)
	}
	if err != nil {
		return Empty{}, err
	}
	return Empty{}, open.project.Stop(found.ID, in.All)
}

func down(open *session, in DownRequest) (TreeResponse, error) {
	if !in.Force {
		if err := open.spareFlash(func(t helpers.Thread) bool { return t.Tier != nil }, true); err != nil {
			return TreeResponse{}, err
		}
	}
	run, err := open.project.Down()
	return TreeResponse{run}, err
}

// spareFlash refuses if a thread that is to be stopped is flashing or, with below, if one under it is.
func (open *session) spareFlash(stopping func(helpers.Thread) bool, below bool) error {
	for _, flash := range open.consoles.flashes.List() {
		owner, err := open.project.Find(flash.Thread)
		for t := owner; err == nil && flash.Running; t, err = open.project.Find(*t.Parent) {
			if stopping(t) {
				return &Problem{Code: CodeBusy, Message: say.Plain(fmt.Sprintf(
					"`%.200s` is still running, and a flash that is cut short can leave the board unable to start", flash.Command))}
			}
			if !below || t.Parent == nil {
				break
			}
		}
	}
	return nil
}
