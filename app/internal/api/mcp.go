package api

func (s *Server) routeMCP() {}
