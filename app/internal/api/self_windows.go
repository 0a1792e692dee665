package api

// RequireUser has no supervisor to look for on Windows.
func RequireUser() error { return nil }
