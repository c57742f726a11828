// Preloaded into a server that has no option for it: whatever it binds, it binds on 127.0.0.1.
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int loopback_bind(int socket, const struct sockaddr* address, socklen_t length) __asm__("bind");

int loopback_bind(int socket, const struct sockaddr* address, socklen_t length) {
  if (address->sa_family == AF_INET6) {
    errno = EAFNOSUPPORT;
    return -1;
  }
  if (address->sa_family != AF_INET) return (int)syscall(SYS_bind, socket, address, length);
  struct sockaddr_in local;
  memcpy(&local, address, sizeof local);
  local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return (int)syscall(SYS_bind, socket, &local, sizeof local);
}
