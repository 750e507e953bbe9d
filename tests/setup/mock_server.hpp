#pragma once

#include <map>
#include <string>
#include <thread>

namespace tessera::test {

/// An HTTP server on a free loopback port.
class MockServer {
public:
    /// Takes whole replies by path, and answers 404 for any other.
    explicit MockServer(std::map<std::string, std::string> replies);
    ~MockServer();
    MockServer(const MockServer&) = delete;
    MockServer& operator=(const MockServer&) = delete;

    [[nodiscard]] const std::string& url() const { return url_; }
    [[nodiscard]] static std::string ok(const std::string& body);

private:
    void answer(int connection) const;

    std::map<std::string, std::string> replies_;
    int socket_;
    std::string url_;
    std::thread thread_;
};

} // namespace tessera::test
