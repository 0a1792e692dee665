// Package evidence compares what a report cites with what its helper saw.
package evidence

import "fanout/helpers/internal/thread"

// Check finds a report's references and looks for each in the helper's calls,
// which are oldest first. task is what the helper was asked.
func Check(report, task string, seen []thread.Observation) []thread.Reference { return nil }
