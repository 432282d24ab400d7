package handlers

import "net/http"

func (s *Server) backupRoutes() []route {
	return []route{{method: http.MethodGet, pattern: "/v1/backup", handle: s.backup}}
}

// backup streams the store. If that fails part-way the connection is cut, and
// the file lacks the end that restore looks for.
func (s *Server) backup(r *request) (response, error) {
	const chunkBuffers = 1 << 20
	if err := r.memory.Grow(chunkBuffers); err != nil {
		return nil, err
	}
	backup, err := s.store.Backup(r.Context())
	if err != nil {
		return nil, err
	}
	return func(r *request) error {
		r.setContentType("application/octet-stream")
		r.writer.Header().Set("Content-Disposition", `attachment; filename="engram.backup"`)
		r.writer.Header().Set("Cache-Control", "no-store")
		return backup.Write(&r.writer)
	}, nil
}
