/*
 * net: bytes and packets of each network interface.
 * It asks through netlink: sysfs shows the namespace of whoever mounted it, and /proc/net/dev
 * costs a line for every interface.
 */
#include <errno.h>
#include <net/if.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/rtnetlink.h>

#include <ezpm_source.h>

#include "descriptor.h"

#define STATISTIC(member) offsetof(struct rtnl_link_stats64, member)

static const struct field {
	const char *name, *unit, *description;
	size_t offset;
} fields[] = {
	{"bytes-sent", "bytes", "Bytes sent, with headers", STATISTIC(tx_bytes)},
	{"bytes-received", "bytes", "Bytes received, with headers", STATISTIC(rx_bytes)},
	{"packets-sent", "packets", "Packets sent", STATISTIC(tx_packets)},
	{"packets-received", "packets", "Packets received", STATISTIC(rx_packets)},
};

struct net {
	const struct ezpm_source_event *const *events;
	unsigned count;
	struct descriptor socket;
	unsigned interfaces[]; /* the kernel's index, for each event */
};

/* Linux allows names that an event cannot have, and names that differ only in case. */
static bool can_be_named(const struct if_nameindex *interface, const struct if_nameindex *all)
{
	for (const unsigned char *at = (unsigned char *)interface->if_name; *at; at++)
		if (*at <= ' ' || *at > '~' || *at == ',')
			return false;
	for (; all->if_name; all++)
		if (all != interface && strcasecmp(all->if_name, interface->if_name) == 0)
			return false;
	return true;
}

static int describe_interface(struct ezpm_host *host, const char *interface)
{
	char name[IF_NAMESIZE + 32];
	int error = 0;

	for (size_t index = 0; index < sizeof(fields) / sizeof(*fields) && !error; index++) {
		snprintf(name, sizeof(name), "%s.%s", interface, fields[index].name);
		error = host->add_event(host, &(struct ezpm_source_event){
						      .name = name,
						      .description = fields[index].description,
						      .unit = fields[index].unit,
						      .scope = EZPM_SCOPE_NODE,
						      .code = fields[index].offset,
					      });
	}
	return error;
}

static int net_describe(struct ezpm_host *host)
{
	struct if_nameindex *all = if_nameindex();
	int error = 0;

	if (!all)
		return host->fail_errno(host, errno, "list the network interfaces");
	for (const struct if_nameindex *interface = all; interface->if_name && !error; interface++)
		if (can_be_named(interface, all))
			error = describe_interface(host, interface->if_name);
	if_freenameindex(all);
	return error;
}

static int interface_length(const struct ezpm_source_event *event)
{
	return (int)(strrchr(event->name, '.') - event->name);
}

static int find_interface(struct ezpm_host *host, int socket, const struct ezpm_source_event *event,
			  unsigned *index)
{
	struct ifreq request = {0};

	memcpy(request.ifr_name, event->name, (size_t)interface_length(event));
	if (ioctl(socket, SIOCGIFINDEX, &request) == 0) {
		*index = (unsigned)request.ifr_ifindex;
		return 0;
	}
	if (errno == ENODEV)
		return host->fail(host, EZPM_ERR_UNSUPPORTED, "there is no interface %s any more",
				  request.ifr_name);
	return host->fail_errno(host, errno, "find the interface");
}

static void net_close(void *state)
{
	struct net *net = state;

	close_descriptor(&net->socket);
	free(net);
}

static int net_open(struct ezpm_host *host, const struct ezpm_source_event *const *events,
		    unsigned count, void **state)
{
	struct net *net = malloc(sizeof(*net) + count * sizeof(*net->interfaces));

	if (!net)
		return host->fail_errno(host, ENOMEM, "open the interfaces");
	*net = (struct net){.events = events, .count = count};
	int error = keep_descriptor(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE),
				    &net->socket);
	if (error) {
		free(net);
		return host->fail_errno(host, error, "open a netlink socket");
	}
	for (unsigned index = 0; index < count && !error; index++)
		error = find_interface(host, net->socket.fd, events[index],
				       &net->interfaces[index]);
	if (error)
		net_close(net);
	else
		*state = net;
	return error;
}

/* Returns 0 or an errno. Unlike write and read, send and recv are not counted as file I/O. */
static int ask(int socket, unsigned interface, struct rtnl_link_stats64 *statistics)
{
	const struct {
		struct nlmsghdr header;
		struct if_stats_msg body;
	} request = {
		{.nlmsg_len = sizeof(request),
		 .nlmsg_type = RTM_GETSTATS,
		 .nlmsg_flags = NLM_F_REQUEST},
		{.ifindex = interface, .filter_mask = IFLA_STATS_FILTER_BIT(IFLA_STATS_LINK_64)},
	};
	union {
		struct nlmsghdr header;
		char bytes[1024];
	} reply;

	/* The kernel has answered by the time that send returns. */
	if (send(socket, &request, sizeof(request), 0) < 0)
		return errno;
	long left = recv(socket, &reply, sizeof(reply), MSG_DONTWAIT);
	if (left < 0)
		return errno;
	if (reply.header.nlmsg_type == NLMSG_ERROR)
		return -((struct nlmsgerr *)NLMSG_DATA(&reply.header))->error;

	/* The struct's size depends on the kernel; packets and bytes come first in all of them. */
	const size_t needed = STATISTIC(rx_errors);
	left -= (long)sizeof(request);
	for (struct rtattr *part = (struct rtattr *)(reply.bytes + sizeof(request));
	     RTA_OK(part, left); part = RTA_NEXT(part, left))
		if (part->rta_type == IFLA_STATS_LINK_64 && part->rta_len >= RTA_LENGTH(needed)) {
			memcpy(statistics, RTA_DATA(part), needed);
			return 0;
		}
	return EPROTO;
}

static int net_read(struct ezpm_host *host, void *state, uint64_t *values)
{
	const struct net *net = state;
	struct rtnl_link_stats64 statistics = {0};

	if (!is_still_ours(&net->socket))
		return host->fail_errno(host, EBADF, "ask netlink for the statistics");
	for (unsigned index = 0; index < net->count; index++) {
		const struct ezpm_source_event *event = net->events[index];
		int error = 0;

		if (index == 0 || net->interfaces[index] != net->interfaces[index - 1])
			error = ask(net->socket.fd, net->interfaces[index], &statistics);
		if (error == ENODEV)
			return host->fail(host, EZPM_ERR_INCOMPLETE,
					  "interface %.*s was removed; if it is back, call "
					  "ezpm_finalize and set the events again",
					  interface_length(event), event->name);
		if (error)
			return host->fail_errno(host, error, "ask netlink for the statistics");
		memcpy(&values[index], (const char *)&statistics + event->code, sizeof(*values));
	}
	return 0;
}

const struct ezpm_source ezpm_source = {EZPM_SOURCE_VERSION, net_describe, net_open, net_read,
					net_close};
