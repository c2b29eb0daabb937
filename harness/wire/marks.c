#include "wire/marks.h"

#include <math.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* One byte, with room for one descriptor or one time beside it. */
typedef struct {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    struct msghdr message;
} Envelope;

static struct msghdr *open_envelope(Envelope *envelope, size_t enclosed_bytes) {
    *envelope = (Envelope){.data = {&envelope->byte, 1}};
    envelope->message = (struct msghdr){.msg_iov = &envelope->data,
                                        .msg_iovlen = 1,
                                        .msg_control = envelope->control,
                                        .msg_controllen = CMSG_SPACE(enclosed_bytes)};
    return &envelope->message;
}

/* False if no byte came. `enclosed` is left as it is if nothing of that type came with it. */
static bool receive(int socket, int flags, int type, void *enclosed, size_t size) {
    Envelope envelope;
    struct msghdr *message = open_envelope(&envelope, size);
    if (recvmsg(socket, message, flags) != 1)
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(message);
    if (header && header->cmsg_type == type && header->cmsg_len >= CMSG_LEN(size))
        memcpy(enclosed, CMSG_DATA(header), size);
    return true;
}

int marks_offer(int channel) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    setsockopt(ends[0], SOL_SOCKET, SO_TIMESTAMPNS, &(int){1}, sizeof(int));
    Envelope envelope;
    struct msghdr *message = open_envelope(&envelope, sizeof(int));
    struct cmsghdr header = {
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(envelope.control, &header, sizeof header);
    memcpy(envelope.control + CMSG_LEN(0), &ends[1], sizeof(int));
    bool is_sent = sendmsg(channel, message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
    close(ends[1]);
    if (is_sent)
        return ends[0];
    close(ends[0]);
    return -1;
}

double marks_seconds(int socket) {
    struct timespec times[3] = {{0}};
    size_t count = 0;
    /* A third mark is read only to find out that there is one. */
    while (count < 3 &&
           receive(socket, MSG_DONTWAIT, SCM_TIMESTAMPNS, &times[count], sizeof *times))
        count++;
    close(socket);
    if (count != 2)
        return INFINITY;
    return (double)(times[1].tv_sec - times[0].tv_sec) +
           1e-9 * (double)(times[1].tv_nsec - times[0].tv_nsec);
}

int marks_accept(int channel) {
    int socket = -1;
    receive(channel, 0, SCM_RIGHTS, &socket, sizeof socket);
    return socket;
}

bool marks_send(int socket) {
    return send(socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}
