// The socket to the service. Nothing here blocks beyond the deadline that it is given.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <zmq.hpp>

namespace cbr {

class Link {
 public:
  // `keyFile` is empty, or the client.key that `spring-cbr serve --keys` writes.
  Link(const std::string& address, const std::string& keyFile);

  // Drops the message if too many are already waiting.
  bool send(const std::string& message);
  std::optional<std::string> receive(std::chrono::milliseconds wait);

 private:
  zmq::context_t context_;
  zmq::socket_t socket_;
};

}  // namespace cbr
