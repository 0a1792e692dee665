package config

// Trusted says whether the user has agreed to the settings that a project brings, as they are now.
func (s *Store) Trusted(project string) bool { return false }
