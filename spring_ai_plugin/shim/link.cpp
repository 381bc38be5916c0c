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

// A lasting identity keeps the match together across a reconnection.
std::string newIdentity() {
  std::random_device entropy;
  return "match-" + std::to_string(entropy()) + "-" + std::to_string(entropy());
}

}  // namespace

Link::Link(const std::string& address, const std::string& keyFile)
    : address_(endpoint(address)), identity_(newIdentity()) {
  constexpr size_t kKeyLength = 40;
  if (!keyFile.empty()) {
    std::ifstream(keyFile) >> serverKey_ >> publicKey_ >> secretKey_;
    if (serverKey_.size() != kKeyLength || publicKey_.size() != kKeyLength || secretKey_.size() != kKeyLength)
      throw std::runtime_error(keyFile + " is not the client.key that `spring-cbr serve --keys` writes");
  }
  try {
    connect();
  } catch (const zmq::error_t& error) {
    throw std::runtime_error("cannot connect to " + address_ + " (" + error.what() + "); write HOST:PORT");
  }
}

void Link::connect() {
  socket_ = zmq::socket_t(context_, zmq::socket_type::dealer);
  socket_.set(zmq::sockopt::routing_id, identity_);
  socket_.set(zmq::sockopt::linger, 300);
  socket_.set(zmq::sockopt::sndhwm, 256);
  socket_.set(zmq::sockopt::maxmsgsize, int64_t{kMaxReplyBytes});
  socket_.set(zmq::sockopt::ipv6, address_.find('[') != std::string::npos);
  if (!serverKey_.empty()) {
    socket_.set(zmq::sockopt::curve_serverkey, serverKey_);
    socket_.set(zmq::sockopt::curve_publickey, publicKey_);
    socket_.set(zmq::sockopt::curve_secretkey, secretKey_);
  }
  socket_.connect(address_);
}

// ZeroMQ lets a signal interrupt even a call that does not wait.
bool Link::enqueue(const std::string& message) {
  while (zmq_send(socket_.handle(), message.data(), message.size(), ZMQ_DONTWAIT) < 0) {
    if (zmq_errno() == EAGAIN) return false;
    if (zmq_errno() != EINTR) throw zmq::error_t();
  }
  return true;
}

bool Link::send(const std::string& message) {
  if (enqueue(message)) return true;
  // The queue is full, or ZeroMQ has hung up for good on an oversized reply or a failed handshake.
  socket_.set(zmq::sockopt::linger, 0);
  connect();
  enqueue(message);
  return false;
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
