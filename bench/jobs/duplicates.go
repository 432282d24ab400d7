package main

func timeDuplicateHashes(s *session, count int) {
	array := npy("|u1", hashBytes, newHashes(newRandom(), count))
	s.start()
	s.send(put(network, `{"length":256}`))
	s.send(upload("application/x-npy", array))
	peer, theirs := s.rangeSearch(array, "31")
	s.report("Pairs within 31", s.send(post(network+"/pairs", `{"max_distance":31}`)), peer, theirs)
	s.report("Their clusters", s.send(post(network+"/pairs", `{"max_distance":31,"clusters":true}`)), peer, theirs)
}

func timeDuplicateEmbeddings(s *session, count int) {
	array := npy("<f4", width, newEmbeddings(newRandom(), count))
	s.start()
	s.send(put(network, embeddingSettings))
	s.send(upload("application/x-npy", array))
	peer, theirs := s.rangeSearch(array, "0.9")
	s.report("Pairs from a correlation of 0.9", s.send(post(network+"/pairs", `{"min_correlation":0.9}`)), peer, theirs)
}
