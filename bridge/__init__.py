"""Everything that touches a process or a socket: protocol, service, engine, matches, command line."""
