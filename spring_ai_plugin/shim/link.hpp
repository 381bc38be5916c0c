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

  // Returns false if earlier messages had to be given up.
  bool send(const std::string& message);
  std::optional<std::string> receive(std::chrono::milliseconds wait);

 private:
  void connect();

  const std::string address_, identity_;
  std::string serverKey_, publicKey_, secretKey_;  // empty without CURVE
  zmq::context_t context_;
  zmq::socket_t socket_;
};

}  // namespace cbr
