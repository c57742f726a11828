/* LD_PRELOAD this, and the machine is WSL2 with an RX 6800 of which 2600 MiB is in use. It uses raw request numbers and
 * offsets, so that it checks the program's structures and does not share them. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <uchar.h>
#include <unistd.h>

#define MIB (1ULL << 20)
#define AT(type, base, offset) (*(type*)((char*)(base) + (offset)))
#define PUT(to, ...) memcpy(to, __VA_ARGS__, sizeof(__VA_ARGS__))

static const uint32_t luid[] = {0xc3a5, 1};

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
  va_end(rest);
  const int is_dxg = strcmp(path, "/dev/dxg") == 0;
  if (!is_dxg && strcmp(path, "/proc/sys/kernel/osrelease") != 0)
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
  static const char release[] = "5.15.167.4-microsoft-standard-WSL2\n";
  const pid_t opener = getpid();
  const int file = memfd_create("dxgshim", MFD_CLOEXEC);
  const ssize_t size = is_dxg ? pwrite(file, &opener, sizeof opener, 0) : pwrite(file, release, strlen(release), 0);
  return size > 0 ? file : -1;
}

static int describe(uint32_t type, void* answer) {
  if (type == 3) PUT(answer, (uint64_t[]){16384 * MIB, 0, 16000 * MIB});
  if (type == 6) PUT(answer, (uint32_t[]){3, 0, 0});
  if (type == 8) PUT(answer, u"AMD Radeon RX 6800");
  if (type == 15) PUT(answer, (uint32_t[]){0x81});
  if (type == 18) PUT(answer, (uint16_t[]){5001, 21043, 0, 32});
  if (type == 31) PUT(answer, (uint32_t[]){0, 0x1002, 0x73bf, 0, 0, 0xc3, 0});
  return 0;
}

static int count(void* query) {
  if (memcmp((char*)query + 4, luid, sizeof luid) != 0) return -1;
  if (AT(uint32_t, query, 0) == 0) AT(uint32_t, query, 24) = 2;
  if (AT(uint32_t, query, 0) != 3) return 0;
  const uint32_t is_aperture = AT(uint32_t, query, 800);
  AT(uint64_t, query, 40) = is_aperture ? 40 * MIB : 2600 * MIB;
  AT(uint32_t, query, 64) = is_aperture;
  return 0;
}

int ioctl(int file, unsigned long request, void* data) {
  if ((request >> 8 & 0xff) != 0x47) return (int)syscall(SYS_ioctl, file, request, data);
  /* Like the driver, it serves only the process that opened it. */
  pid_t opener = 0;
  errno = ENOTTY;
  if (pread(file, &opener, sizeof opener, 0) < 0 || opener != getpid()) return -1;
  switch (request) {
    case 0xc0104714:
      AT(uint32_t, data, 0) = 1;
      PUT(AT(void*, data, 8), (uint32_t[]){7, luid[0], luid[1]});
      return 0;
    case 0xc00c4701:
      AT(uint32_t, data, 8) = 7;
      return memcmp(data, luid, sizeof luid) == 0 ? 0 : -1;
    case 0xc0044715:
      return 0;
    case 0xc0184709:
      return describe(AT(uint32_t, data, 4), AT(void*, data, 8));
    case 0xc3284743:
      return count(data);
    default:
      return -1;
  }
}
