#include "shim/link.hpp"

#include <fstream>
#include <random>

#include "shim/messages.hpp"

namespace cbr {
namespace {

// In a lobby, HOST:PORT is enough.
std::string endpoint(const std::string& address) {
  return address.find("://") == std::string::npos ? "tcp://" + address : address;
}

}  // namespace

Link::Link(const std::string& address, const std::string& keyFile)
    : socket_(context_, zmq::socket_type::dealer) {
  // A lasting identity keeps the match together across a reconnection.
  std::random_device entropy;
  socket_.set(zmq::sockopt::routing_id,
              "match-" + std::to_string(entropy()) + "-" + std::to_string(entropy()));
  socket_.set(zmq::sockopt::linger, 300);
  socket_.set(zmq::sockopt::sndhwm, 256);
  socket_.set(zmq::sockopt::maxmsgsize, int64_t{kMaxReplyBytes});
  socket_.set(zmq::sockopt::ipv6, address.find('[') != std::string::npos);
  if (!keyFile.empty()) {
    std::string server, own, secret;
    if (!(std::ifstream(keyFile) >> server >> own >> secret))
      throw std::runtime_error(keyFile + " is not the client.key that `spring-cbr serve --keys` writes");
    socket_.set(zmq::sockopt::curve_serverkey, server);
    socket_.set(zmq::sockopt::curve_publickey, own);
    socket_.set(zmq::sockopt::curve_secretkey, secret);
  }
  socket_.connect(endpoint(address));
}

bool Link::send(const std::string& message) {
  return socket_.send(zmq::buffer(message), zmq::send_flags::dontwait).has_value();
}

std::optional<std::string> Link::receive(std::chrono::milliseconds wait) {
  zmq::message_t message;
  socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(wait.count()));
  try {
    if (socket_.recv(message)) return message.to_string();
  } catch (const zmq::error_t& error) {
    if (error.num() != EINTR) throw;
  }
  return std::nullopt;
}

}  // namespace cbr
