package api

func (s *Server) routeTypes() {}
