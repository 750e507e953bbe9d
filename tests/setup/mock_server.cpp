#include "mock_server.hpp"

#include <fmt/format.h>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>
#include <system_error>

namespace tessera::test {

MockServer::MockServer(std::map<std::string, std::string> replies)
    : replies_(std::move(replies)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof(address);
    if (bind(socket_, generic, size) != 0 || listen(socket_, 4) != 0 ||
        getsockname(socket_, generic, &size) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot listen on loopback");
    }
    url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::thread([this] {
        for (int connection = 0; (connection = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
            answer(connection);
            close(connection);
        }
    });
}

MockServer::~MockServer() {
    shutdown(socket_, SHUT_RDWR); // wakes accept4
    thread_.join();
    close(socket_);
}

std::string MockServer::ok(const std::string& body) {
    return fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
}

void MockServer::answer(int connection) const {
    std::string request;
    for (char byte = 0; !request.ends_with("\r\n\r\n") && read(connection, &byte, 1) == 1;) {
        request += byte;
    }
    std::string method;
    std::string path;
    std::istringstream(request) >> method >> path;
    const std::string reply = replies_.contains(path) ? replies_.at(path) : "HTTP/1.0 404 Not Found\r\n\r\n";
    send(connection, reply.data(), reply.size(), MSG_NOSIGNAL);
}

} // namespace tessera::test
