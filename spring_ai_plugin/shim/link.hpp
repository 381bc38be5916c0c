// The socket to the service. Nothing here blocks beyond the deadline that it is given.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <zmq.hpp>

namespace cbr {

class Link {
 public:
  static constexpr std::chrono::milliseconds kWithoutLimit{-1};

  // `keyFile` is empty, or the client.key that `spring-cbr serve --keys` writes.
  Link(const std::string& address, const std::string& keyFile);

  // Returns false if earlier messages had to be given up.
  bool send(const std::string& message);
  // A signal ends the wait early.
  std::optional<std::string> receive(std::chrono::milliseconds wait);

 private:
  void connect();
  bool enqueue(const std::string& message);

  const std::string address_, identity_;
  std::string serverKey_, publicKey_, secretKey_;  // empty without CURVE
  zmq::context_t context_;
  zmq::socket_t socket_;
};

}  // namespace cbr
